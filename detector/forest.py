"""A random forest, held as plain arrays."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from detector.classifier import Arrays, Floats

Nodes = NDArray[np.int32]


@dataclass(frozen=True)
class Forest(Arrays):
    """Each array but `roots` has a row for each node. A leaf is its own two children."""

    persistence: ClassVar[int] = 1

    roots: Nodes
    children: Nodes
    feature: Nodes
    threshold: Floats
    """Above it, the second child is taken."""
    smoke_share: Floats
    quieter: "Forest | None" = None
    keener: "Forest | None" = None

    @classmethod
    def of(cls, fitted: Any) -> Self:
        """From scikit-learn's RandomForestClassifier, fitted to False and True."""
        trees = [estimator.tree_ for estimator in fitted.estimators_]
        roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
        columns = zip(*map(_nodes_of, trees, roots), strict=True)
        children, feature, threshold, smoke_share = map(np.concatenate, columns)
        return cls(roots.astype(np.int32), children, feature, threshold, smoke_share)

    def score(self, features: Floats) -> Floats:
        scores = np.asarray(self.smoke_share[self.leaves(features)].mean(axis=1))
        if self.quieter:
            scores *= 1 - self.quieter.score(features).clip(0, 1)
        if self.keener:
            scores += (1 - scores) * self.keener.score(features).clip(0, 1)
        return scores

    def leaves(self, features: Floats) -> Nodes:
        """(n, trees)."""
        rows, nodes = np.arange(len(features))[:, None], np.tile(self.roots, (len(features), 1))
        features = features.astype(np.float32)
        while True:
            is_above = features[rows, self.feature[nodes]] > self.threshold[nodes]
            if np.array_equal(deeper := self.children[nodes, is_above.view(np.uint8)], nodes):
                return nodes
            nodes = deeper


def _nodes_of(tree: Any, root: int) -> tuple[Any, ...]:
    children = np.column_stack([tree.children_left, tree.children_right])
    children = np.where(children < 0, np.arange(tree.node_count)[:, None], children) + root
    return (
        children.astype(np.int32),
        tree.feature.clip(0).astype(np.int32),
        tree.threshold.astype(np.float32),
        tree.value[:, 0, 1].astype(np.float32),
    )
