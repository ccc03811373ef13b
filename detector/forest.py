"""A random forest, held as plain arrays."""

import io
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from detector.classifier import Floats

Nodes = NDArray[np.int32]


@dataclass(frozen=True)
class Forest:
    """All but `roots` have a row for each node of all trees. A leaf is its own two children."""

    persistence: ClassVar[int] = 1

    roots: Nodes
    children: Nodes
    feature: Nodes
    threshold: Floats
    """Above it, the second child is taken."""
    smoke_share: Floats
    weight: Floats
    """Of the examples that reached the node."""

    @classmethod
    def of(cls, fitted: Any) -> Self:
        """From scikit-learn's RandomForestClassifier, fitted to False and True."""
        trees = [estimator.tree_ for estimator in fitted.estimators_]
        roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
        columns = zip(*map(_nodes_of, trees, roots), strict=True)
        return cls(roots.astype(np.int32), *map(np.concatenate, columns))

    def score(self, features: Floats) -> Floats:
        return np.asarray(self.smoke_share[self.leaves(features)].mean(axis=1))

    def leaves(self, features: Floats) -> Nodes:
        """(n, trees)."""
        rows, nodes = np.arange(len(features))[:, None], np.tile(self.roots, (len(features), 1))
        features = features.astype(np.float32)
        while True:
            is_above = features[rows, self.feature[nodes]] > self.threshold[nodes]
            if np.array_equal(deeper := self.children[nodes, is_above.view(np.uint8)], nodes):
                return nodes
            nodes = deeper

    def taught(self, smoke: Floats, clear: Floats, weight: float) -> Self:
        """With more examples in its leaves. Whatever reaches other leaves is judged as before."""
        more_smoke, more_clear = (
            weight * np.bincount(self.leaves(kind).ravel(), minlength=len(self.weight))
            for kind in (smoke, clear)
        )
        total = self.weight + more_smoke + more_clear
        share = (self.smoke_share * self.weight.astype(float) + more_smoke) / total
        return replace(self, smoke_share=share.astype(np.float32), weight=total.astype(np.float32))

    def to_bytes(self) -> bytes:
        np.savez_compressed(buffer := io.BytesIO(), **vars(self))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**np.load(io.BytesIO(data), allow_pickle=False))


def _nodes_of(tree: Any, root: int) -> tuple[Any, ...]:
    children = np.column_stack([tree.children_left, tree.children_right])
    children = np.where(children < 0, np.arange(tree.node_count)[:, None], children) + root
    return (
        children.astype(np.int32),
        tree.feature.clip(0).astype(np.int32),
        tree.threshold.astype(np.float32),
        tree.value[:, 0, 1].astype(np.float32),
        tree.weighted_n_node_samples.astype(np.float32),
    )
