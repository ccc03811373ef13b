"""Traces of real smoke that no site's model may lose."""

import io
import zipfile
from collections.abc import Collection, Sequence

from detector.classifier import Classifier
from detector.evaluation.manifests import Row
from detector.traces import Trace
from detector.training.takes import Take

VERDICTS_BEFORE, VERDICTS_AFTER = 6, 12


def references_of(
    rows: Sequence[Row], takes: Sequence[Take], classifier: Classifier, scores: Collection[float]
) -> bytes:
    """A zip with the moments around each smoke clip's alarm. What is missed cannot be lost."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for number, (row, take) in enumerate(zip(rows, takes, strict=True)):
            if take.is_smoke and (trace := _around_alarm(take.labelled_trace, classifier, scores)):
                entry = zipfile.ZipInfo(f"{number}-{row.file.stem}.npz")
                archive.writestr(entry, trace.to_bytes(), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _around_alarm(trace: Trace, classifier: Classifier, scores: Collection[float]) -> Trace | None:
    """At the strictest sensitivity that finds it."""
    for score in sorted(scores, reverse=True):
        if (first := next(trace.sightings(classifier, score), None)) is not None:
            if classifier.persistence == 1:
                alarm = trace.verdicts[first]
                return Trace([alarm.to_keep(alarm.scores(classifier))])
            return Trace(trace.verdicts[max(0, first - VERDICTS_BEFORE) : first + VERDICTS_AFTER])
    return None


def read_references(data: bytes) -> dict[str, Trace]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {
            n.removesuffix(".npz"): Trace.from_bytes(archive.read(n)) for n in archive.namelist()
        }
