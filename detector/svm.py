"""Stage two: an RBF support vector machine, held as plain arrays."""

import io
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
FARTHEST_DEVIATIONS = 3
"""Beyond its examples an RBF kernel knows nothing, so a feature is held within their range."""


@dataclass(frozen=True)
class Svm:
    mean: Floats
    spread: Floats
    gamma: Floats
    vectors: Floats
    weights: Floats
    intercept: Floats
    emphasis: Floats = field(default_factory=lambda: np.ones(1, np.float32))
    """How far a deviation in each feature counts."""

    def decide(self, features: Floats) -> Floats:
        """The decision value of each row of (n, features): above zero on the side of smoke."""
        points = standardised(features, self.mean, self.spread) * self.emphasis
        exponents = points @ (2 * self.vectors.T)
        exponents -= np.einsum("ij,ij->i", points, points)[:, None]
        exponents -= np.einsum("ij,ij->i", self.vectors, self.vectors)
        exponents *= self.gamma
        return np.exp(exponents, out=exponents) @ self.weights + self.intercept

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **vars(self))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Svm":
        return cls(**np.load(io.BytesIO(data), allow_pickle=False))


def standardised(features: Floats, mean: Floats, spread: Floats) -> Floats:
    deviations = ((features - mean) / spread).astype(np.float32)
    return deviations.clip(-FARTHEST_DEVIATIONS, FARTHEST_DEVIATIONS)
