"""Finds stills that show the same view as a clip, or as each other."""

from collections.abc import Sequence

import cv2
import numpy as np

from detector.blocks import Image
from detector.evaluation.manifests import Row
from detector.progress import Track
from detector.sources.paths import open_path
from detector.training.stills import Still

THUMBNAIL = 48, 36
SAME_VIEW = 0.75
"""A correlation of fine detail. Unrelated views in the training data stay below 0.7."""
SAME_PICTURE = 0.9995


def without_clip_scenes(stills: Sequence[Still], clips: Sequence[Row], track: Track) -> list[Still]:
    """The stills, less every scene that a clip also shows: public sets borrow from each other."""
    in_clips = {clip.group for clip in clips}
    details = np.stack([_detail(still.picture) for still in stills])
    for clip in track(clips, "Comparing clips"):
        with open_path(clip.file, clip.interval_s) as source:
            keyframes = (frame for frame in source.frames() if frame.seek_point or clip.interval_s)
            views = np.stack([_detail(frame.picture(160, 120)) for frame in keyframes])
        matches = np.flatnonzero((views @ details.T).max(axis=0) > SAME_VIEW)
        in_clips.update(stills[index].scene for index in matches.tolist())
    return [still for still in stills if still.scene not in in_clips]


def other_times(stills: Sequence[Still]) -> list[list[int]]:
    """For each still, those that a fixed camera took of the same view at another time."""
    details = np.stack([_detail(still.picture) for still in stills])
    alike = []
    rows = (
        row for part in np.array_split(details, len(stills) // 256 + 1) for row in part @ details.T
    )
    for still, likeness in zip(stills, rows, strict=True):
        matches = np.flatnonzero((likeness > SAME_VIEW) & (likeness < SAME_PICTURE)).tolist()
        alike.append([i for i in matches if stills[i].picture.shape == still.picture.shape])
    return alike


def _detail(picture: Image) -> Image:
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    small = cv2.resize(grey, THUMBNAIL, interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = (small - cv2.GaussianBlur(small, (0, 0), 3)).ravel()
    return detail / (np.linalg.norm(detail) + 1e-6)
