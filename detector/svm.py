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
    gains: Floats
    """For each standardised feature: its importance times the square root of gamma."""
    vectors: Floats
    weights: Floats
    intercept: Floats

    def decide(self, features: Floats) -> Floats:
        """The decision value of each row of (n, features): above zero on the side of smoke."""
        points = kernel_space(features, self.mean, self.spread, self.gains)
        exponents = points @ (2 * self.vectors.T)
        exponents -= np.einsum("ij,ij->i", points, points)[:, None]
        exponents -= np.einsum("ij,ij->i", self.vectors, self.vectors)
        return np.exp(exponents, out=exponents) @ self.weights + self.intercept

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **{field.name: getattr(self, field.name) for field in fields(self)})
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Svm":
        return cls(**np.load(io.BytesIO(data), allow_pickle=False))


def kernel_space(features: Floats, mean: Floats, spread: Floats, gains: Floats) -> Floats:
    standard = np.clip((features - mean) / spread, -FARTHEST_DEVIATIONS, FARTHEST_DEVIATIONS)
    return (standard * gains).astype(np.float32)
