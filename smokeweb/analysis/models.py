from datetime import timedelta

from django.db import models
from django.utils import timezone

from smokeweb.runtime import UNLIMITED

SILENT = timedelta(seconds=4)
"""A worker reports every second. After this it gets no more cameras."""


class WorkerQuerySet(models.QuerySet["Worker"]):
    def live(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gt=timezone.now() - SILENT)


class Worker(models.Model):
    """A process that runs the workers, as it last reported."""

    name = models.CharField(primary_key=True, max_length=100)
    capacity = models.FloatField(help_text="In streams under the default detector.")
    started_at = models.DateTimeField(auto_now_add=True)
    seen_at = models.DateTimeField()
    cpu_load = models.FloatField(default=0, help_text="Its machine's load average, for each core.")
    free_bytes = models.BigIntegerField(null=True, help_text="For media, unless that is on S3.")

    objects = WorkerQuerySet.as_manager()

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name

    @property
    def is_limited(self) -> bool:
        return self.capacity < UNLIMITED

    @property
    def is_live(self) -> bool:
        return self.seen_at > timezone.now() - SILENT
