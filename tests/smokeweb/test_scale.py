from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from smokeweb.alerts.tasks import review_alerts
from smokeweb.analysis.tasks import reconcile
from smokeweb.events.models import Event
from smokeweb.sites.models import Membership
from tests.crowd import fill, paths


def queries_by_page(client, events, cameras):
    event = Event.objects.get(pk=fill(events, cameras))
    counts = []
    for path in paths(event.pk, event.site_id, event.camera_id):
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200, path
        counts.append(len(queries))
    return counts


def test_no_page_asks_more_of_the_database_as_a_site_grows(owner):
    small, large = (queries_by_page(owner, *size) for size in ((1500, 3), (5000, 20)))
    assert [more - fewer for fewer, more in zip(small, large, strict=True) if more > fewer] == []


def test_periodic_tasks_take_the_open_events_in_no_order(db):
    """To order them, SQLite would walk through all events."""
    with CaptureQueriesContext(connection) as queries:
        reconcile()
        review_alerts()
    conditions = [query["sql"].partition(" WHERE ")[2] for query in queries]
    assert ["ORDER BY" in own for own in conditions if "is_open" in own] == [False, False]


def test_the_events_of_several_sites_come_merged_in_order(viewer):
    for events in 300, 40, 500:
        fill(events, 2)
    first, second, _ = Event.objects.order_by("site").values_list("site", flat=True).distinct()
    for site in first, second:
        Membership.objects.create(site_id=site, user=User.objects.get())
    expected = [str(event.pk) for event in Event.objects.filter(site__in=[first, second])]
    pages = [viewer.get(f"/api/v1/events?offset={n}&limit=30").json() for n in range(0, 400, 30)]
    assert [event["id"] for page in pages for event in page["items"]] == expected
    assert {page["count"] for page in pages} == {340}
