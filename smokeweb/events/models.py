import uuid
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from detector import results
from detector.wording import headline
from smokeweb import storage
from smokeweb.cameras.models import Camera
from smokeweb.choices import detector_field
from smokeweb.sites.models import Site
from smokeweb.uploads.models import Upload

CURRENT = models.Q(is_current=True)
REACH = 1.01 / results.ROWS


class Recording(models.Model):
    """Stored footage: an upload, or a camera's clip of one event."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    site = models.ForeignKey(Site, models.CASCADE, related_name="recordings")
    upload = models.OneToOneField(Upload, models.CASCADE, null=True, related_name="recording")
    camera = models.ForeignKey(Camera, models.CASCADE, null=True, related_name="recordings")
    file = models.FileField(max_length=200, blank=True, help_text="A camera's clip.")
    started_at = models.DateTimeField(help_text="For an upload, when it arrived.")
    pace = models.FloatField(default=1, help_text="Real seconds for each second of the footage.")

    def __str__(self) -> str:
        return str(self.source)

    def moment(self, time_s: float) -> datetime:
        return self.started_at + timedelta(seconds=time_s * self.pace)

    @property
    def folder(self) -> str:
        return f"recordings/{self.pk}"

    @property
    def source(self) -> Upload | Camera:
        source = self.upload or self.camera
        assert source
        return source

    @property
    def marks(self) -> models.QuerySet["Label"]:
        """Labels that no event stands for: missed smoke, and false alarms that are gone."""
        return self.labels.filter(is_current=True, event=None).select_related("created_by")

    @property
    def run(self) -> "Run | None":
        """The latest one."""
        return max(self.runs.all(), key=lambda run: run.created_at, default=None)


class Run(models.Model):
    """One analysis of a recording by one model."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="runs")
    created_at = models.DateTimeField(auto_now_add=True)
    detector = models.CharField(max_length=20)
    model = models.CharField(max_length=64)
    base_model = models.CharField(
        max_length=64, blank=True, help_text="The shipped model whose features its traces hold."
    )
    watch = models.UUIDField(null=True, help_text="The camera process that made it.")
    alarm_score = models.FloatField(help_text="The score at which it raised events.")
    seconds = models.FloatField(default=0, help_text="How far it has come.")
    frames = models.PositiveIntegerField(default=0)
    outcome = models.CharField(max_length=10, blank=True, help_text="Empty until it has ended.")
    unjudged = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"{self.detector} {self.model}"

    @property
    def spans(self) -> list[results.Span]:
        return [results.Span(**span) for span in self.unjudged]

    @property
    def headline(self) -> str:
        return headline(self.outcome, self.spans)


class Stretch(models.Model):
    """A run's scores for up to half a minute of footage, as the player needs them."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="stretches")
    start_s = models.FloatField()
    end_s = models.FloatField()
    peaks = models.JSONField(help_text="[time, highest score] for each look.")
    looks = models.JSONField(help_text="[time, {block: score}, boxes] for each look.")
    seek_points = models.JSONField()

    class Meta:
        ordering = ("start_s",)
        indexes = (models.Index(fields=["run", "start_s"]),)

    def __str__(self) -> str:
        return f"{self.start_s} to {self.end_s} s"


class Excerpt(models.Model):
    """A span of a recording that was transcoded for a browser. It can be made again."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="excerpts")
    start_s = models.FloatField()
    end_s = models.FloatField()
    is_fragment = models.BooleanField(help_text="For the player, or else a file of its own.")
    file = models.FileField(max_length=200)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["recording", "start_s", "end_s", "is_fragment"], name="excerpt_once"
            ),
        )

    def __str__(self) -> str:
        return f"{self.start_s} to {self.end_s} s"


class Verdict(models.TextChoices):
    SMOKE = "smoke", "Smoke"
    EXPECTED = "expected", "Real but expected"
    FALSE_ALARM = "false_alarm", "False alarm"


class Cause(models.TextChoices):
    CLOUD = "cloud"
    FOG = "fog"
    STEAM = "steam"
    DUST = "dust"
    LIGHT = "light"
    WEATHER = "weather"
    VEHICLE = "vehicle"
    OTHER = "other"


