import os
from collections.abc import Iterator, Sequence
from functools import partial

from detector.errors import InputError
from detector.results import SiteClassifier
from detector.retraining.cases import Case, Drills, Labels
from detector.retraining.outcome import Outcome, Step
from detector.retraining.retrain import Base, retrain
from detector.traces import Trace
from smokeweb.analysis.child.stored import read
from smokeweb.analysis.child.uploads import NICENESS
from smokeweb.analysis.messages import StorageAway, StoredCase


def run(
    detector: str,
    stored: Sequence[StoredCase],
    active: SiteClassifier | None,
    alarm_scores: Sequence[float],
) -> Iterator[Step | Outcome]:
    os.nice(NICENESS)
    cases = [
        Case(c.key, c.is_smoke, c.place, c.alarm_score, c.box, partial(_read, c.trace))
        for c in stored
    ]
    drills = {case.place: Drills(*map(_read, case.drills)) for case in stored if case.drills}
    return retrain(
        Labels(cases, drills),
        active.content if active else None,
        alarm_scores,
        Base.shipped(detector),
    )


def _read(location: str) -> Trace:
    try:
        return Trace.from_bytes(read(location))
    except StorageAway:
        raise
    except InputError as error:
        raise InputError("A labelled event changed or was deleted meanwhile. Try again.") from error
