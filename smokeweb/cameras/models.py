import json
import math
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone
from django.utils.functional import cached_property

from detector.live.address import Address
from detector.live.faults import LoginRefused
from detector.methods import PAPER, VIBE
from detector.results import COLUMNS, ROWS
from smokeweb import storage, vault
from smokeweb.cameras.kinds import ADVICE, FaultKind, Kind
from smokeweb.choices import detector_field, sensitivity_field
from smokeweb.sites.models import Site

BLOCKS = COLUMNS * ROWS
UNREPORTED = timedelta(seconds=10)
"""A camera that no worker has reported on for this long has none."""
STALE_S = 12
STREAM_LOADS = {PAPER: 8, VIBE: 3}
"""Against a stream under the default detector. Loads are binary fractions, to add up exactly."""
SNAPSHOT_LOAD, SLOW_SNAPSHOT_LOAD, SLOW_INTERVAL_S = 0.5, 0.25, 5
WIDEST_FLAT_LENS_DEG = 120


def _optional_number(
    label: str, lowest: float, highest: float, hint: str = ""
) -> "models.FloatField[float | None, float | None]":
    limits = [MinValueValidator(lowest), MaxValueValidator(highest)]
    return models.FloatField(label, null=True, blank=True, validators=limits, help_text=hint)


class CameraQuerySet(models.QuerySet["Camera"]):
    def present(self) -> "CameraQuerySet":
        return self.filter(deleted_at=None)

    def active(self) -> "CameraQuerySet":
        return self.present().filter(paused=False)

    def with_areas(self) -> "CameraQuerySet":
        """Into a list: a queryset for each camera would take longer than the query."""
        return self.prefetch_related(models.Prefetch("areas", to_attr="all_areas"))


