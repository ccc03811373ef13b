"""What each part gives. Every variant gets the alarm level that suits it best, after the fact."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.accuracy.corpus import HOG_VALUES, OWN_COLUMNS, Corpus
from benchmarks.levels import Scores, counts_at
from benchmarks.table import Text
from detector import features
from detector.blocks import COLUMNS, ROWS, Grid
from detector.classifier import logistic
from detector.evaluation.manifests import Row
from detector.events import PERSISTENCE, EventTracker
from detector.traces import Trace
from detector.training.examples import EMPHASIS

STEP = 0.1
LEVELS = logistic(np.arange(-1, 7, STEP))
PERSISTENCES = 3, 5, 8
HOG_EMPHASIS = 0.55
"""So that its values together count as much as the VCI's features."""
MOST_FALSE, RECALLS = 1, (21, 22)


class Point(NamedTuple):
    found: int
    false_alarms: int


def measure(corpus: Corpus) -> Iterator[Text]:
    for name, curve in _curves(corpus):
        found = max((p.found for p in curve if p.false_alarms <= MOST_FALSE), default=0)
        false = [
            min((p.false_alarms for p in curve if p.found >= n), default="never") for n in RECALLS
        ]
        room = STEP * sum(p.found >= RECALLS[0] and p.false_alarms <= MOST_FALSE for p in curve)
        figures = f"{found} found at {MOST_FALSE} false; {false} false at {RECALLS} found"
        yield Text(f"Ablation: {name}", f"{figures}; room {room:.1f} logits")


def _curves(corpus: Corpus) -> Iterator[tuple[str, list[Point]]]:
    def first_stage(names: Sequence[str], persistences: Sequence[int]) -> list[Point]:
        scores = {row.file: _logits_alone(corpus.trace(row), names) for row in corpus.scored}
        return [p for n in persistences for p in _curve(corpus, lambda row: scores[row.file], n)]

    emphasis = np.pad(EMPHASIS, (0, HOG_VALUES), constant_values=HOG_EMPHASIS)

    def svm(columns: list[int], is_staged: bool = True) -> list[Point]:
        examples = corpus.examples(columns, is_staged)
        svms = {fold: examples.without(fold).fit(emphasis[columns]) for fold in corpus.svms}
        return _curve(
            corpus, lambda row: corpus.trace(row, columns).scores(svms[row.fold]), PERSISTENCE
        )

    def without(*groups: dict[str, str]) -> list[int]:
        return [n for n, name in enumerate(features.FEATURES) if all(name not in g for g in groups)]

    second_look = features.SECOND_LOOK, features.SUBJECT
    hog = [len(OWN_COLUMNS) + n for n in range(HOG_VALUES)]
    yield "DNCNN alone", first_stage(["logit"], [1])
    yield (
        "DNCNN with persistence",
        first_stage(["logit"], PERSISTENCES) + first_stage(["logit_around"], PERSISTENCES),
    )
    yield "DNCNN and onset network with persistence", first_stage(["logit", "onset"], PERSISTENCES)
    yield "Second look with persistence", first_stage(["second"], PERSISTENCES)
    yield "SVM on the DNCNN and HOG", svm(without(features.ONSET, features.VCI, *second_look) + hog)
    yield "SVM on the DNCNN and the VCI's features", svm(without(features.ONSET, *second_look))
    yield "Everything", svm(OWN_COLUMNS)
    yield "Everything and HOG", svm(OWN_COLUMNS + hog)
    yield "Without the second look", svm(without(*second_look))
    yield "Without the second look's subject", svm(without(features.SUBJECT))
    yield "Without the onset network", svm(without(features.ONSET))
    yield "Without the VCI's features", svm(without(features.VCI))
    yield "Without simulated smoke for the SVM", svm(OWN_COLUMNS, is_staged=False)


def _logits_alone(trace: Trace, names: Sequence[str]) -> Scores:
    """The highest of the named logits, as a score."""
    columns, scores = [list(features.FEATURES).index(name) for name in names], []
    for suspects in trace.verdicts:
        grid = np.zeros((ROWS, COLUMNS), np.float32)
        logits = suspects.features[:, columns].astype(np.float32).max(axis=1)
        grid[suspects.blocks] = logistic(logits)
        scores.append((suspects.time_s, grid))
    return scores


def _curve(corpus: Corpus, scores_of: Callable[[Row], Scores], persistence: int) -> list[Point]:
    def persistent(row: Row) -> Iterator[tuple[float, Grid]]:
        tracker = EventTracker(2, persistence)
        for time_s, grid in scores_of(row):
            tracker.update(time_s, grid)
            yield time_s, tracker.scores

    found, false = counts_at(LEVELS, ((row, list(persistent(row))) for row in corpus.scored))
    return list(map(Point, found.tolist(), false.tolist()))
