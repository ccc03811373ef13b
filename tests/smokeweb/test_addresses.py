from urllib.parse import quote

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from smokeweb.cameras.addresses import masked, split_login
from smokeweb.cameras.presets import PRESETS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" RTSP://cam.lan:554/live ", ("rtsp://cam.lan:554/live", "", "")),
        ("rtsp://admin:p@ss#1/%@cam/live", ("rtsp://cam/live", "admin", "p@ss#1/%")),
        ("rtsp://admin:p%40ss%231%2F%25@cam", ("rtsp://cam", "admin", "p@ss#1/%")),
        ("rtsp://admin:100%@[::1]:554/a b", ("rtsp://[::1]:554/a%20b", "admin", "100%")),
        ("rtsp://a@b.org:x:y@cam/1", ("rtsp://cam/1", "a@b.org", "x:y")),
        ("http://cam/s?user=a@b.org", ("http://cam/s?user=a@b.org", "", "")),
        ("http://u:p@cam/s?pwd=p@ss#1/%", ("http://cam/s?pwd=p@ss%231/%25", "u", "p")),
    ],
)
def test_a_pasted_address_is_split(text, expected):
    assert split_login(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("192.168.1.5/live", "must start with"),
        ("file:///etc/hostname", "must start with"),
        ("concat:a|b", "must start with"),
        ("rtsp:///live", "no usable host"),
        ("rtsp://cam:99999/live", "no usable host"),
        ("rtsp://admin:p@ss/1@cam/live", "unclear where the login ends"),
        ("rtsp://admin:12/3@cam/live", "unclear where the login ends"),
    ],
)
def test_an_unusable_address_is_named(text, cause):
    with pytest.raises(ValidationError, match=cause):
        split_login(text)


@given(st.text(st.characters(codec="utf-8"), min_size=1))
def test_an_encoded_password_comes_back_whole(password):
    assert split_login(f"rtsp://u:{quote(password, safe='')}@cam/a") == (
        "rtsp://cam/a",
        "u",
        password,
    )


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        (
            "http://cam/s?cmd=Snap&user=a&loginpas=x&y",
            "http://cam/s?cmd=Snap&user=***&loginpas=***&***",
        ),
        ("rtsp://cam/user=a_password=x_channel=1.sdp", "rtsp://cam/user=***"),
        ("rtsp://cam/channel=1_password=x", "rtsp://cam/channel=***"),
        ("http://cam/s?SECRET", "http://cam/s?***"),
    ],
)
def test_what_might_be_a_password_is_masked(url, shown):
    assert masked(url) == shown


def test_presets_need_no_masking_and_offer_the_substream_first():
    for addresses in PRESETS.values():
        urls = [address.replace("{host}", "cam") for address in addresses.values()]
        assert [masked(split_login(url).url) for url in urls] == urls
        assert next(iter(addresses)) == "substream"
