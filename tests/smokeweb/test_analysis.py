import csv
import io
import json
from datetime import timedelta

import pytest
from django.utils import timezone

import detector
from smokeweb import storage
from smokeweb.analysis import tasks, uploads
from smokeweb.events.models import Event, Run
from smokeweb.uploads import transfer
from smokeweb.uploads.models import State, Upload
from tests.clips import encode, marked_pictures


def test_an_upload_gives_the_librarys_result(viewer, analysed, smoke_clip):
    upload = analysed(smoke_clip)
    expected = json.loads(json.dumps(detector.detect(smoke_clip).to_dict())) | {
        "source": "smoke.mp4"
    }
    assert (upload.state, upload.progress) == ("done", 1)
    assert viewer.get(f"/api/v1/uploads/{upload.pk}/result").json() == expected
    assert viewer.get(f"/uploads/{upload.pk}/result.json").json() == expected


def test_events_are_listed_with_their_pictures(
    viewer, outsider, site, analysed, smoke_clip, clear_clip
):
    smoky, clear = analysed(smoke_clip), analysed(clear_clip)
    listing = viewer.get(f"/api/v1/events?site={site.pk}&camera=&upload={smoky.pk}").json()
    [event] = listing["items"]
    assert (listing["count"], event["verdict"], event["upload"]) == (1, None, smoky.pk)
    assert event["started_at"] < event["ended_at"]
    for picture in "vci_url", "frame_url":
        assert viewer.get(event[picture]).content.startswith(b"\xff\xd8")
    assert viewer.get(f"/api/v1/events?upload={clear.pk}").json() == {"items": [], "count": 0}
    assert outsider.get("/api/v1/events").json() == {"items": [], "count": 0}


def test_a_name_stays_text_everywhere(viewer, site, analysed, smoke_clip):
    upload = analysed(smoke_clip, name := '=1+1 "<script>é.mp4')
    for page in f"/sites/{site.pk}/uploads/", f"/uploads/{upload.pk}/":
        text = viewer.get(page).text
        assert ("<script>é" in text, "&lt;script&gt;é" in text) == (False, True)
    response = viewer.get(f"/uploads/{upload.pk}/result.csv")
    assert (
        "filename*=utf-8''%3D1%2B1%20%22%3Cscript%3E%C3%A9.csv" in response["Content-Disposition"]
    )
    [row] = csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")))
    assert (row["source"], float(row["alarm_s"])) == (f"'{name}", Event.objects.get().alarm_s)


def test_what_was_not_judged_never_reads_as_no_smoke(viewer, analysed, tmp_path, clear_clip):
    short = encode(tmp_path / "short.mp4", marked_pictures(5))
    (cut := tmp_path / "cut.mp4").write_bytes(clear_clip.read_bytes()[:-3000])
    for path, words in (short, "Could not be judged: too short"), (cut, "missing or cut off"):
        text = viewer.get(f"/uploads/{analysed(path).pk}/").text
        assert (words in text, "No smoke found" in text) == (True, False)


def test_a_bad_file_fails_without_waiting_for_its_turn(viewer, received, clear_clip):
    good, bad = received(clear_clip.read_bytes()), received(b"#EXTM3U\n")
    for upload in good, bad:
        tasks.probe_upload(upload.pk)
        upload.refresh_from_db()
    assert (good.state, bad.state, "playlist" in bad.error) == ("queued", "failed", True)
    assert viewer.get(f"/uploads/{bad.pk}/result.csv").status_code == 409


def test_only_a_lapsed_lease_can_be_taken_over(received, smoke_clip):
    received(smoke_clip.read_bytes())
    stalled = uploads.claim_next()
    assert uploads.claim_next() is None
    Upload.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    successor = uploads.claim_next()
    uploads.analyse(stalled)
    assert (Upload.objects.get().state, Event.objects.count()) == ("running", 0)
    uploads.analyse(successor)
    assert (Upload.objects.get().state, Event.objects.count()) == ("done", 1)


def test_starting_over_rewrites_the_same_event(analysed, smoke_clip, stored_files):
    analysed(smoke_clip)
    event, files = Event.objects.get(), len(stored_files())
    Upload.objects.update(state=State.RUNNING)
    Run.objects.update(outcome="")
    tasks.analyse_uploads()
    assert (Event.objects.get().pk, len(stored_files())) == (event.pk, files)


def test_a_cancelled_analysis_stops_and_can_be_retried(received, smoke_clip):
    upload = received(smoke_clip.read_bytes())
    claimed = uploads.claim_next()
    transfer.cancel(upload)
    uploads.analyse(claimed)
    assert (Upload.objects.get().state, Event.objects.count()) == ("cancelled", 0)
    transfer.retry(upload)
    tasks.analyse_uploads()
    assert (Upload.objects.get().state, Event.objects.count()) == ("done", 1)


def test_an_event_is_kept_when_its_pictures_cannot_be(viewer, received, smoke_clip, monkeypatch):
    upload = received(smoke_clip.read_bytes())
    monkeypatch.setattr(storage, "RESERVE_BYTES", 10**18)
    tasks.analyse_uploads()
    assert [event["vci_url"] for event in viewer.get("/api/v1/events").json()["items"]] == [None]
    assert "could not be saved" in viewer.get(f"/uploads/{upload.pk}/").text


def test_a_lost_piece_fails_the_upload_with_its_cause(received, smoke_clip, stored_files):
    received(smoke_clip.read_bytes())
    max(stored_files()).unlink()
    tasks.analyse_uploads()
    assert (
        Upload.objects.get().error == "The stored file cannot be read: No such file or directory."
    )


@pytest.mark.parametrize("whole_site", [False, True])
def test_deleting_leaves_no_file(operator, site, analysed, smoke_clip, stored_files, whole_site):
    upload = analysed(smoke_clip)
    assert operator.get(Event.objects.get().clip_url).status_code == 200
    site.delete() if whole_site else operator.delete(f"/api/v1/uploads/{upload.pk}")
    assert (stored_files(), Event.objects.count()) == ([], 0)


def test_the_upload_page_needs_no_more_queries_for_more_rows(
    viewer, site, analysed, smoke_clip, django_assert_max_num_queries
):
    for _ in range(4):
        analysed(smoke_clip)
    with django_assert_max_num_queries(9):
        assert viewer.get(f"/sites/{site.pk}/uploads/").text.count("Smoke found") == 4
