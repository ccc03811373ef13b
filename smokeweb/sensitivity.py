"""The detector's sensitivities, as cameras and uploads store them."""

from django.db import models

from detector.sensitivity import DEFAULT_SENSITIVITY


class Sensitivity(models.TextChoices):
    LOW = "low"
    NORMAL = "normal"
    HIGH = "high"


def sensitivity_field() -> "models.CharField[str, str]":
    return models.CharField(max_length=10, choices=Sensitivity, default=DEFAULT_SENSITIVITY)
