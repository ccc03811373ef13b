"""Deletes old footage: by each site's limit of age, and when the disk runs short.

Whatever has a label stays, and so does the last day.
"""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from smokeweb import runtime, storage
from smokeweb.alerts.models import Alert
from smokeweb.alerts.models import State as AlertState
from smokeweb.analysis.models import Worker
from smokeweb.events.models import Event, Excerpt, Label, Recording, Run
from smokeweb.sites.models import Site
from smokeweb.uploads.models import State, Upload

SPARED = timedelta(days=1)
LOG_KEPT = timedelta(days=90)
WORKERS_KEPT = timedelta(hours=1)
BATCH = 500


def tidy() -> None:
    now = timezone.now()
    Worker.objects.filter(seen_at__lt=now - WORKERS_KEPT).delete()
    Session.objects.filter(expire_date__lt=now).delete()
    ended = Alert.objects.filter(is_standing=False).exclude(state=AlertState.PENDING)
    ended.filter(created_at__lt=now - LOG_KEPT).delete()
    for site in Site.objects.exclude(keep_days=None):
        _delete_older(site, timedelta(days=site.keep_days or 0))
    _make_room()


def _delete_older(site: Site, age: timedelta) -> None:
    before = timezone.now() - age
    site.faults.filter(ended_at__lt=before).delete()
    uploads = site.uploads.filter(~_labelled("recording__upload"), created_at__lt=before)
    _each(_clips(age).filter(site=site), Recording.delete)
    _each(uploads.exclude(state__in=[State.QUEUED, State.RUNNING]), Upload.delete)


def _make_room() -> None:
    """First what can be made again, then the oldest clips. Events keep their pictures."""
    _each(Excerpt.objects.order_by("pk"), _drop_excerpt, is_short_of_room)
    _each(_clips(SPARED).exclude(file="").order_by("started_at"), _drop_clip, is_short_of_room)


def _drop_excerpt(excerpt: Excerpt) -> None:
    storage.delete_on_commit(excerpt.file)
    excerpt.delete()


def _drop_clip(recording: Recording) -> None:
    storage.delete_on_commit(recording.file)
    Recording.objects.filter(pk=recording.pk).update(file="")
    Run.objects.filter(recording=recording).update(seconds=0)


def _clips(age: timedelta) -> QuerySet[Recording]:
    before = timezone.now() - age
    is_recent = Exists(Event.objects.filter(run__recording=OuterRef("pk"), ended_at__gte=before))
    old = Recording.objects.filter(upload=None, started_at__lt=before)
    return old.filter(~_labelled("recording"), ~is_recent)


def _labelled(path: str) -> Exists:
    return Exists(Label.objects.filter(**{path: OuterRef("pk")}))


def is_short_of_room() -> bool:
    return (free := storage.free_bytes()) is not None and free < settings.KEEP_FREE_BYTES


def _each(
    rows: QuerySet[Any], drop: Callable[[Any], object], is_needed: Callable[[], bool] = lambda: True
) -> None:
    """A row is checked again in its transaction, since it may have been labelled meanwhile."""
    while is_needed() and (keys := list(rows.values_list("pk", flat=True)[:BATCH])):
        for key in keys:
            if runtime.stopping.is_set() or not is_needed():
                return
            with transaction.atomic():
                if row := rows.filter(pk=key).first():
                    drop(row)
