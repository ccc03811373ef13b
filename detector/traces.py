"""What stage two saw, verdict by verdict. It replays through any classifier without the video."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from detector.blocks import COLUMNS, ROWS, Grid
from detector.classifier import Classifier, Floats
from detector.events import EventTracker, events_of
from detector.features import FEATURES
from detector.results import Event

SECOND_LOGIT, LIKELIEST_BLOCKS = list(FEATURES).index("second"), 6
KEPT_BYTES = 32_000
"""Of a verdict in a stored trace. Only `paper`, with its long features, ever has more."""


class Suspects(NamedTuple):
    """The blocks of one look that reached stage two."""

    time_s: float
    blocks: Grid
    features: Floats
    """(suspect blocks, features), the blocks in reading order."""

    def scores(self, classifier: Classifier) -> Grid:
        """0..1 for each block, and zero for those that were not suspect."""
        scores = np.zeros((ROWS, COLUMNS), np.float32)
        if len(self.features):
            scores[self.blocks] = classifier.score(self.features)
        return scores

    def within(self, blocks: Grid) -> "Suspects":
        return Suspects(self.time_s, self.blocks & blocks, self.features[blocks[self.blocks]])

    def highest(self, ranks: Grid, count: int) -> "Suspects":
        """The `count` of them that rank highest."""
        order = np.argsort(np.where(self.blocks, -ranks, np.inf), None, kind="stable")
        return self.within(np.isin(np.arange(ranks.size), order[:count]).reshape(ranks.shape))

    def to_keep(self, ranks: Grid) -> "Suspects":
        if self.features.nbytes <= KEPT_BYTES:
            return self
        return self.highest(ranks, KEPT_BYTES // self.features[0].nbytes)


@dataclass(frozen=True)
class Trace:
    verdicts: Sequence[Suspects]

    @property
    def features(self) -> Floats:
        """Of all its blocks."""
        nothing = np.empty((0, len(FEATURES)), np.float16)
        return np.concatenate([suspects.features for suspects in self.verdicts] or [nothing])

    def within(self, blocks: Grid) -> "Trace":
        return Trace([suspects.within(blocks) for suspects in self.verdicts])

    def alarms(self, classifier: Classifier, alarm_score: float) -> bool:
        """An alarm on a few blocks is an alarm on all, so the likeliest are tried first."""
        tries = (
            [self.within(self._likeliest_blocks()), self] if classifier.persistence > 1 else [self]
        )
        return any(next(own.sightings(classifier, alarm_score), None) is not None for own in tries)

    def _likeliest_blocks(self) -> Grid:
        total = np.zeros((ROWS, COLUMNS), np.float32)
        for suspects in self.verdicts:
            total[suspects.blocks] += suspects.features[:, SECOND_LOGIT].clip(0)
        return np.asarray(total > np.sort(total, None)[-1 - LIKELIEST_BLOCKS])

    def scores(self, classifier: Classifier) -> list[tuple[float, Grid]]:
        return [(suspects.time_s, suspects.scores(classifier)) for suspects in self.verdicts]

    def events(self, classifier: Classifier, alarm_score: float) -> list[Event]:
        return events_of(self.scores(classifier), EventTracker(alarm_score, classifier.persistence))

    def sightings(self, classifier: Classifier, alarm_score: float) -> Iterator[int]:
        """The index of each verdict in which the event logic sees smoke."""
        tracker = EventTracker(alarm_score, classifier.persistence)
        for index, suspects in enumerate(self.verdicts):
            if tracker.update(suspects.time_s, suspects.scores(classifier)):
                yield index

    def to_bytes(self) -> bytes:
        buffer, features = io.BytesIO(), self.features
        np.savez(
            buffer,
            names=list(FEATURES) if features.shape[1] == len(FEATURES) else [],
            times_s=[suspects.time_s for suspects in self.verdicts],
            blocks=np.stack([suspects.blocks for suspects in self.verdicts]),
            features=features,
        )
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Trace":
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        blocks = arrays["blocks"]
        features = np.split(arrays["features"], np.cumsum(blocks.sum(axis=(1, 2)))[:-1])
        return cls(list(map(Suspects, arrays["times_s"].tolist(), blocks, features)))
