"""The shipped weights, and the two files that any trained pair of stages is kept in."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from detector.errors import InputError

SHIPPED = Path(__file__).parent
NETWORK_FILE, SVM_FILE = "dncnn.tflite", "svm.npz"


@dataclass(frozen=True)
class Weights:
    network: bytes
    svm: bytes

    @property
    def version(self) -> str:
        return hashlib.sha256(self.network + self.svm).hexdigest()[:12]

    @classmethod
    def load(cls, folder: Path | None = None) -> "Weights":
        try:
            return cls(*(((folder or SHIPPED) / n).read_bytes() for n in (NETWORK_FILE, SVM_FILE)))
        except OSError as error:
            raise InputError(f"Weights: {error.filename}: {error.strerror}.") from error

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / NETWORK_FILE).write_bytes(self.network)
        (folder / SVM_FILE).write_bytes(self.svm)
