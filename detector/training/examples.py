"""Labelled blocks, and the SVM that fits them."""

import io
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from detector.classifier import Floats
from detector.errors import InputError
from detector.features import FEATURES, ONSET, SECOND_LOOK, SUBJECT
from detector.svm import Svm

PENALTY = 1
GAMMA = 0.3
"""For squared distances that are averaged over the features."""
EMPHASIS = np.array(
    [
        1.5 if n in SECOND_LOOK else 1.2 if n in ONSET else 0.4 if n in SUBJECT else 1
        for n in FEATURES
    ],
    np.float32,
)
"""The subject counts little, or a few dozen scenes would be learnt by heart."""


class Examples(NamedTuple):
    features: Floats
    is_smoke: NDArray[np.bool_]
    folds: NDArray[np.int64]
    """-1 where there is none."""

    @classmethod
    def of(cls, features: Floats, is_smoke: bool, fold: int | None = None) -> "Examples":
        count = len(features)
        folds = np.full(count, -1 if fold is None else fold)
        return cls(features, np.full(count, is_smoke), folds)

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        filled = [part for part in parts if len(part.features)] or parts
        return cls(*map(np.concatenate, zip(*filled, strict=True)))

    def without(self, fold: int | None) -> "Examples":
        return self.only(self.folds != fold)

    def only(self, chosen: NDArray[Any]) -> "Examples":
        return Examples(*(column[chosen] for column in self))

    def of_both_kinds(self) -> "Examples":
        if self.is_smoke.all() or not self.is_smoke.any():
            raise InputError(
                "Stage two needs suspect blocks from both smoke clips and clear clips."
            )
        return self

    def fit(self, emphasis: Floats = EMPHASIS) -> Svm:
        features = self.of_both_kinds().features.astype(np.float32)
        mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-6
        svm = Svm.untrained(mean, spread, GAMMA / np.square(emphasis).sum(), emphasis)
        return svm.fitted(features, self.is_smoke, PENALTY)

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **self._replace(features=self.features.astype(np.float16))._asdict())
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Examples":
        return cls(**np.load(io.BytesIO(data), allow_pickle=False))
