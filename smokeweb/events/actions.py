"""What people do with an event, short of labelling it."""

from django.contrib.auth.models import User
from django.utils import timezone

from detector.results import COLUMNS, ROWS
from smokeweb.events.models import Event
from smokeweb.signals import announce


def acknowledge(event: Event, user: User) -> None:
    """The first to acknowledge is the one on record."""
    waiting = Event.objects.filter(pk=event.pk, acknowledged_at=None)
    if waiting.update(
        acknowledged_at=timezone.now(), acknowledged_by=user, acknowledged_area=event.area
    ):
        announce(Event, event.pk, event.site_id)
    event.refresh_from_db()


def blocks_of(event: Event) -> list[int]:
    x0, y0, x1, y1 = event.box
    columns, rows = (
        range(round(x0 * COLUMNS), round(x1 * COLUMNS)),
        range(round(y0 * ROWS), round(y1 * ROWS)),
    )
    return [row * COLUMNS + column for row in rows for column in columns]
