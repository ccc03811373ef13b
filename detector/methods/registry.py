from pathlib import Path

from detector.errors import InputError
from detector.methods import DEFAULT, NAMES
from detector.methods.base import Method
from detector.methods.tuned import Tuned
from detector.weights import Weights


def load_method(name: str = DEFAULT, weights: Path | None = None) -> Method:
    """A method with an empty history. `weights` is a folder that training wrote."""
    if name not in NAMES:
        raise InputError(f"There is no detector {name!r}. Choose from: {', '.join(NAMES)}.")
    return Tuned(Weights.load(weights))
