"""Traces of real smoke that no site's model may lose."""

import io
import zipfile
from collections.abc import Sequence

from detector.evaluation.manifests import Row
from detector.sensitivity import ALARM_SCORES
from detector.svm import Svm
from detector.traces import Trace
from detector.training.takes import Take

VERDICTS_BEFORE, VERDICTS_AFTER = 6, 12


def references_of(rows: Sequence[Row], takes: Sequence[Take], svm: Svm) -> bytes:
    """A zip with the moments around each smoke clip's alarm. What the SVM misses cannot be lost."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for number, (row, take) in enumerate(zip(rows, takes, strict=True)):
            if take.is_smoke and (trace := _around_its_alarms(take.labelled_trace, svm)):
                entry = zipfile.ZipInfo(f"{number}-{row.file.stem}.npz")
                archive.writestr(entry, trace.to_bytes(), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _around_its_alarms(trace: Trace, svm: Svm) -> Trace | None:
    """At the strictest sensitivity that finds it."""
    for score in sorted(ALARM_SCORES.values(), reverse=True):
        if (first := next(trace.sightings(svm, score), None)) is not None:
            return Trace(trace.verdicts[max(0, first - VERDICTS_BEFORE) : first + VERDICTS_AFTER])
    return None


def read_references(data: bytes) -> dict[str, Trace]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {
            n.removesuffix(".npz"): Trace.from_bytes(archive.read(n)) for n in archive.namelist()
        }
