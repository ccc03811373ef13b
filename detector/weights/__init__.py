"""The shipped weights, and the files that any trained model is kept in."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from detector.errors import InputError

SHIPPED = Path(__file__).parent
NETWORKS = "dncnn.tflite", "onset.tflite", "second-look.tflite"
SVM = "svm.npz"
EXAMPLES, REFERENCES = "examples.npz", "references.zip"
"""What a site's retraining starts from, and the smoke that it must not lose."""
TRAINING_CLIPS = "training-clips.txt"


class Networks(NamedTuple):
    dncnn: bytes
    onset: bytes
    second_look: bytes

    @classmethod
    def load(cls, folder: Path | None = None) -> "Networks":
        """The shipped ones stand in for those that the folder lacks."""
        return cls(
            *(read(n, folder if folder and (folder / n).exists() else None) for n in NETWORKS)
        )


@dataclass(frozen=True)
class Weights:
    networks: Networks
    svm: bytes

    @property
    def version(self) -> str:
        digest = hashlib.sha256()
        for part in (*self.networks, self.svm):
            digest.update(part)
        return digest.hexdigest()[:12]

    @classmethod
    def load(cls, folder: Path | None = None) -> "Weights":
        return cls(Networks.load(folder), read(SVM, folder))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in zip((*NETWORKS, SVM), (*self.networks, self.svm), strict=True):
            (folder / name).write_bytes(content)


def read(name: str, folder: Path | None = None) -> bytes:
    try:
        return (folder / name).read_bytes() if folder else _shipped(name)
    except OSError as error:
        raise InputError(f"Weights: {error.filename}: {error.strerror}.") from error


@cache
def _shipped(name: str) -> bytes:
    return (SHIPPED / name).read_bytes()


@cache
def shipped_version() -> str:
    return Weights.load().version
