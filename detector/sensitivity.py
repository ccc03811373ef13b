"""The persistent score that raises an event. docs/detector.md has each setting's figures."""

ALARM_SCORES = {"low": 0.96, "normal": 0.92, "high": 0.8}
DEFAULT_SENSITIVITY = "normal"
