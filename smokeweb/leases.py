"""A lease says which task does a job. It lapses unless renewed, so a dead worker holds nothing."""

import uuid
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

LEASE_S = 8


class LeaseLost(Exception):
    """The job was cancelled, deleted or handed to another task."""


def lapsed() -> Q:
    return Q(lease=None) | Q(lease_until__lt=timezone.now())


def new_lease() -> dict[str, object]:
    return {"lease": uuid.uuid4(), **renewal()}


def renewal() -> dict[str, object]:
    return {"lease_until": timezone.now() + timedelta(seconds=LEASE_S)}
