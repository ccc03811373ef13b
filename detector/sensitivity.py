"""The persistent score that raises an event. The docs have each setting's figures."""

from detector.methods import PAPER, TUNED, VIBE

SENSITIVITIES = "low", "normal", "high"
DEFAULT_SENSITIVITY = "normal"
ALARM_SCORES = {
    TUNED: {"low": 0.98, "normal": 0.94, "high": 0.85},
    PAPER: {"low": 0.917, "normal": 0.881, "high": 0.5},
    VIBE: {"low": 0.69, "normal": 0.599, "high": 0.5},
}
"""At a half, a published method alarms as its paper has it."""
