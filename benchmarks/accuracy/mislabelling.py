"""Real smoke that is labelled as a false alarm must not cost another scene its smoke."""

from collections.abc import Iterator, Sequence

from benchmarks.accuracy.corpus import NORMAL, Corpus
from benchmarks.accuracy.retraining import (
    base_without,
    case_of,
    frames_from,
    lost_smoke,
    outcome_of,
)
from benchmarks.table import Row as Line
from detector.classifier import Classifier
from detector.evaluation.manifests import Row
from detector.methods.registry import proposer_of
from detector.retraining.cases import Case, Drills, Labels
from detector.retraining.footage import drills_of
from detector.svm import Svm
from detector.weights import StageOne


def measure(corpus: Corpus) -> Iterator[Line]:
    """Each scene alone, then all of a fold. The references hold none of that fold's smoke."""
    smoky = [row for row in corpus.scored if row.label == "smoke"]
    tried = passed = lost = 0
    for fold in corpus.svms:
        base, rows = base_without(fold, corpus), [row for row in smoky if row.fold == fold]
        wrong = list(_wrong_labels(rows, corpus, base.classifier))
        scenes = {row.group for row, _, _ in wrong}
        for chosen in *({scene} for scene in sorted(scenes)), scenes:
            own = [(case, drills) for row, case, drills in wrong if row.group in chosen]
            labels = Labels([case for case, _ in own], {c.place: d for c, d in own if d})
            tried += 1
            if svm := outcome_of(labels, NORMAL, base).classifier:
                passed += 1
                lost += lost_smoke(
                    corpus, base.classifier, Svm.from_bytes(svm), {NORMAL}, but=chosen
                )
    detail = f"{tried - passed} of {tried} candidates rejected"
    yield Line("Smoke labelled as false alarms: other scenes' clips lost", lost, "", 0, detail)


def _wrong_labels(
    rows: Sequence[Row], corpus: Corpus, svm: Classifier
) -> Iterator[tuple[Row, Case, Drills | None]]:
    proposer = proposer_of(StageOne.load())
    events = [(row, event) for row in rows for event in corpus.trace(row).events(svm, NORMAL)]
    for key, (row, event) in enumerate(events):
        drills = drills_of(frames_from(row, event.start_s - 2), event.box, proposer, key)
        yield row, case_of(key, event, corpus.trace(row), NORMAL), drills
