"""What stage two is to the rest of the detector, whichever method it serves."""

import io
from collections import defaultdict
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
CORRECTIONS = "quieter", "keener"
"""What a site has learnt. The first can only lower a score, and the second only raise it."""


class Classifier(Protocol):
    persistence: ClassVar[int]
    """A block's score is its mean over this many verdicts."""

    def score(self, features: Floats) -> Floats:
        """0..1 for each row of (n, features). A half is the classifier's own boundary."""

    def to_bytes(self) -> bytes:
        """NumPy arrays in an .npz."""

    @classmethod
    def from_bytes(cls, data: bytes) -> Self: ...


@dataclass(frozen=True)
class Arrays:
    """Stores a classifier whose fields are arrays, and corrections of its own kind."""

    def to_bytes(self) -> bytes:
        parts = {"": self} | {f"{name}.": getattr(self, name) for name in CORRECTIONS}
        arrays = {
            prefix + own.name: getattr(part, own.name)
            for prefix, part in parts.items()
            for own in fields(self)
            if part and own.name not in CORRECTIONS
        }
        np.savez_compressed(buffer := io.BytesIO(), **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        parts: dict[str, dict[str, Any]] = defaultdict(dict)
        for key, array in np.load(io.BytesIO(data), allow_pickle=False).items():
            part, _, name = key.rpartition(".")
            parts[part][name] = array
        own = parts.pop("")
        own.update((part, cls(**arrays)) for part, arrays in parts.items())
        return cls(**own)


@lru_cache(4)
def unpacked(kind: type[Classifier], content: bytes) -> Classifier:
    """Once for all the cameras of a process."""
    return kind.from_bytes(content)


def logistic(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.maximum(logits, -80))))
