import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector.blocks import COLUMNS, ROWS
from detector.features import FEATURES
from detector.results import Box
from detector.retraining.cases import Case, Drills, Labels
from detector.retraining.gate import Gate
from detector.retraining.retrain import Base
from detector.retraining.taught import fair_shares
from detector.sensitivity import ALARM_SCORES
from detector.svm import Svm
from detector.traces import Suspects, Trace
from detector.training.examples import Examples
from detector.weights import EXAMPLES, TRAINING_CLIPS, read

WIDTH = len(FEATURES)
SHIPPED = Base.shipped("tuned")


def trace(kind):
    """Nine blocks whose features say only which kind of thing they show."""
    blocks = np.zeros((ROWS, COLUMNS), bool)
    blocks[2:5, 2:5] = True
    features = np.tile(3 * np.eye(WIDTH, dtype=np.float16)[kind], (9, 1))
    return Trace([Suspects(n * 0.4, blocks, features) for n in range(10)])


def alarming_on(*kinds):
    vectors, weights = 3 * np.eye(WIDTH, dtype=np.float32)[list(kinds)], np.full(len(kinds), 8.0)
    return Svm(np.zeros(WIDTH), np.ones(WIDTH), 1, vectors, weights, -4)


REFERENCE, CONFIRMED, DRILL, CLOUD, MISSED = range(5)
LABELS = Labels(
    [
        Case(kind, kind != CLOUD, kind, 0.9, Box(0, 0, 1, 1), lambda kind=kind: trace(kind))
        for kind in (CONFIRMED, CLOUD, MISSED)
    ],
    {CLOUD: Drills(trace(DRILL), trace(DRILL))},
)


@given(st.sets(st.integers(0, 4)))
def test_a_candidate_passes_only_if_it_loses_nothing_and_gains_something(kinds):
    active = alarming_on(REFERENCE, CONFIRMED, DRILL, CLOUD)
    gate = Gate(active, active, {"reference": trace(REFERENCE)}, [0.9])
    changes = gate.try_out(alarming_on(*kinds), LABELS)
    assert changes.is_safe == (kinds >= {REFERENCE, CONFIRMED, DRILL})
    assert not changes.is_safe or changes.is_better == (CLOUD not in kinds or MISSED in kinds)


def test_what_the_shipped_model_finds_stays_protected_from_version_to_version():
    gate = Gate(alarming_on(CLOUD), alarming_on(REFERENCE), {"reference": trace(REFERENCE)}, [0.9])
    assert gate.try_out(alarming_on(), LABELS).lost_references == ["reference"]


@pytest.mark.parametrize("places", [1, 40])
def test_a_long_event_weighs_no_more_than_a_short_one(places):
    short, long = (np.zeros((count, WIDTH), np.float16) for count in (100, 9000))
    shares = list(
        fair_shares([[short, long]] * places, alarming_on(0), 1000, np.random.default_rng(0))
    )
    assert len({len(share) for share in shares}) == 1
    assert 0 < sum(map(len, shares)) <= 1000


def test_a_trace_comes_back_from_its_bytes():
    back = Trace.from_bytes(trace(CLOUD).to_bytes())
    assert (
        back.events(alarming_on(CLOUD), 0.9) == trace(CLOUD).events(alarming_on(CLOUD), 0.9) != []
    )


def test_the_shipped_files_belong_together():
    (svm, references, _), examples = SHIPPED, Examples.from_bytes(read(EXAMPLES))
    assert examples.fit().decide(examples.features) == pytest.approx(
        svm.decide(examples.features), abs=0.02
    )
    assert all(own.alarms(svm, min(ALARM_SCORES["tuned"].values())) for own in references.values())
    trained = read(TRAINING_CLIPS).decode()
    assert sum(name.split("-", 1)[1] not in trained for name in references) >= 5


@given(st.floats(0.3, 0.999), st.integers(0, 30))
def test_the_quick_test_for_an_alarm_agrees_with_the_events(alarm_score, index):
    references = list(SHIPPED.references.values())
    own = references[index % len(references)]
    assert own.alarms(SHIPPED.classifier, alarm_score) == bool(
        own.events(SHIPPED.classifier, alarm_score)
    )
