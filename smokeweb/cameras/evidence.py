"""How often a camera would have alarmed in the last day, at each sensitivity."""

from collections import Counter
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from smokeweb.cameras.models import Camera
from smokeweb.choices import Sensitivity
from smokeweb.signals import announce

DAY = timedelta(days=1)


@transaction.atomic
def note(camera: Camera, sensitivity: str) -> None:
    camera.would_alarms.filter(at__lt=timezone.now() - DAY).delete()
    camera.would_alarms.create(sensitivity=sensitivity)
    announce(Camera, camera.pk, camera.site_id)


def last_day(camera: Camera) -> list[tuple[Sensitivity, int]]:
    recent = camera.would_alarms.filter(at__gte=timezone.now() - DAY)
    counts = Counter(recent.values_list("sensitivity", flat=True))
    return [(sensitivity, counts[sensitivity]) for sensitivity in Sensitivity]
