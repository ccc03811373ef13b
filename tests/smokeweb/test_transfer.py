import pytest
from django.core.files.base import ContentFile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from smokeweb import storage
from smokeweb.analysis.child.pieces import open_pieces
from smokeweb.analysis.footage import pieces_of
from smokeweb.uploads import transfer
from smokeweb.uploads.models import Upload

CONTENT = bytes(range(100))


def create(client, site, /, **changes):
    body = {"site": site.pk, "name": "clip.mp4", "size": 100} | changes
    return client.post("/api/v1/uploads", body, "application/json")


def put(client, upload, first, last, header=None):
    headers = {"Content-Range": header or f"bytes {first}-{last}/100"}
    url = f"/api/v1/uploads/{upload}/content"
    return client.put(url, CONTENT[first : last + 1], headers=headers)


@pytest.fixture
def upload(operator, site):
    return create(operator, site).json()["id"]


def test_the_last_byte_queues_the_analysis(operator, upload):
    replies = [put(operator, upload, *span).json() for span in ((0, 59), (60, 99))]
    assert [(r["state"], r["received"], r["error"]) for r in replies] == [
        ("receiving", 60, None),
        ("queued", 100, None),
    ]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99)).map(sorted), max_size=8))
def test_repeats_overlaps_and_gaps_never_corrupt_the_file(operator, site, spans):
    upload, received = create(operator, site).json()["id"], 0
    for first, last in [*spans, (0, 99)]:
        assert put(operator, upload, first, last).status_code == (409 if first > received else 200)
        received = received if first > received else max(received, last + 1)
    file = open_pieces(pieces_of(Upload.objects.get(pk=upload)))
    assert file.read() == CONTENT
    assert (file.seek(-30, 2), file.read(20)) == (70, CONTENT[70:90])


def test_of_two_racing_pieces_one_is_kept(upload, stored_files):
    first, second = Upload.objects.get(pk=upload), Upload.objects.get(pk=upload)
    transfer.receive(first, 0, ContentFile(CONTENT[:10]))
    with pytest.raises(transfer.Conflict):
        transfer.receive(second, 0, ContentFile(CONTENT[:20]))
    assert [file.read_bytes() for file in stored_files()] == [CONTENT[:10]]


@pytest.mark.parametrize(
    ("header", "status"),
    [("0-9", 400), ("bytes 0-19/100", 400), ("bytes 0-9/50", 416), ("bytes 95-104/100", 416)],
)
def test_a_wrong_range_is_refused(operator, upload, header, status):
    response = put(operator, upload, 0, 9, header)
    assert (response.status_code, Upload.objects.get().received) == (status, 0)
    assert "Content-Range" in response.json()["detail"]


@pytest.mark.parametrize(
    ("changes", "status", "cause"),
    [
        ({"size": 0}, 422, "empty"),
        ({"size": 10 * 1024**3 + 1}, 413, "limit of 10 GB"),
        ({"name": "a\x00b"}, 422, "name"),
        ({"name": "\ud800.mp4"}, 422, "name"),
        ({"name": "n" * 256}, 422, "255"),
        ({"site": 10**30}, 404, "Not Found"),
    ],
)
def test_what_cannot_be_taken_is_refused_at_once(operator, site, changes, status, cause):
    response = create(operator, site, **changes)
    assert (response.status_code, cause in response.text) == (status, True)
    assert not Upload.objects.exists()


def test_a_full_disk_is_named_and_loses_nothing(operator, site, upload, monkeypatch):
    put(operator, upload, 0, 49)
    with monkeypatch.context() as patch:
        patch.setattr(storage, "RESERVE_BYTES", 10**18)
        for response in create(operator, site), put(operator, upload, 50, 99):
            assert (response.status_code, "free space" in response.text) == (507, True)
    assert put(operator, upload, 50, 99).json()["state"] == "queued"


def test_a_cancelled_transfer_can_go_on(operator, upload):
    put(operator, upload, 0, 49)
    assert operator.post(f"/api/v1/uploads/{upload}/cancel").json()["state"] == "cancelled"
    assert put(operator, upload, 50, 99).status_code == 409
    assert operator.post(f"/api/v1/uploads/{upload}/retry").json()["state"] == "receiving"
    assert put(operator, upload, 50, 99).json()["state"] == "queued"
