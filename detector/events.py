"""Turns block scores into events, one for each plume. It sees no pixels, so it can be replayed."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from detector.blocks import COLUMNS, ROWS, Grid, box_around, with_neighbours
from detector.results import Box, Event

PERSISTENCE = 5
"""A block's score is its mean over this many verdicts: two seconds of video."""
SLOW_PERSISTENCE, SLOW_GAP_S = 3, 5
"""Snapshots this far apart are independent witnesses, and each one costs the fire a head start."""
HOLD_SCORE, HOLD_SHARE = 0.5, 0.7
"""An open event lasts, and its box reaches, as far as blocks stay above this. Under a very low
alarm score, that share of it counts instead."""
STIRRING_SCORE = 0.18
"""An event starts when the blocks that raised it rose above this: one verdict of smoke."""
QUIET_S = 15
QUIET_VERDICTS = 10
"""An event closes once it has gone unseen for this many verdicts and for QUIET_S."""
REACH_BLOCKS = 2
"""Smoke this near to where a plume lately was belongs to that plume."""


@dataclass(frozen=True)
class Sighting:
    """An event as it stands after a verdict in which its plume was seen."""

    number: int
    event: Event
    box: Box


@dataclass
class _Plume:
    number: int
    event: Event
    seen_s: Grid
    """When each block was last part of the plume."""
    strength: float = 0.0
    unseen_verdicts: int = 0


class EventTracker:
    def __init__(self, alarm_score: float, persistence: int = PERSISTENCE) -> None:
        self.alarm_score = alarm_score
        self.scores: Grid = np.zeros((ROWS, COLUMNS), np.float32)
        """Each block's score over the last few verdicts."""
        self._recent: deque[tuple[float, Grid]] = deque(maxlen=persistence)
        self._persistence = persistence
        self._stirring_since_s = np.full((ROWS, COLUMNS), np.inf)
        self._plumes: list[_Plume] = []
        self.count = 0
        """Of the events so far."""

    @property
    def open_numbers(self) -> set[int]:
        return {plume.number for plume in self._plumes}

    @property
    def could_alarm(self) -> bool:
        """Whether it has had enough verdicts for thick smoke to raise an event."""
        return len(self._recent) >= self._counted

    @property
    def _counted(self) -> int:
        times_s = [time_s for time_s, _ in self._recent][-SLOW_PERSISTENCE:]
        is_slow = min((b - a for a, b in pairwise(times_s)), default=0) >= SLOW_GAP_S
        return min(SLOW_PERSISTENCE, self._persistence) if is_slow else self._persistence

    @property
    def _hold_score(self) -> float:
        return min(HOLD_SCORE, HOLD_SHARE * self.alarm_score)

    def update(self, time_s: float, scores: Grid) -> list[Sighting]:
        self._recent.append((time_s, scores))
        count = self._counted
        return self.follow(time_s, np.add.reduce([s for _, s in self._recent][-count:]) / count)

    def follow(self, time_s: float, persistent_scores: Grid) -> list[Sighting]:
        """For scores that another tracker has worked out."""
        self.scores = persistent_scores
        since_s = np.minimum(self._stirring_since_s, time_s)
        self._stirring_since_s = np.where(
            self.scores >= min(STIRRING_SCORE, self._hold_score), since_s, np.inf
        )
        self._close_quiet_plumes(time_s)
        seen: dict[int, tuple[_Plume, Grid]] = {}
        for patch in _patches(self.scores >= self._hold_score):
            if plume := self._plume_near(patch) or self._new_plume(patch, time_s):
                seen[plume.number] = plume, patch | seen.get(plume.number, (plume, patch))[1]
        return [self._see(plume, blocks, time_s) for plume, blocks in seen.values()]

    def hold(self, time_s: float) -> list[Sighting]:
        """Keeps every open event going, for a picture so full of smoke that nothing moves in it."""
        for plume in self._plumes:
            plume.seen_s += time_s - plume.event.end_s
            plume.event, plume.unseen_verdicts = replace(plume.event, end_s=time_s), 0
        return [Sighting(plume.number, plume.event, plume.event.box) for plume in self._plumes]

    def give_up(self, before_s: float) -> None:
        """Closes the events last seen before then, when no verdicts come to close them."""
        if any(plume.event.end_s < before_s for plume in self._plumes):
            self._plumes = [plume for plume in self._plumes if plume.event.end_s >= before_s]
            self._recent.clear()

    def _close_quiet_plumes(self, time_s: float) -> None:
        for plume in self._plumes:
            plume.unseen_verdicts += 1
        self._plumes = [
            plume
            for plume in self._plumes
            if plume.unseen_verdicts <= QUIET_VERDICTS or time_s - plume.event.end_s <= QUIET_S
        ]

    def _plume_near(self, patch: Grid) -> _Plume | None:
        """The oldest one, so that plumes which merge go on as the first of them."""
        surroundings = with_neighbours(patch, REACH_BLOCKS)
        for plume in self._plumes:
            if plume.seen_s[surroundings].max() >= plume.event.end_s - QUIET_S:
                return plume
        return None

    def _new_plume(self, patch: Grid, time_s: float) -> _Plume | None:
        if self.scores[patch].max() < self.alarm_score:
            return None
        start_s = float(self._stirring_since_s[patch & (self.scores >= self.alarm_score)].min())
        event = Event(start_s, time_s, time_s, 0.0, box_around(patch), time_s)
        self.count += 1
        self._plumes.append(_Plume(self.count, event, np.full((ROWS, COLUMNS), -np.inf)))
        return self._plumes[-1]

    def _see(self, plume: _Plume, blocks: Grid, time_s: float) -> Sighting:
        box, scores = box_around(blocks), self.scores[blocks]
        score = max(plume.event.score, round(float(scores.max()), 3))
        plume.event = replace(plume.event, end_s=time_s, score=score)
        if (strength := float((scores - self._hold_score).sum())) > plume.strength:
            plume.strength, plume.event = strength, replace(plume.event, box=box, peak_s=time_s)
        plume.seen_s[blocks], plume.unseen_verdicts = time_s, 0
        return Sighting(plume.number, plume.event, box)


def events_of(verdicts: Iterable[tuple[float, Grid]], tracker: EventTracker) -> list[Event]:
    """Each event as it last stood, from times and scores."""
    sightings = (seen for time_s, scores in verdicts for seen in tracker.update(time_s, scores))
    return list({seen.number: seen.event for seen in sightings}.values())


def _patches(blocks: Grid) -> list[Grid]:
    """Groups of true blocks, joined across gaps of up to two blocks."""
    if not blocks.any():
        return []
    count, labels = cv2.connectedComponents(with_neighbours(blocks).astype(np.uint8))
    return [blocks & (labels == label) for label in range(1, count)]