class Label(models.Model):
    """A person's verdict on a span and box of a recording. It outlives the event, if it had one."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="labels")
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="labels")
    event = models.ForeignKey("Event", models.SET_NULL, null=True, related_name="labels")
    is_current = models.BooleanField(default=True, help_text="No later one has replaced it.")
    start_s = models.FloatField()
    end_s = models.FloatField()
    box = models.JSONField()
    verdict = models.CharField(max_length=12, choices=Verdict)
    cause = models.CharField(max_length=12, blank=True)
    detector = detector_field()
    """The one that it teaches: that which had analysed the footage when it was given."""
    created_at = models.DateTimeField(auto_now_add=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)

    class Meta:
        ordering = ("-pk",)
        indexes = (
            models.Index(fields=["site", "-id"], condition=CURRENT, name="current_labels"),
            models.Index(
                fields=["site", "detector", "created_at", "verdict"],
                condition=CURRENT,
                name="teaching_labels",
            ),
        )

    def __str__(self) -> str:
        return self.get_verdict_display()

    def overlaps(self, other: "Event") -> bool:
        is_at_once = self.start_s <= other.end_s and other.start_s <= self.end_s
        return is_at_once and results.Box(*self.box).mostly_overlaps(results.Box(*other.box))


class Event(models.Model):
    """One plume. Its id is made where it is detected, so that writing it twice is harmless."""

    id = models.UUIDField(primary_key=True)
    site = models.ForeignKey(Site, models.CASCADE, related_name="events")
    run = models.ForeignKey(Run, models.CASCADE, related_name="events")
    camera = models.ForeignKey(Camera, models.CASCADE, null=True, related_name="events")
    number = models.PositiveIntegerField(help_text="Counts the run's events from 1.")
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField()
    start_s = models.FloatField()
    alarm_s = models.FloatField()
    end_s = models.FloatField()
    peak_s = models.FloatField()
    score = models.FloatField()
    box = models.JSONField()
    frame = models.FileField(max_length=200, blank=True)
    vci = models.FileField(max_length=200, blank=True)
    trace = models.FileField(max_length=200, blank=True)
    bearing = models.FloatField(null=True, help_text="Degrees from north, seen from the camera.")
    verdict = models.CharField(
        max_length=12, choices=Verdict, blank=True, help_text="Its latest label's."
    )
    is_open = models.BooleanField(default=False, help_text="Its camera may still be seeing it.")
    acknowledged_area = models.FloatField(default=1, help_text="Of its box, at that moment.")
    acknowledged_at = models.DateTimeField(null=True)
    acknowledged_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)

    verdicts = Verdict.choices

    class Meta:
        ordering = ("-started_at", "id")
        indexes = (
            models.Index(fields=["site", "-started_at", "camera"]),
            # With the verdict, the history's chart needs nothing but the index.
            models.Index(fields=["camera", "-started_at", "verdict"]),
            models.Index(fields=["-started_at"]),
            models.Index(fields=["site", "verdict", "-started_at", "camera"]),
            models.Index(
                fields=["camera", "-started_at"],
                condition=models.Q(acknowledged_at=None),
                name="unacknowledged",
            ),
            models.Index(
                fields=["site", "-started_at"],
                condition=models.Q(acknowledged_at=None, camera__isnull=False),
                name="unacknowledged_by_site",
            ),
            models.Index(fields=["camera"], condition=models.Q(is_open=True), name="open_events"),
        )

    def __str__(self) -> str:
        return f"Smoke at {self.started_at:%Y-%m-%d %H:%M:%S} UTC"

    @property
    def alarm_at(self) -> datetime:
        return self.run.recording.moment(self.alarm_s)

    @property
    def label(self) -> Label | None:
        return next(iter(self.labels.all()), None) if self.verdict else None

    @property
    def frame_url(self) -> str | None:
        return self._picture_url("frame") if self.frame else None

    @property
    def vci_url(self) -> str | None:
        return self._picture_url("vci") if self.vci else None

    @property
    def clip_url(self) -> str:
        return reverse("event-clip", args=[self.pk])

    @property
    def area(self) -> float:
        return results.Box(*self.box).area

    def touches(self, box: Sequence[float]) -> bool:
        """Whether it lies within a block of the box."""
        x0, y0, x1, y1 = box
        wider = results.Box(x0 - REACH, y0 - REACH, x1 + REACH, y1 + REACH)
        return wider.intersection(results.Box(*self.box)).area > 0

    def as_result(self) -> results.Event:
        box = results.Box(*self.box)
        return results.Event(self.start_s, self.alarm_s, self.end_s, self.score, box, self.peak_s)

    def _picture_url(self, kind: str) -> str:
        """It changes with the picture, so that an open page fetches the new one."""
        return f"{reverse(f'event-{kind}', args=[self.pk])}?at={self.peak_s}"


@receiver(post_delete, sender=Recording)
def _delete_files(instance: Recording, **_: Any) -> None:
    storage.delete_folder_on_commit(instance.folder)


@receiver(post_delete, sender=Event)
def _delete_pictures(instance: Event, **_: Any) -> None:
    storage.delete_on_commit(instance.frame, instance.vci, instance.trace)
