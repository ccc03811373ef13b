"""What stage two is to the rest of the detector, whichever method it serves."""

from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]


class Classifier(Protocol):
    persistence: ClassVar[int]
    """A block's score is its mean over this many verdicts."""

    def score(self, features: Floats) -> Floats:
        """0..1 for each row of (n, features). A half is the classifier's own boundary."""

    def to_bytes(self) -> bytes:
        """NumPy arrays in an .npz."""

    @classmethod
    def from_bytes(cls, data: bytes) -> Self: ...


def logistic(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.maximum(logits, -80))))
