import csv
import html
import io
import re
from datetime import UTC, datetime, timedelta

import pytest
from asgiref.sync import async_to_sync

from smokeweb.cameras.faults import set_fault
from smokeweb.cameras.models import Camera
from smokeweb.dashboard.history import summaries, views
from smokeweb.events.models import Event
from smokeweb.sites.models import Site

LONG_DAY = "since=2025-10-26&until=2025-10-26"
"""Madrid leaves summer time, so this day runs from 22:00 UTC to 23:00 UTC."""
MIDNIGHT = datetime(2025, 10, 25, 22, tzinfo=UTC)


def hours(count):
    return MIDNIGHT + timedelta(hours=count)


@pytest.fixture
def history(viewer, site):
    return lambda query: viewer.get(f"/sites/{site.pk}/history/?{query}")


@pytest.fixture
def day(camera, add_camera, alarm):
    """Two events and a fault of five hours on Gate, and one event on Shed."""
    shed = Camera.objects.get(pk=add_camera(name="=Shed").json()["id"])
    Camera.objects.update(created_at=hours(-48))
    events = [alarm(camera, hours(at)) for at in (-0.1, 0, 24.9, 25)] + [alarm(shed, hours(3))]
    Event.objects.filter(pk=events[1].pk).update(verdict="false_alarm")
    set_fault(camera, "offline", "No answer.", since=hours(-2))
    set_fault(camera, None, since=hours(5))
    return shed


def test_a_day_is_the_sites_own_across_daylight_saving(history, day):
    response = history(LONG_DAY)
    assert [entry.started_at for entry in response.context["entries"]] == [
        *map(hours, (24.9, 3, 0, -2))
    ]
    assert "26 Oct 2025, 23:54:00" in response.text
    chart = {str(camera): [bar.count for bar in bars] for camera, bars in response.context["chart"]}
    uptimes = {str(uptime.camera): uptime.share for uptime in response.context["uptimes"]}
    assert (chart, uptimes) == ({"Gate": [2], "=Shed": [1]}, {"Gate": 20 / 25, "=Shed": 1})


@pytest.mark.parametrize(
    ("query", "count"),
    [
        *[("kind=smoke", 3), ("kind=fault", 1), ("kind=offline", 1), ("kind=frozen", 0)],
        *[
            ("verdict=false_alarm", 1),
            ("verdict=none", 2),
            ("camera={shed}", 1),
            ("camera=uploads", 0),
        ],
    ],
)
def test_filters(history, day, query, count):
    assert len(history(f"{LONG_DAY}&{query.format(shed=day.pk)}").context["entries"]) == count


def test_paging_keeps_the_filters_and_loses_no_tie(history, camera, alarm, monkeypatch):
    monkeypatch.setattr(views, "PAGE_SIZE", 3)
    made = {alarm(camera, hours(at)).pk for at in (1, 2, 3, 3, 3, 4, 5, 6)}
    seen, query = [], f"{LONG_DAY}&kind=smoke"
    while query:
        assert "kind=smoke" in query
        response = history(query)
        seen += [entry.pk for entry in response.context["entries"]]
        older = re.search(r'href="\?([^"]*)">Older', response.text)
        query = older and html.unescape(older[1])
    assert sorted(seen) == sorted(made)


@pytest.mark.parametrize(
    "query",
    [
        "since=01/02/2025",
        "since=2025-02-02&until=2025-02-01",
        "until=9999-12-31",
        "camera=0",
        "before=0001-01-01T00:00%2B14:00",
    ],
)
def test_a_bad_filter_is_named_and_shows_nothing(history, query):
    response = history(query)
    assert ("notice error" in response.text, "entries" in response.context) == (True, False)


def test_the_export_is_in_local_time_and_holds_no_formula(viewer, site, day, monkeypatch):
    async def gathered(response):
        return b"".join([chunk async for chunk in response])

    monkeypatch.setattr(views, "EXPORT_BATCH", 2)
    content = async_to_sync(gathered)(viewer.get(f"/sites/{site.pk}/history.csv?{LONG_DAY}"))
    rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert [(row["started"], row["source"], row["kind"], row["verdict"]) for row in rows] == [
        ("2025-10-26 23:54:00+01:00", "Gate", "smoke", ""),
        ("2025-10-26 02:00:00+01:00", "'=Shed", "smoke", ""),
        ("2025-10-26 00:00:00+02:00", "Gate", "smoke", "false_alarm"),
        ("2025-10-25 22:00:00+02:00", "Gate", "offline", ""),
    ]


def test_the_chart_has_the_busiest_cameras_and_the_sites_own_uploads(
    history, day, alarm, monkeypatch
):
    def chart(query=""):
        rows = history(f"since=2025-10-25&until=2025-10-27&{query}").context["chart"]
        return {str(camera): [bar.count for bar in bars] for camera, bars in rows}

    for site in day.site, Site.objects.create(name="Elsewhere"):
        Event.objects.filter(pk=alarm(day, hours(-20 if site == day.site else 30)).pk).update(
            camera=None, site=site
        )
    monkeypatch.setattr(summaries, "MOST_ROWS", 1)
    assert chart() == {"Gate": [1, 2, 1], "None": [1, 0, 0]}
    assert chart("verdict=false_alarm") == {"Gate": [0, 1, 0]}
    assert chart(f"camera={day.pk}") == {"=Shed": [0, 1, 0]}
    assert chart("camera=uploads") == {"None": [1, 0, 0]}
    assert chart("kind=fault") == {}
