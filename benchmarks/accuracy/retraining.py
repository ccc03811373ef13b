"""Labels the false alarms in the first halves of clear clips, and scores their second halves.

The clear clips of a fold are one site, which starts from the SVM that saw nothing of that fold.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import dropwhile, islice

import numpy as np

from benchmarks.accuracy import real_smoke
from benchmarks.accuracy.corpus import NORMAL, Corpus, scored
from benchmarks.table import Row as Line
from benchmarks.table import Text
from detector.blocks import HEIGHT_PX, WIDTH_PX, block_means
from detector.classifier import Classifier
from detector.evaluation.manifests import Row
from detector.evidence import LEAD_IN_VERDICTS, TRACE_VERDICTS
from detector.methods import TUNED
from detector.methods.base import Proposer
from detector.methods.registry import proposer_of
from detector.results import Box, Event
from detector.retraining.cases import Case, Labels, blocks_of
from detector.retraining.footage import BRIGHT_LEVEL, drills_of
from detector.retraining.outcome import Outcome
from detector.retraining.retrain import Base, retrain
from detector.retraining.svm import adapted_svm
from detector.sampling import looks_in
from detector.sensitivity import ALARM_SCORES
from detector.sources.frames import Frame
from detector.sources.paths import open_path
from detector.svm import Svm
from detector.traces import Trace
from detector.training.references import read_references, references_of
from detector.training.takes import staged_take
from detector.weights import StageOne

FEWEST_ALARMING = 15


@dataclass
class _Clip:
    row: Row
    first: Trace
    second: Trace


def measure(corpus: Corpus) -> Iterator[Line | Text]:
    """Twice, since a clip that alarms only in its second half gives nothing to label."""
    clips = [_halves(row, corpus.trace(row)) for row in corpus.scored if row.label == "none"]
    for where, parts in (
        ("anywhere", lambda c: corpus.trace(c.row)),
        ("in the first half", lambda c: c.first),
    ):
        level, alarming = _level_at_which_enough_alarm(clips, parts, corpus)
        yield Text(f"Retraining: clear clips that alarm {where}", f"{len(alarming)} at {level:.2f}")
        yield from _retrain(corpus, alarming, level)


def _retrain(corpus: Corpus, alarming: list[_Clip], level: float) -> Iterator[Line | Text]:
    total: Counter[str] = Counter()
    for fold in sorted({clip.row.fold for clip in alarming}, key=str):
        total += _site(corpus, [clip for clip in alarming if clip.row.fold == fold], level)
    yield Text("Sites whose candidate passed the gate", f"{total['passed']} of {total['sites']}")
    for name, key, target in ("all clips", "", 20), ("clips that had a label", " labelled", None):
        before, after = total[f"before{key}"], total[f"after{key}"]
        yield Line(
            f"False alarms left in second halves: {name}",
            100 * after / before,
            "%",
            target,
            f"{after} of {before}",
        )
    yield Line("Smoke clips found before, and lost", total["lost"], "", 0)
    before, after = total["filmed before"], total["filmed after"]
    detail = f"{before} found before and {after} after, of {total['filmed']}"
    yield Line(
        "Filmed smoke at the places of false alarms, fewer found",
        max(0, before - after),
        "",
        0,
        detail,
    )


def base_without(fold: int | None, corpus: Corpus) -> Base:
    rows, svm = [row for row in corpus.rows if row.fold != fold], corpus.svms[fold]
    takes, scores = [corpus.take(row) for row in rows], ALARM_SCORES[TUNED].values()
    references = read_references(references_of(rows, takes, svm, scores))
    return Base(svm, references, partial(adapted_svm, corpus.examples().without(fold), svm))


def case_of(key: int, event: Event, trace: Trace, level: float, is_smoke: bool = False) -> Case:
    """With the trace that the event would have kept."""
    alarm = sum(suspects.time_s < event.alarm_s for suspects in trace.verdicts)
    kept = Trace(trace.verdicts[max(0, alarm - LEAD_IN_VERDICTS) :][:TRACE_VERDICTS])
    return Case(key, is_smoke, key, level, event.box, lambda: kept)


def frames_from(row: Row, start_s: float) -> list[Frame]:
    with open_path(row.file) as source:
        looks = dropwhile(lambda frame: frame.time_s < start_s, looks_in(source.frames()))
        return list(islice(looks, real_smoke.LOOKS))


def outcome_of(labels: Labels, level: float, base: Base) -> Outcome:
    *_, outcome = retrain(labels, None, sorted({level, NORMAL}), base)
    assert isinstance(outcome, Outcome)
    return outcome


def _halves(row: Row, trace: Trace) -> _Clip:
    middle = len(trace.verdicts) // 2
    return _Clip(row, Trace(trace.verdicts[:middle]), Trace(trace.verdicts[middle:]))


def _level_at_which_enough_alarm(
    clips: list[_Clip], part: Callable[[_Clip], Trace], corpus: Corpus
) -> tuple[float, list[_Clip]]:
    for level in np.arange(NORMAL, 0, -0.02).tolist():
        alarming = [c for c in clips if part(c).alarms(corpus.svms[c.row.fold], level)]
        if len(alarming) >= FEWEST_ALARMING:
            return level, alarming
    raise RuntimeError("Too few clear clips alarm at any level.")


def _site(corpus: Corpus, clips: list[_Clip], level: float) -> Counter[str]:
    base, proposer = base_without(clips[0].row.fold, corpus), proposer_of(StageOne.load())
    events = [
        (clip, event) for clip in clips for event in clip.first.events(base.classifier, level)
    ]
    cases, drills = [], {}
    for key, (clip, event) in enumerate(events):
        cases.append(case_of(key, event, clip.first, level))
        frames = frames_from(clip.row, event.start_s - 2)
        first_half = [frame for frame in frames if frame.time_s <= clip.first.verdicts[-1].time_s]
        if made := drills_of(first_half, event.box, proposer, key):
            drills[key] = made
    outcome = outcome_of(Labels(cases, drills), level, base)
    new = Svm.from_bytes(outcome.classifier) if outcome.classifier else base.classifier
    tally = Counter(
        sites=1,
        passed=bool(outcome.classifier),
        lost=lost_smoke(corpus, base.classifier, new, {level, NORMAL}),
    )
    for name, svm in ("before", base.classifier), ("after", new):
        for clip in clips:
            count = len(clip.second.events(svm, level))
            tally[name] += count
            tally[f"{name} labelled"] += count * any(clip is own for own, _ in events)
    for clip, event in events:
        for trace in _with_filmed_smoke(corpus, clip, event.box, proposer):
            found = trace.alarms(base.classifier, level), trace.alarms(new, level)
            tally.update({"filmed": 1, "filmed before": found[0], "filmed after": found[1]})
    return tally


def lost_smoke(
    corpus: Corpus, old: Classifier, new: Classifier, levels: set[float], but: Collection[str] = ()
) -> int:
    """Among the smoke clips of every scene `but` these."""
    rows = [row for row in corpus.scored if row.label == "smoke" and row.group not in but]
    return sum(
        any(
            not scored(row, corpus.trace(row), new, level).hit
            and scored(row, corpus.trace(row), old, level).hit
            for level in levels
        )
        for row in rows
    )


def _with_filmed_smoke(
    corpus: Corpus, clip: _Clip, box: Box, proposer: Proposer
) -> Iterator[Trace]:
    frames = frames_from(clip.row, clip.second.verdicts[0].time_s)
    is_bright = (
        block_means(frames[0].picture(WIDTH_PX, HEIGHT_PX))[blocks_of(box)].mean() > BRIGHT_LEVEL
    )
    for name in real_smoke.SOURCES:
        opacities = real_smoke.opacities(corpus.folder / "clips" / name)
        smoke = real_smoke.Filmed(opacities, box, frames[0].time_s, 60 if is_bright else 215)
        yield staged_take("", frames, smoke, proposer).labelled_trace
