"""From labels to a verdict on a new classifier."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from detector.classifier import Classifier
from detector.forest import Forest
from detector.methods.paper.hog import HogSvm
from detector.methods.registry import CLASSIFIERS
from detector.retraining.cases import Labels
from detector.retraining.forest import adapted_forest
from detector.retraining.gate import REPLAYED_FALSE_ALARMS, Gate
from detector.retraining.outcome import Estimate, Outcome, Step
from detector.retraining.svm import adapted_svm
from detector.retraining.wording import explain
from detector.svm import Svm
from detector.traces import Trace
from detector.training.examples import Examples
from detector.training.references import read_references
from detector.weights import CLASSIFIER, EXAMPLES, REFERENCES, read

ATTEMPTS = 3
"""Each is more cautious than the last, until one loses no smoke."""
FEWEST_FOR_AN_ESTIMATE = 9

Adapt = Callable[[Labels, int, int], Classifier]
"""From the labels, the attempt and a seed to a candidate."""


class Base(NamedTuple):
    """What every site starts from."""

    classifier: Classifier
    references: dict[str, Trace]
    adapt: Adapt

    @classmethod
    def shipped(cls, detector: str) -> "Base":
        classifier = CLASSIFIERS[detector].from_bytes(read(CLASSIFIER[detector], detector))
        return cls(
            classifier, read_references(read(REFERENCES, detector)), _adapter(detector, classifier)
        )


def retrain(
    labels: Labels, active: bytes | None, alarm_scores: Sequence[float], base: Base, seed: int = 0
) -> Iterator[Step | Outcome]:
    """Yields its steps, and last the outcome. `active` is None for the shipped model."""
    shipped, references, adapt = base
    gate = Gate(
        shipped.from_bytes(active) if active else shipped, shipped, references, alarm_scores
    )
    for attempt in range(ATTEMPTS):
        yield Step(attempt / 4, "Fitting a more cautious candidate" if attempt else "Fitting")
        candidate = adapt(labels, attempt, seed)
        yield Step((attempt + 0.5) / 4, "Replaying smoke and false alarms")
        if (changes := gate.try_out(candidate, labels)).is_safe:
            break
    is_accepted, estimate = changes.is_safe and changes.is_better, None
    if is_accepted and len(labels.false_alarms) >= FEWEST_FOR_AN_ESTIMATE:
        yield Step(0.8, "Estimating the gain on other events")
        estimate = _estimate(base, labels, attempt, seed)
    sentences = explain(changes, len(gate.references), labels, estimate)
    yield Outcome(candidate.to_bytes() if is_accepted else None, sentences, vars(changes), estimate)


def _adapter(detector: str, shipped: Classifier) -> Adapt:
    if isinstance(shipped, HogSvm):  # Nearly all its examples are among its support vectors.
        examples = Examples.of(shipped.support(), False)._replace(is_smoke=shipped.weights > 0)
        return partial(adapted_svm, examples, shipped)
    examples = Examples.from_bytes(read(EXAMPLES, detector))
    if isinstance(shipped, Forest):
        return partial(adapted_forest, examples, shipped)
    assert isinstance(shipped, Svm)
    return partial(adapted_svm, examples, shipped)


def _estimate(base: Base, labels: Labels, attempt: int, seed: int) -> Estimate:
    """Trains without the newest third of the false alarms, and replays those."""
    false_alarms = labels.false_alarms
    count = min(len(false_alarms), REPLAYED_FALSE_ALARMS) // 3
    older = base.adapt(replace(labels, cases=[*false_alarms[count:], *labels.smoke]), attempt, seed)
    left_out = [(case.trace(), case.alarm_score) for case in false_alarms[:count]]
    alarming = [(own, score) for own, score in left_out if own.alarms(base.classifier, score)]
    return Estimate(sum(not own.alarms(older, score) for own, score in alarming), len(alarming))
