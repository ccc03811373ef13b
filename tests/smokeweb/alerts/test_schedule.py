from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from smokeweb.alerts.schedule import DAYS, covers, windows_in

NIGHTS = "Mon-Fri 18:00-07:00\nSat, Sun"
MONDAY = datetime(2027, 1, 4, tzinfo=UTC)


@pytest.fixture(autouse=True)
def _real_transactions_and_own_media():
    """These need no database."""


@pytest.mark.parametrize(
    ("hours", "expected"),
    [(3, False), (17.99, False), (18, True), (30.99, True), (31, False), (132, True)],
)
def test_a_night_belongs_to_the_day_on_which_it_starts(hours, expected):
    assert covers(NIGHTS, MONDAY + timedelta(hours=hours)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffmon \u2013 fri 18:00 \u2013 7:00\r\nSATURDAY SUNDAY\r\n",
        "Monday to Friday\u00a06pm-7am; sat-sun 00:00-24:00;",
        "Mo,Tu,We,Th,Fr\t18.00-07.00\n\nSa-Su",
    ],
)
def test_it_may_be_typed_in_many_ways(text):
    moments = [MONDAY + timedelta(minutes=30 * n) for n in range(7 * 48)]
    assert [covers(text, at) for at in moments] == [covers(NIGHTS, at) for at in moments]


@pytest.mark.parametrize(
    "text", ["T 08:00-09:00", "Mon 9-5", "9-5pm", "25:00-03:00", "Mon 18:00", ","]
)
def test_what_is_unclear_is_refused(text):
    with pytest.raises(ValidationError):
        windows_in(text)


def test_it_follows_the_wall_clock_across_daylight_saving():
    madrid = ZoneInfo("Europe/Madrid")
    mornings = (datetime(2027, 3, day, 5, 30, tzinfo=UTC).astimezone(madrid) for day in (27, 28))
    assert [covers("18:00-07:00", at) for at in mornings] == [True, False]


@given(st.sampled_from(DAYS), st.integers(0, 23), st.integers(0, 23))
def test_a_window_covers_as_many_hours_as_it_lasts(day, start, end):
    hours = (MONDAY + timedelta(hours=n) for n in range(7 * 24))
    count = sum(covers(f"{day} {start}:00-{end}:00", at) for at in hours)
    assert count == ((end - start) % 24 or 24)
