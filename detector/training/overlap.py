"""Finds stills that show the same view as a clip: public sets borrow from each other."""

from collections.abc import Sequence

import cv2
import numpy as np

from detector.blocks import Image
from detector.evaluation.manifests import Row
from detector.progress import Track
from detector.sources.video import Video
from detector.training.stills import load_still

THUMBNAIL = 48, 36
SAME_VIEW = 0.75
"""A correlation of fine detail. Unrelated views in the training data stay below 0.7."""


def without_clip_scenes(stills: Sequence[Row], clips: Sequence[Row], track: Track) -> list[Row]:
    """The stills, less every scene that a clip also shows, by name or by its picture."""
    in_clips = {clip.group for clip in clips}
    details = np.stack(
        [_detail(load_still(row).picture) for row in track(stills, "Comparing stills")]
    )
    for clip in track([clip for clip in clips if clip.file.is_file()], "Comparing clips"):
        with clip.file.open("rb") as file:
            keyframes = (frame for frame in Video(file).frames() if frame.seek_point)
            views = np.stack([_detail(frame.picture(160, 120)) for frame in keyframes])
        matches = np.flatnonzero((views @ details.T).max(axis=0) > SAME_VIEW)
        in_clips.update(stills[index].group for index in matches.tolist())
    return [row for row in stills if row.group not in in_clips]


def _detail(picture: Image) -> Image:
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    small = cv2.resize(grey, THUMBNAIL, interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = (small - cv2.GaussianBlur(small, (0, 0), 3)).ravel()
    return detail / (np.linalg.norm(detail) + 1e-6)
