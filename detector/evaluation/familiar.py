"""Knows a training clip again, under any name."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from detector.errors import InputError
from detector.evaluation.manifests import Row
from detector.sources.folders import pictures_in
from detector.weights import TRAINING_CLIPS, read

HASHED_BYTES = 1024**2


def listing(rows: Sequence[Row]) -> bytes:
    return "".join(f"{_digest(r.file)} {r.file.name}\n" for r in rows).encode(errors="replace")


def trained_on(rows: Sequence[Row], detector: str, weights: Path | None) -> list[Row]:
    """A copy that was cut or encoded anew is not recognised."""
    known: set[str] = set()
    with suppress(InputError):
        lines = read(TRAINING_CLIPS, detector, weights).decode().splitlines()
        known = {line.split()[0] for line in lines}
    return [row for row in rows if _digest(row.file) in known]


def _digest(path: Path) -> str | None:
    with (
        suppress(OSError, IndexError),
        (pictures_in(path)[0] if path.is_dir() else path).open("rb") as file,
    ):
        return hashlib.sha256(file.read(HASHED_BYTES)).hexdigest()[:16]
    return None
