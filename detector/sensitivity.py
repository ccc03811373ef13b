"""The persistent score that raises an event. docs/detector.md has each setting's figures."""

ALARM_SCORES = {"low": 0.98, "normal": 0.94, "high": 0.85}
DEFAULT_SENSITIVITY = "normal"
