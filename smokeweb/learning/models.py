from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.signals import post_delete
from django.dispatch import receiver

from detector.weights import shipped_version
from smokeweb import storage
from smokeweb.choices import detector_field
from smokeweb.events.models import Label
from smokeweb.signals import Announcing
from smokeweb.sites.models import Site


class ModelState(models.TextChoices):
    TRAINING = "training"
    ACTIVE = "active"
    REJECTED = "rejected"
    RETIRED = "retired"
    FAILED = "failed"


class SiteModelManager(models.Manager["SiteModel"]):
    def get_queryset(self) -> models.QuerySet["SiteModel"]:
        return super().get_queryset().defer("classifier")


class SiteModel(Announcing):
    """One retraining, and the classifier that it gave if it passed the gate."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="site_models")
    detector = detector_field()
    state = models.CharField(
        max_length=10, choices=ModelState, default=ModelState.TRAINING, db_index=True
    )
    base_model = models.CharField(max_length=64, help_text="The shipped model that it builds on.")
    version = models.CharField(max_length=64, blank=True)
    classifier = models.BinaryField(default=b"", help_text="NumPy arrays in an .npz.")
    report = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)

    progress = models.FloatField(default=0)
    doing = models.CharField(max_length=100, default="Waiting for its turn")
    attempts = models.PositiveSmallIntegerField(default=0)
    lease = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)

    objects = SiteModelManager()

    class Meta:
        ordering = ("-pk",)
        constraints = (
            models.UniqueConstraint(
                fields=["site", "detector"], condition=Q(state="active"), name="one_active_model"
            ),
        )

    def __str__(self) -> str:
        return self.version or f"Retraining {self.pk}"

    @property
    def is_outdated(self) -> bool:
        """A release has changed the features, so its classifier would judge the wrong numbers."""
        return self.base_model != shipped_version(self.detector)


class Switch(models.Model):
    """A site took another model into use."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="switches")
    version = models.CharField(max_length=64)
    made_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.version


class Lesson(models.Model):
    """What retraining has worked out from a label's footage. It can be worked out again."""

    label = models.OneToOneField(Label, models.CASCADE, related_name="lesson")
    base_model = models.CharField(max_length=64)
    picture = models.FileField(max_length=200, blank=True)
    trace = models.FileField(max_length=200, blank=True)
    taught_drill = models.FileField(max_length=200, blank=True)
    tested_drill = models.FileField(max_length=200, blank=True)

    def __str__(self) -> str:
        return str(self.label)


@receiver(post_delete, sender=Lesson)
def _delete_files(instance: Lesson, **_: Any) -> None:
    files = instance.picture, instance.trace, instance.taught_drill, instance.tested_drill
    storage.delete_on_commit(*files)
