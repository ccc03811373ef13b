"""Replays a candidate and the model in use, to see what the candidate would change."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from detector.classifier import Classifier
from detector.retraining.cases import Case, Labels
from detector.traces import Trace

REPLAYED_FALSE_ALARMS = 50
"""The latest. Each that stays quiet must be replayed to its end, which takes most of the time."""


@dataclass(frozen=True)
class Changes:
    """Each list holds the keys of cases, except the first, which names reference clips."""

    lost_references: list[str]
    lost_drills: list[int]
    lost_smoke: list[int] = field(default_factory=list)
    quieted: list[int] = field(default_factory=list)
    still_false: list[int] = field(default_factory=list)
    newly_false: list[int] = field(default_factory=list)
    recovered: list[int] = field(default_factory=list)
    still_missed: list[int] = field(default_factory=list)

    @property
    def is_safe(self) -> bool:
        return not (self.lost_references or self.lost_smoke or self.lost_drills)

    @property
    def is_better(self) -> bool:
        return bool(self.recovered) or len(self.quieted) > len(self.newly_false)


@dataclass(frozen=True)
class Gate:
    active: Classifier
    shipped: Classifier
    references: dict[str, Trace]
    alarm_scores: Sequence[float]
    """Those that the site uses."""

    def try_out(self, candidate: Classifier, labels: Labels) -> Changes:
        """A candidate that loses a reference or a drill is not replayed any further."""
        newest_at = {case.place: case.key for case in reversed(labels.false_alarms)}
        drills = {newest_at[place]: drills.tested for place, drills in labels.drills.items()}
        changes = Changes(
            [name for name, trace in self.references.items() if self._loses(candidate, trace)],
            [key for key, trace in drills.items() if self._loses(candidate, trace)],
        )
        if changes.is_safe:
            for case in (*labels.smoke, *labels.false_alarms[:REPLAYED_FALSE_ALARMS]):
                self._note(case, candidate, changes)
        return changes

    def _loses(self, candidate: Classifier, trace: Trace) -> bool:
        """The shipped model counts too, so that small losses cannot add up over many versions."""
        return any(
            not trace.alarms(candidate, score)
            and (trace.alarms(self.active, score) or trace.alarms(self.shipped, score))
            for score in self.alarm_scores
        )

    def _note(self, case: Case, candidate: Classifier, changes: Changes) -> None:
        trace = case.trace()
        now, then = (
            trace.alarms(classifier, case.alarm_score) for classifier in (self.active, candidate)
        )
        lists = {
            (True, True, False): changes.lost_smoke,
            (True, False, True): changes.recovered,
            (True, False, False): changes.still_missed,
            (False, True, False): changes.quieted,
            (False, True, True): changes.still_false,
            (False, False, True): changes.newly_false,
        }
        lists.get((case.is_smoke, now, then), []).append(case.key)
