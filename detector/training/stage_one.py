"""Trains any of the networks, with its checkpoints in a folder of their own."""

import hashlib
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from detector.blocks import Image
from detector.errors import InputError
from detector.progress import Track
from detector.training import STEPS, dncnn, onset, paper, second_look, teacher
from detector.training.fitting import Course
from detector.training.paper import dncnn as block_dncnn
from detector.training.paper.patches import Patches
from detector.training.stills import Still


def train_network(
    name: str, stills: Sequence[Still], steps: int | None, seed: int, out: Path, track: Track
) -> bytes:
    steps, data = steps or STEPS[name], _digest(stills)
    # Only the very same job may resume from a checkpoint.
    course = Course(steps, seed, out / f"checkpoints-{name}-{data}-{steps}-{seed}", track)
    if name == "second-look":
        return second_look.train(stills, _taught(stills, out / f"taught-{data}.npy", track), course)
    return {"dncnn": dncnn, "onset": onset}[name].train(stills, course)


def train_block_dncnn(
    patches: Patches, width: float, steps: int | None, seed: int, out: Path, track: Track
) -> bytes:
    if not all(map(len, patches)):
        raise InputError("The stills give no block of smoke, or no clear one.")
    steps, data = steps or paper.STEPS, "".join(f"{zlib.crc32(kind.data):x}" for kind in patches)
    checkpoints = out / f"checkpoints-block-dncnn-{width:.3f}-{data}-{steps}-{seed}"
    return block_dncnn.train(patches, width, Course(steps, seed, checkpoints, track))


def _digest(stills: Sequence[Still]) -> str:
    digest = hashlib.sha256()
    for still in stills:
        for part in still.picture, still.mask, f"{still.scene} {still.rest_is_clear}".encode():
            digest.update(bytes(part))
    return digest.hexdigest()[:12]


def _taught(stills: Sequence[Still], kept: Path, track: Track) -> Image:
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        np.save(
            draft := kept.with_name("draft.npy"), teacher.lessons(stills, teacher.dinov2(), track)
        )
        draft.rename(kept)
    return np.asarray(np.load(kept))
