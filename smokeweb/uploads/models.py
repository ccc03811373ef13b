from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver

from smokeweb import storage
from smokeweb.choices import detector_field, sensitivity_field
from smokeweb.signals import Announcing, announce
from smokeweb.sites.models import Site


class State(models.TextChoices):
    RECEIVING = "receiving"
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Upload(Announcing):
    site = models.ForeignKey(Site, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()
    synthetic = models.BooleanField(default=False)
    detector = detector_field()
    sensitivity = sensitivity_field()
    created_at = models.DateTimeField(auto_now_add=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)

    state = models.CharField(max_length=10, choices=State, default=State.RECEIVING, db_index=True)
    received = models.PositiveBigIntegerField(default=0)
    progress = models.FloatField(default=0, help_text="Of the analysis, 0..1.")
    error = models.TextField(blank=True)
    lease = models.UUIDField(null=True, editable=False)
    lease_until = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> str:
        return f"uploads/{self.pk}"


class Part(models.Model):
    """A piece as it arrived. Storages cannot append, and joining 10 GB would delay the analysis."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parts")
    offset = models.PositiveBigIntegerField()
    size = models.PositiveIntegerField()
    file = models.FileField()

    class Meta:
        ordering = ("offset",)
        constraints = (models.UniqueConstraint(fields=["upload", "offset"], name="part_once"),)

    def __str__(self) -> str:
        return f"{self.size} bytes at {self.offset}"


@receiver(post_delete, sender=Upload)
def _delete_parts(instance: Upload, **_: Any) -> None:
    storage.delete_folder_on_commit(instance.folder)
    announce(Upload, instance.pk, instance.site_id)