class Camera(models.Model):
    site = models.ForeignKey(Site, models.CASCADE, related_name="cameras")
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.STREAM)
    sealed = models.TextField(editable=False, help_text="The URL and the password, encrypted.")
    username = models.CharField("user name", max_length=200, blank=True)
    certificate = models.TextField("pinned certificate", blank=True)
    interval_s = _optional_number("seconds between snapshots", 0.2, 3600)
    detector = detector_field()
    sensitivity = sensitivity_field()
    latitude = _optional_number("latitude", -90, 90)
    longitude = _optional_number("longitude", -180, 180)
    heading = _optional_number("heading", 0, 360, "Degrees from north, at the picture's centre.")
    field_of_view = _optional_number("field of view", 1, 360, "Degrees, from left to right.")
    paused = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True, editable=False)
    areas_drawn_at = models.DateTimeField(null=True, editable=False)

    # What its worker reports.
    worker = models.CharField(max_length=100, blank=True, editable=False)
    lease = models.UUIDField(null=True, editable=False)
    lease_until = models.DateTimeField(null=True, editable=False)
    reported_at = models.DateTimeField(default=timezone.now, editable=False)
    last_frame_at = models.DateTimeField(null=True, editable=False)
    is_analysing = models.BooleanField(default=False, editable=False)
    is_alarming = models.BooleanField(default=False, editable=False)
    reported_fault = models.CharField(max_length=20, blank=True, editable=False)
    reported_cause = models.TextField(blank=True, editable=False)
    lag_s = models.FloatField(default=0, editable=False)
    usual_view = models.FileField(max_length=200, blank=True, editable=False)

    # Until when someone is watching, as open pages keep saying.
    previews_until = models.DateTimeField(null=True, editable=False)
    close_ups_until = models.DateTimeField(null=True, editable=False)

    objects = CameraQuerySet.as_manager()

    class Meta:
        ordering = ("name", "pk")
        constraints = (
            models.UniqueConstraint(
                fields=["site", "name"], condition=Q(deleted_at=None), name="camera_name_once"
            ),
        )

    def __str__(self) -> str:
        return f"{self.name} (deleted)" if self.deleted_at else self.name

    @property
    def address(self) -> Address:
        if not (opened := vault.unseal(self.sealed)):
            raise LoginRefused(
                "The server's secret key has changed, or differs between its machines. Enter the "
                "camera's address and password again, or mend SMOKEWEB_SECRET_KEY."
            )
        url, password = json.loads(opened)
        return Address(self.kind, url, self.username, password, self.interval_s, self.certificate)

    def seal(self, url: str, password: str) -> None:
        self.sealed = vault.seal(json.dumps([url, password]))

    @property
    def fault(self) -> FaultKind | None:
        """Worked out on reading, so that a camera nobody analyses can never look clear."""
        if self.paused:
            return None
        if timezone.now() - self.reported_at > UNREPORTED:
            return FaultKind.NO_WORKER
        return FaultKind(self.reported_fault) if self.reported_fault else None

    @property
    def cause(self) -> str:
        fault = self.fault
        return (fault == self.reported_fault and self.reported_cause) or ADVICE.get(fault or "", "")

    @property
    def state(self) -> str:
        if self.paused:
            return "paused"
        if self.is_alarming and self.fault != FaultKind.NO_WORKER:
            return "smoke"
        return "fault" if self.fault else "watching" if self.is_analysing else "starting"

    @property
    def load(self) -> float:
        if self.kind != Kind.SNAPSHOT:
            return STREAM_LOADS.get(self.detector, 1)
        return SLOW_SNAPSHOT_LOAD if (self.interval_s or 0) >= SLOW_INTERVAL_S else SNAPSHOT_LOAD

    @property
    def stale_s(self) -> float:
        """A picture older than this is shown as stale."""
        return max(STALE_S, 3 * (self.interval_s or 0))

    @cached_property
    def all_areas(self) -> list["IgnoredArea"]:
        return list(self.areas.all())

    @property
    def current_areas(self) -> list["IgnoredArea"]:
        return [a for a in self.all_areas if not a.expires_at or a.expires_at > timezone.now()]

    @property
    def ignored_blocks(self) -> list[int]:
        return sorted({block for area in self.current_areas for block in area.blocks})

    @property
    def ignored_share(self) -> float:
        return len(self.ignored_blocks) / BLOCKS

    def bearing_at(self, x: float) -> float | None:
        """Degrees from north of what lies at `x`, a fraction of the picture's width."""
        if self.heading is None or self.field_of_view is None:
            return None
        side, half = 2 * x - 1, self.field_of_view / 2
        if self.field_of_view > WIDEST_FLAT_LENS_DEG:  # Wider lenses spread angles evenly.
            return round(self.heading + side * half, 1) % 360
        return (
            round(self.heading + math.degrees(math.atan(side * math.tan(math.radians(half)))), 1)
            % 360
        )


@receiver(post_delete, sender=Camera)
def _delete_view(instance: Camera, **_: Any) -> None:
    storage.delete_folder_on_commit(f"cameras/{instance.pk}")


class IgnoredArea(models.Model):
    camera = models.ForeignKey(Camera, models.CASCADE, related_name="areas")
    blocks = models.JSONField(help_text="Numbers of the 15x12 blocks, in reading order from 0.")
    is_painted = models.BooleanField(default=False, help_text="Otherwise it came from an event.")
    expires_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"{len(self.blocks) / BLOCKS:.0%} of {self.camera}"


class Fault(models.Model):
    """A spell in which a camera was not watched, or not well. One camera's never overlap."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="faults")
    camera = models.ForeignKey(Camera, models.CASCADE, related_name="faults")
    kind = models.CharField(max_length=20, choices=FaultKind)
    cause = models.TextField(blank=True)
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("-started_at",)
        indexes = (
            models.Index(fields=["site", "-started_at"]),
            models.Index(fields=["site", "ended_at"]),
            models.Index(fields=["camera", "ended_at"]),
            # Uptime needs nothing but this index.
            models.Index(fields=["site", "camera", "kind", "ended_at", "started_at"]),
        )
        constraints = (
            models.UniqueConstraint(
                fields=["camera"], condition=Q(ended_at=None), name="one_open_fault"
            ),
        )

    def __str__(self) -> str:
        return f"{self.camera}: {self.get_kind_display()}"


class WouldAlarm(models.Model):
    """An event that the camera's scores raise at a sensitivity, in use or not. Kept for a day."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="would_alarms")
    sensitivity = sensitivity_field()
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.camera} at {self.sensitivity}"
