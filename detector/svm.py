"""Stage two: an RBF support vector machine, held as plain arrays."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from detector.classifier import Arrays, Floats, logistic
from detector.events import PERSISTENCE

SCORE_SLOPE = 2


@dataclass(frozen=True)
class Svm(Arrays):
    persistence: ClassVar[int] = PERSISTENCE
    farthest_deviations: ClassVar[float] = 3
    """Beyond its examples an RBF kernel knows nothing, so a feature is held within their range."""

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

    @classmethod
    def untrained(cls, mean: Floats, spread: Floats, gamma: float, emphasis: Floats) -> Self:
        nothing = np.zeros(0, np.float32)
        return cls(mean, spread, np.array(gamma, np.float32), nothing, nothing, nothing, emphasis)

    def fitted(self, features: Floats, is_smoke: Floats, penalty: float) -> Self:
        """With this one's scaling and kernel."""
        from sklearn.svm import SVC

        untrained = self.at(features)
        # One matrix product is many times faster than LIBSVM's own kernel on long vectors.
        fit = SVC(C=penalty, kernel="precomputed").fit(untrained.kernel(features), is_smoke)
        weights, intercept = (own.astype(np.float32) for own in (fit.dual_coef_[0], fit.intercept_))
        vectors = untrained.vectors[fit.support_]
        return replace(self, vectors=vectors, weights=weights, intercept=intercept)

    def score(self, features: Floats) -> Floats:
        return logistic(SCORE_SLOPE * self.decide(features))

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
        points = self.points(features)
        exponents = 2 * points @ self.vectors.T
        exponents -= np.einsum("ij,ij->i", points, points)[:, None]
        exponents -= self._squared_lengths
        exponents *= self.gamma
        return np.exp(exponents, out=exponents)

    def at(self, features: Floats) -> Self:
        """With these as its vectors."""
        return replace(self, vectors=self.points(features))

    def points(self, features: Floats) -> Floats:
        """As the kernel takes them."""
        deviations = np.asarray((features - self.mean) / self.spread, np.float32)
        return deviations.clip(-self.farthest_deviations, self.farthest_deviations) * self.emphasis

    @cached_property
    def _squared_lengths(self) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", self.vectors, self.vectors))
