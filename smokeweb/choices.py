"""The detectors and their sensitivities, as cameras and uploads store them."""

from django.db import models

from detector import methods
from detector.sensitivity import DEFAULT_SENSITIVITY


class Detector(models.TextChoices):
    TUNED = methods.TUNED, "tuned: the default"
    PAPER = methods.PAPER, "paper: for research"
    VIBE = methods.VIBE, "vibe: for research, patented"


class Sensitivity(models.TextChoices):
    LOW = "low"
    NORMAL = "normal"
    HIGH = "high"


def detector_field() -> "models.CharField[str, str]":
    return models.CharField(max_length=20, choices=Detector, default=methods.DEFAULT)


def sensitivity_field() -> "models.CharField[str, str]":
    return models.CharField(max_length=10, choices=Sensitivity, default=DEFAULT_SENSITIVITY)
