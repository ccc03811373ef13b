"""Lookout snapshots and rendered smoke, out of fold, with and without simulated examples."""

from collections.abc import Iterator

from benchmarks.accuracy.corpus import NORMAL, Corpus, narrowed
from benchmarks.table import Text
from detector.evaluation.manifests import read_manifest
from detector.training.stagings import KINDS


def measure(corpus: Corpus) -> Iterator[Text]:
    sequences = read_manifest(corpus.folder / "snapshots.jsonl")
    traces = [narrowed(takes[0].trace) for takes in corpus.each("corpus:survey", sequences)]
    for name, is_staged in ("As trained", True), ("Without simulated smoke", False):
        examples = corpus.examples(is_staged=is_staged)
        svms = {fold: examples.without(fold).fit() for fold in corpus.svms}
        for row, trace in zip(sequences, traces, strict=True):
            onset_s = row.smoke[0][0] if row.smoke else 0
            alarms_s = [event.alarm_s for event in trace.events(svms[row.fold], NORMAL)]
            pictures = [round((at_s - onset_s) / (row.interval_s or 1)) for at_s in alarms_s]
            yield Text(f"{name}: {row.file.name}", f"alarms {pictures} pictures after the onset")
        for kind in KINDS:
            alarms = [
                narrowed(take.labelled_trace).alarms(svms[row.fold], NORMAL)
                for row in corpus.rows
                for take in corpus.takes[row.file]
                if take.kind == kind
            ]
            yield Text(f"{name}: rendered {kind}", f"{sum(alarms)} of {len(alarms)} alarm")
