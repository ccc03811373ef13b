"""The three detectors and the classical rivals, on the same folds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import compress
from typing import NamedTuple

import numpy as np

import detector
from benchmarks.accuracy.corpus import Corpus
from benchmarks.detection import cpu_s
from benchmarks.footage import FPS, SD, SECONDS, Footage
from benchmarks.kept import for_each
from benchmarks.levels import Scores, counts_at, events_at
from benchmarks.papers import rivals
from benchmarks.papers.folds import Folds, clips, scored_clips
from benchmarks.papers.jobs import Scored
from benchmarks.papers.page import Page, figure, percent, table
from detector.classifier import Floats, logistic
from detector.evaluation.manifests import Row
from detector.evaluation.metrics import evaluate
from detector.files import one_thread
from detector.methods import PAPER, TUNED, VIBE
from detector.sampling import looks_in
from detector.sensitivity import ALARM_SCORES
from detector.svm import Svm
from detector.training.examples import Examples
from detector.training.published import take_of
from detector.training.recipes import RECIPES
from detector.training.stage_two import examples_of
from detector.training.takes import frames_of

LEVELS = logistic(np.arange(-2, 6, 0.2)).round(3)
PERSISTENCE_S = 2
HEADER = "Method", "Alarm level", "Found", "False alarms", "Delay", "AR", "RR", "FAR", "CPU"


class Entry(NamedTuple):
    name: str
    scores: list[Scores]
    """Of each scored clip, verdict by verdict."""
    cpu_ms: float


def run() -> Page:
    rows, plot = scored_clips(), figure()
    axes, lines = plot.subplots(), []
    for entry in _entries():
        is_tuned = entry.name == TUNED
        lasting = [_lasting(scores, is_tuned) for scores in entry.scores]
        variants = [("", lasting)] if is_tuned else [("", entry.scores), (", lasting 2 s", lasting)]
        for suffix, scores in variants:
            found, false = counts_at(LEVELS, zip(rows, scores, strict=True))
            levels = _levels(entry.name + suffix, _best(rows, found, false))
            lines += [_line(entry.name + suffix, *own, scores, entry.cpu_ms) for own in levels]
            if not suffix:
                axes.plot(false, found, marker=".", label=entry.name)
    axes.set(xlabel="Clear clips alarming", ylabel="Smoke clips found")
    axes.legend()
    smoke = sum(row.label == "smoke" for row in rows)
    method = f"""
        {smoke} smoke clips and {len(rows) - smoke} clear ones, [scored](../manifests.md) out of fold. The plot has each method at
        every alarm level. "Best" is the level with the widest gap between the shares of smoke and clear clips that alarm,
        chosen after the fact. "Lasting 2 s" adds `tuned`'s persistence, which no paper has. Delay is the median.
        CPU is for a frame of traffic at 720x576 on one core, decoding included. `paper` and `vibe` judge every frame,
        and the others five a second.
        """
    return Page("The detectors side by side", [method, table(HEADER, lines)], plot)


def _entries() -> Iterator[Entry]:
    corpus, clip = Corpus(), Footage().clip("traffic", SD)
    to_ms = 1000 / (FPS * SECONDS)

    def cpu_ms(name: str) -> float:
        return to_ms * min(cpu_s(partial(detector.detect, clip, name)) for _ in range(2))

    tuned: list[Scores] = [corpus.trace(row).scores(corpus.svms[row.fold]) for row in corpus.scored]
    yield Entry(TUNED, tuned, cpu_ms(TUNED))
    for name in PAPER, VIBE:
        scored = Folds(name).scored
        yield Entry(name, [[*zip(s.times_s, s.scores, strict=True)] for s in scored], cpu_ms(name))
    rows, traffic = clips(), Row(file=clip, label="none")
    proposals = for_each(rows, f"{rivals.__name__}:proposals", key=b"rivals")
    for name, describe in rivals.RIVALS.items():
        takes = [[take_of(row, own[name])] for row, own in zip(rows, proposals, strict=True)]
        pool = Examples.joined(examples_of(RECIPES[PAPER], rows, takes, seed=0))
        svms = {fold: rivals.classifier_for(pool.without(fold)) for fold in corpus.svms}
        own = compress(zip(rows, takes, strict=True), [row.scored for row in rows])
        scores: list[Scores] = [take.trace.scores(svms[row.fold]) for row, [take] in own]
        yield Entry(name, scores, to_ms * cpu_s(partial(_judge, traffic, describe, svms[0])))


def _judge(row: Row, describe: rivals.Describe, svm: Svm) -> None:
    with one_thread():
        for suspects in rivals.Rival(describe).suspects_in(looks_in(frames_of(row))):
            suspects.scores(svm)


def _lasting(scores: Scores, is_tuned: bool) -> Scores:
    """Each block's mean over the verdicts of the last two seconds."""
    if len(scores) < 2:
        return []
    times_s, grids = zip(*scores, strict=True)
    count = Svm.persistence if is_tuned else max(1, round(PERSISTENCE_S / np.diff(times_s).mean()))
    totals = np.cumsum(grids, axis=0, dtype=float)
    totals[count:] -= totals[:-count].copy()
    return list(zip(times_s, totals / count, strict=True))


def _best(rows: Sequence[Row], found: Floats, false: Floats) -> float:
    smoke = sum(row.label == "smoke" for row in rows)
    return float(LEVELS[np.argmax(found / smoke - false / (len(rows) - smoke))])


def _levels(name: str, best: float) -> list[tuple[str, float]]:
    names: dict[float, list[str]] = {}
    for label, level in (*ALARM_SCORES.get(name, {}).items(), ("best", best)):
        names.setdefault(level, []).append(label)
    return [(", ".join(labels), level) for level, labels in sorted(names.items())]


def _line(name: str, label: str, level: float, scores: list[Scores], cpu_ms: float) -> list[object]:
    results = [
        replace(clip.result, events=events_at(level, own))
        for clip, own in zip(_read(), scores, strict=True)
    ]
    scored = evaluate(scored_clips(), results)
    delay = "" if scored.median_delay_s is None else f"{scored.median_delay_s:.1f} s"
    counts = scored.found.count, scored.false_alarms.count
    frames = map(percent, vars(scored.frames).values())
    return [name, f"{level:g} ({label})", *counts, delay, *frames, f"{cpu_ms:.1f} ms"]


@cache
def _read() -> list[Scored]:
    """For each clip's length."""
    return Folds(VIBE).scored
