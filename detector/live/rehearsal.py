"""Plays a camera's scores through the event logic at every sensitivity, to help choose one."""

from detector.events import EventTracker
from detector.watcher import Look


class Rehearsal:
    def __init__(self, alarm_scores: dict[str, float]) -> None:
        self._trackers = {name: EventTracker(score) for name, score in alarm_scores.items()}

    def alarms_at(self, look: Look) -> list[str]:
        """A sensitivity's name for each event that this look would raise at it."""
        names = []
        for name, tracker in self._trackers.items():
            before = tracker.count
            tracker.follow(round(look.frame.time_s, 3), look.scores)
            names += [name] * (tracker.count - before)
        return names
