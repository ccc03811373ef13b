import json
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from django.conf import settings
from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone

from smokeweb import vault
from smokeweb.alerts import schedule
from smokeweb.cameras.models import Camera
from smokeweb.events.models import Event
from smokeweb.sites.models import Site

DAY_S = 86_400


class Undelivered(Exception):
    """Its text is for the delivery log, and holds nothing of the address."""


class Target(NamedTuple):
    url: str
    secret: str
    """Signs a webhook."""


def _seconds(label: str, default: int, hint: str) -> "models.PositiveIntegerField[int, int]":
    limit = [MaxValueValidator(DAY_S)]
    return models.PositiveIntegerField(label, default=default, validators=limit, help_text=hint)


class Rule(models.Model):
    site = models.ForeignKey(Site, models.CASCADE, related_name="alert_rules")
    name = models.CharField(max_length=100, blank=True, help_text='Such as "Night guard".')
    service = models.CharField(max_length=100, editable=False)
    sealed = models.TextField(editable=False, help_text="The URL and the secret, encrypted.")
    cameras = models.ManyToManyField(
        Camera, blank=True, help_text="With none chosen it covers all, also those added later."
    )
    smoke = models.BooleanField(default=True)
    faults = models.BooleanField(default=True)
    darkness = models.BooleanField(
        "too dark counts as a fault", default=False, help_text="For places that are always lit."
    )
    fault_after_s = _seconds("seconds that a fault must last", 60, "")
    schedule = models.TextField(
        blank=True,
        max_length=1000,
        validators=[schedule.validate],
        help_text=f"When it alerts, in the site's zone: lines such as {schedule.EXAMPLE} or "
        "Sat, Sun. Empty means always.",
    )
    cooldown_s = _seconds(
        "cool-down in seconds", 0, "Holds back more smoke at the same place, and more faults."
    )
    remind_s = _seconds("seconds between reminders", 0, "Until someone acknowledges. 0 is never.")
    enabled = models.BooleanField(default=True)
    error = models.TextField(blank=True, editable=False, help_text="Of its latest attempt.")

    # Held by the worker that keeps its MQTT connection.
    lease = models.UUIDField(null=True, editable=False)
    lease_until = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.name or self.service

    @property
    def target(self) -> Target:
        if not (opened := vault.unseal(self.sealed)):
            raise Undelivered("The server's secret key has changed. Enter the address again.")
        return Target(*json.loads(opened))

    def seal(self, target: Target) -> None:
        self.sealed = vault.seal(json.dumps(target))

    def covers(self, camera_id: int | None) -> bool:
        return not self._chosen or camera_id in self._chosen

    @cached_property
    def _chosen(self) -> set[int]:
        return {camera.pk for camera in self.cameras.all()}

    def is_on_duty(self, now: datetime) -> bool:
        return schedule.covers(self.schedule, now.astimezone(self.site.zone))


class Kind(models.TextChoices):
    """Each value is a webhook's type."""

    SMOKE = "smoke.detected", "Smoke"
    GROWN = "smoke.grown", "Smoke has grown"
    REMINDER = "smoke.reminder", "Reminder"
    FAULT = "camera.fault", "Fault"
    RECOVERED = "camera.recovered", "Recovered"
    TEST = "test", "Test"


class State(models.TextChoices):
    PENDING = "pending"
    SENT = "sent"
    FAILED = "failed"


class AlertManager(models.Manager["Alert"]):
    def get_queryset(self) -> models.QuerySet["Alert"]:
        return super().get_queryset().defer("picture")


class Alert(models.Model):
    """One notice to one rule. Its id follows from its cause, so raising it twice is harmless."""

    id = models.UUIDField(primary_key=True)
    site = models.ForeignKey(Site, models.CASCADE, related_name="alerts")
    rule = models.ForeignKey(Rule, models.CASCADE, related_name="alerts")
    kind = models.CharField(max_length=20, choices=Kind)
    camera = models.ForeignKey(Camera, models.CASCADE, null=True, related_name="alerts")
    event = models.ForeignKey(Event, models.SET_NULL, null=True, related_name="alerts")
    area = models.FloatField(default=0, help_text="Of its event's box at the time.")
    is_standing = models.BooleanField(default=False, help_text="A fault that has not yet ended.")
    created_at = models.DateTimeField()
    data = models.JSONField()
    picture = models.BinaryField(
        default=b"", help_text="Kept here until it is sent, since the media may be full."
    )

    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    attempts = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField()
    sent_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    objects = AlertManager()

    class Meta:
        ordering = ("-created_at", "id")
        indexes = (
            models.Index(fields=["site", "-created_at"]),
            models.Index(fields=["camera", "-created_at"]),
            models.Index(fields=["rule"], condition=Q(state="pending"), name="pending_alerts"),
            models.Index(fields=["camera"], condition=Q(is_standing=True), name="standing_alerts"),
        )

    def __str__(self) -> str:
        return str(self.data["title"])


class MuteQuerySet(models.QuerySet["Mute"]):
    def current(self) -> "MuteQuerySet":
        return self.filter(until__gt=timezone.now())

    def over(self, site_id: int, camera: Camera | models.OuterRef) -> "MuteQuerySet":
        return self.current().filter(Q(camera=None) | Q(camera=camera), site=site_id)


class Mute(models.Model):
    LONGEST = timedelta(days=7)

    site = models.ForeignKey(Site, models.CASCADE, related_name="mutes")
    camera = models.ForeignKey(Camera, models.CASCADE, null=True, help_text="None: all of them.")
    until = models.DateTimeField()
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)

    objects = MuteQuerySet.as_manager()

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return str(self.camera or "all cameras")
