import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile, takewhile

from detector.evidence import VCI_PX, to_jpeg
from detector.methods.registry import proposer_of
from detector.retraining.footage import drills_of, trace_of
from detector.sources.frames import Frame
from detector.sources.video import Video
from detector.weights import StageOne
from smokeweb.analysis.child.pieces import open_pieces
from smokeweb.analysis.child.uploads import NICENESS
from smokeweb.analysis.messages import LabelledFootage, LessonFiles

BEFORE_S, AFTER_S = 2, 3
"""A trace reaches a little past its label, so that a short one can still raise an event."""


def prepare(footage: LabelledFootage, trace: bool, drills: bool) -> Iterator[LessonFiles]:
    """Each message holds all that is done so far."""
    os.nice(NICENESS)
    proposer, start_s = proposer_of(StageOne.load(footage.detector)), footage.start_s * footage.pace
    if not (first := next(_from(start_s, footage), None)):
        return
    yield (files := LessonFiles(to_jpeg(first.fitted(VCI_PX))))
    if trace:
        end_s = (footage.end_s + AFTER_S) * footage.pace
        frames = takewhile(lambda frame: frame.time_s <= end_s, _frames(footage))
        seen = trace_of(frames, start_s - BEFORE_S * footage.pace, footage.box, proposer)
        yield (files := replace(files, trace=seen.to_bytes() if seen.verdicts else None))
    if drills:
        frames_there = _from(start_s - BEFORE_S * footage.pace, footage)
        if made := drills_of(frames_there, footage.box, proposer, seed=round(start_s)):
            yield replace(
                files, taught_drill=made.taught.to_bytes(), tested_drill=made.tested.to_bytes()
            )


def _from(time_s: float, footage: LabelledFootage) -> Iterator[Frame]:
    return dropwhile(lambda frame: frame.time_s + frame.duration_s <= time_s, _frames(footage))


def _frames(footage: LabelledFootage) -> Iterator[Frame]:
    """In real seconds: a snapshot camera's clip shows a picture a second."""
    for frame in Video(open_pieces(footage.pieces)).frames(footage.point):
        yield replace(
            frame, time_s=frame.time_s * footage.pace, duration_s=frame.duration_s * footage.pace
        )
