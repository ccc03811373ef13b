"""From labels to a verdict on a new SVM."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from detector.retraining.candidate import fit_candidate
from detector.retraining.cases import Labels
from detector.retraining.gate import REPLAYED_FALSE_ALARMS, Gate
from detector.retraining.outcome import Estimate, Outcome, Step
from detector.retraining.wording import explain
from detector.svm import Svm
from detector.traces import Trace
from detector.training.examples import Examples
from detector.training.references import read_references
from detector.weights import EXAMPLES, REFERENCES, SVM, read

GAMMAS = 1.5, 3.0, 6.0
"""Tried in turn, from the farthest reach, until one loses no smoke."""
FEWEST_FOR_AN_ESTIMATE = 9


class Base(NamedTuple):
    """What every site starts from."""

    examples: Examples
    svm: Svm
    references: dict[str, Trace]

    @classmethod
    def shipped(cls) -> "Base":
        examples, svm = Examples.from_bytes(read(EXAMPLES)), Svm.from_bytes(read(SVM))
        return cls(examples, svm, read_references(read(REFERENCES)))


def retrain(
    labels: Labels, active: bytes | None, alarm_scores: Sequence[float], start: Base, seed: int = 0
) -> Iterator[Step | Outcome]:
    """Yields its steps, and last the outcome. `active` is None where the shipped SVM is in use."""
    base, shipped, references = start
    gate = Gate(Svm.from_bytes(active) if active else shipped, shipped, references, alarm_scores)
    for attempt, gamma in enumerate(GAMMAS):
        yield Step(attempt / 4, "Fitting a more cautious candidate" if attempt else "Fitting")
        candidate = fit_candidate(base, shipped, labels, gamma, seed)
        yield Step((attempt + 0.5) / 4, "Replaying smoke and false alarms")
        if (changes := gate.try_out(candidate, labels)).is_safe:
            break
    is_accepted, estimate = changes.is_safe and changes.is_better, None
    if is_accepted and len(labels.false_alarms) >= FEWEST_FOR_AN_ESTIMATE:
        yield Step(0.8, "Estimating the gain on other events")
        estimate = _estimate(base, shipped, labels, gamma, seed)
    sentences = explain(changes, len(gate.references), labels, estimate)
    yield Outcome(candidate.to_bytes() if is_accepted else None, sentences, vars(changes), estimate)


def _estimate(base: Examples, shipped: Svm, labels: Labels, gamma: float, seed: int) -> Estimate:
    """Trains without the newest third of the false alarms, and replays those."""
    false_alarms = labels.false_alarms
    count = min(len(false_alarms), REPLAYED_FALSE_ALARMS) // 3
    older = replace(labels, cases=[*false_alarms[count:], *labels.smoke])
    svm = fit_candidate(base, shipped, older, gamma, seed)
    left_out = [(case.trace(), case.alarm_score) for case in false_alarms[:count]]
    alarming = [(trace, score) for trace, score in left_out if trace.alarms(shipped, score)]
    return Estimate(sum(not trace.alarms(svm, score) for trace, score in alarming), len(alarming))
