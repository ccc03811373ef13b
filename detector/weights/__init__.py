"""The shipped weights, and the files that any trained model is kept in."""

import hashlib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from detector.errors import InputError
from detector.methods import DEFAULT, NAMES, PAPER, TUNED, VIBE

SHIPPED = Path(__file__).parent
STAGE_ONE = {
    TUNED: ("dncnn.tflite", "onset.tflite", "second-look.tflite"),
    PAPER: ("block-dncnn.tflite",),
    VIBE: ("colours.json", "radius.json"),
}
CLASSIFIER = {TUNED: "svm.npz", PAPER: "svm.npz", VIBE: "forest.npz"}
EXAMPLES, REFERENCES = "examples.npz", "references.zip"
"""What a site's retraining starts from, and the smoke that it must not lose."""
TRAINING_CLIPS = "training-clips.txt"


@dataclass(frozen=True)
class StageOne:
    detector: str
    files: dict[str, bytes]

    @classmethod
    def load(cls, detector: str = DEFAULT, folder: Path | None = None) -> "StageOne":
        """The shipped files stand in for those that the folder lacks."""
        if detector not in NAMES:
            raise InputError(f"There is no detector {detector!r}. Choose from: {', '.join(NAMES)}.")

        def own(name: str) -> Path | None:
            return folder if folder and path_of(name, detector, folder).exists() else None

        return cls(detector, {n: read(n, detector, own(n)) for n in STAGE_ONE[detector]})


@dataclass(frozen=True)
class Weights:
    stage_one: StageOne
    classifier: bytes

    @property
    def version(self) -> str:
        return _digest(*self.stage_one.files.values(), self.classifier)

    @classmethod
    def load(cls, detector: str = DEFAULT, folder: Path | None = None) -> "Weights":
        return cls(StageOne.load(detector, folder), read(CLASSIFIER[detector], detector, folder))

    def save(self, folder: Path) -> None:
        detector = self.stage_one.detector
        write(self.stage_one.files | {CLASSIFIER[detector]: self.classifier}, detector, folder)


def path_of(name: str, detector: str, folder: Path) -> Path:
    """One folder can hold all detectors: the default's files, and a subfolder for each other."""
    return folder / name if detector == DEFAULT else folder / detector / name


def read(name: str, detector: str = DEFAULT, folder: Path | None = None) -> bytes:
    try:
        return path_of(name, detector, folder).read_bytes() if folder else _shipped(name, detector)
    except OSError as error:
        raise InputError(f"Weights: {error.filename}: {error.strerror}.") from error


def write(files: dict[str, bytes], detector: str, folder: Path) -> None:
    for name, content in files.items():
        (path := path_of(name, detector, folder)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


@lru_cache(8)
def _digest(*parts: bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:12]


@cache
def _shipped(name: str, detector: str) -> bytes:
    return path_of(name, detector, SHIPPED).read_bytes()


@cache
def shipped_version(detector: str) -> str:
    return Weights.load(detector).version
