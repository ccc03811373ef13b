"""Stage two: an RBF support vector machine, held as plain arrays."""

import io
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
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

    def decide(self, features: Floats) -> Floats:
        """The decision value of each row of (n, features): above zero on the side of smoke."""
        points = standardised(features, self.mean, self.spread)
        exponents = points @ (2 * self.vectors.T)
        exponents -= np.einsum("ij,ij->i", points, points)[:, None]
        exponents -= np.einsum("ij,ij->i", self.vectors, self.vectors)
        exponents *= self.gamma
        return np.exp(exponents, out=exponents) @ self.weights + self.intercept

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **{field.name: getattr(self, field.name) for field in fields(self)})
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Svm":
        return cls(**np.load(io.BytesIO(data), allow_pickle=False))


def standardised(features: Floats, mean: Floats, spread: Floats) -> Floats:
    deviations = ((features - mean) / spread).astype(np.float32)
    return deviations.clip(-FARTHEST_DEVIATIONS, FARTHEST_DEVIATIONS)
