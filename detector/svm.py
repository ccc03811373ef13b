"""Stage two: an RBF support vector machine, held as plain arrays."""

import io
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
FARTHEST_DEVIATIONS = 3
"""Beyond its examples an RBF kernel knows nothing, so a feature is held within their range."""
CORRECTIONS = "quieter", "keener"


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
    quieter: "Svm | None" = None
    keener: "Svm | None" = None
    """What a site has learnt. The first can only lower a decision, and the second only raise it."""

    def decide(self, features: Floats) -> Floats:
        """The decision value of each row of (n, features): above zero on the side of smoke."""
        decisions = self.kernel(features) @ self.weights + self.intercept
        if self.quieter:
            decisions += np.minimum(0, self.quieter.decide(features))
        if self.keener:
            decisions += np.maximum(0, self.keener.decide(features))
        return decisions

    def kernel(self, features: Floats) -> Floats:
        """(n, vectors)."""
        points = self._points(features)
        exponents = 2 * points @ self.vectors.T
        exponents -= np.einsum("ij,ij->i", points, points)[:, None]
        exponents -= np.einsum("ij,ij->i", self.vectors, self.vectors)
        exponents *= self.gamma
        return np.exp(exponents, out=exponents)

    def at(self, features: Floats) -> "Svm":
        """With these as its vectors."""
        return replace(self, vectors=self._points(features))

    def to_bytes(self) -> bytes:
        parts = {"": self} | {f"{name}.": getattr(self, name) for name in CORRECTIONS}
        arrays = {
            prefix + name: array
            for prefix, part in parts.items()
            for name, array in (vars(part) if part else {}).items()
            if name not in CORRECTIONS
        }
        np.savez(buffer := io.BytesIO(), **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Svm":
        parts: dict[str, dict[str, Any]] = defaultdict(dict)
        for key, array in np.load(io.BytesIO(data), allow_pickle=False).items():
            part, _, name = key.rpartition(".")
            parts[part][name] = array
        own = parts.pop("")
        own.update((part, cls(**arrays)) for part, arrays in parts.items())
        return cls(**own)

    def _points(self, features: Floats) -> Floats:
        return standardised(features, self.mean, self.spread) * self.emphasis


def standardised(features: Floats, mean: Floats, spread: Floats) -> Floats:
    deviations = ((features - mean) / spread).astype(np.float32)
    return deviations.clip(-FARTHEST_DEVIATIONS, FARTHEST_DEVIATIONS)
