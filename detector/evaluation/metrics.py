"""Scores results against their manifest rows."""

import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from detector.blocks import widened_by_a_block
from detector.evaluation.manifests import Row
from detector.results import Event, Outcome, Result


@dataclass(frozen=True)
class Rate:
    count: int
    of: int
    interval: tuple[float, float] | None
    """The 95% Wilson interval. It takes clips as independent, which those of a scene are not."""

    @classmethod
    def among(cls, hits: Sequence[bool]) -> "Rate":
        count, total, z = sum(hits), len(hits), 1.96
        if not total:
            return cls(0, 0, None)
        centre = (count + z * z / 2) / (total + z * z)
        half = z * math.sqrt(count * (total - count) / total + z * z / 4) / (total + z * z)
        return cls(count, total, (round(max(0, centre - half), 3), round(centre + half, 3)))

    def __str__(self) -> str:
        spread = " (95% interval {:.0%} to {:.0%})".format(*self.interval) if self.interval else ""
        return f"{self.count} of {self.of}{spread}"


@dataclass(frozen=True)
class ClipScore:
    file: str
    label: str
    kind: str
    outcome: Outcome
    error: str | None
    events: int
    hit: bool
    """A smoke clip was found, or a clear clip raised a false alarm."""
    delay_s: float | None

    @property
    def fault(self) -> str | None:
        if self.error:
            return "failed"
        if self.hit != (self.label == "smoke"):
            return "false alarm" if self.hit else "missed"
        return "not judged" if self.outcome == "unjudged" else None


@dataclass(frozen=True)
class FrameRates:
    """A frame is alarmed from an event's alarm to its end."""

    accuracy: float | None
    recall: float | None
    false_alarm_rate: float | None


@dataclass(frozen=True)
class Evaluation:
    found: Rate
    false_alarms: Rate
    median_delay_s: float | None
    median_onset_delay_s: float | None
    """Of the clips whose smoke begins after their first frame."""
    frames: FrameRates
    found_by_kind: dict[str, Rate]
    false_alarms_by_kind: dict[str, Rate]
    clips: list[ClipScore]


def evaluate(rows: Sequence[Row], results: Sequence[Result]) -> Evaluation:
    """A smoke clip that failed counts as missed. A clear one that failed is not counted."""
    clips = [score_clip(row, result) for row, result in zip(rows, results, strict=True)]
    clear = [clip for clip in clips if clip.label == "none" and clip.outcome != "failed"]
    smoke = [clip for clip in clips if clip.label == "smoke"]
    return Evaluation(
        found=Rate.among([clip.hit for clip in smoke]),
        false_alarms=Rate.among([clip.hit for clip in clear]),
        median_delay_s=_median_delay_s(smoke),
        median_onset_delay_s=_median_delay_s(
            [c for c, r in zip(clips, rows, strict=True) if r.has_onset]
        ),
        frames=_frame_rates(rows, results),
        found_by_kind=_by_kind(smoke),
        false_alarms_by_kind=_by_kind(clear),
        clips=clips,
    )


def score_clip(row: Row, result: Result) -> ClipScore:
    delays = [
        round(max(0.0, event.alarm_s - start_s), 3)
        for event in result.events
        for start_s, end_s in row.smoke_spans
        if event.start_s <= end_s and start_s <= event.end_s and _in_region(event, row)
    ]
    return ClipScore(
        file=str(row.file),
        label=row.label,
        kind=row.kind or "other",
        outcome=result.outcome,
        error=result.error,
        events=len(result.events),
        hit=bool(delays if row.label == "smoke" else result.events),
        delay_s=min(delays, default=None),
    )


def _by_kind(clips: Sequence[ClipScore]) -> dict[str, Rate]:
    hits = defaultdict(list)
    for clip in clips:
        hits[clip.kind].append(clip.hit)
    return {kind: Rate.among(own) for kind, own in sorted(hits.items())}


def _median_delay_s(clips: Sequence[ClipScore]) -> float | None:
    delays = [clip.delay_s for clip in clips if clip.delay_s is not None]
    return round(statistics.median(delays), 2) if delays else None


def _in_region(event: Event, row: Row) -> bool:
    inside = event.box.intersection(widened_by_a_block(row.smoke_region))
    return inside.area >= event.box.area / 2


def _frame_rates(rows: Sequence[Row], results: Sequence[Result]) -> FrameRates:
    counts = np.zeros(4, int)
    for row, result in zip(rows, results, strict=True):
        times_s = np.linspace(0, result.seconds, result.frames, endpoint=False)
        smoke = _within(times_s, row.smoke_spans)
        alarmed = _within(times_s, [(event.alarm_s, event.end_s) for event in result.events])
        counts += np.bincount(2 * smoke + alarmed, minlength=4)
    quiet, false, missed, caught = counts.tolist()
    return FrameRates(
        accuracy=_share(quiet + caught, false + missed),
        recall=_share(caught, missed),
        false_alarm_rate=_share(false, quiet),
    )


def _within(times_s: np.ndarray, spans: Sequence[tuple[float, float]]) -> np.ndarray:
    inside = np.zeros(len(times_s), int)
    for start_s, end_s in spans:
        inside[(start_s <= times_s) & (times_s <= end_s)] = 1
    return inside


def _share(part: int, rest: int) -> float | None:
    return round(part / (part + rest), 4) if part + rest else None
