"""What DINOv2 makes of each still. It is too slow to ship, so the second look learns from it."""

from collections import Counter
from collections.abc import Callable, Sequence

import cv2
import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression

from detector.blocks import Image
from detector.progress import Track
from detector.training.stills import Still

TEACHER = "facebook/dinov2-small"
PATCH_PX, COLUMNS, ROWS = 14, 20, 15
COMPONENTS = 64
PATCHES_A_STILL = 12
BATCH_SIZE = 8
MOST_STILLS = 2400
"""The teacher is slow, so it sees only so many, from as many scenes as there are."""

Describe = Callable[[Image], Image]
"""From (n, height, width, 3) pictures to (n, ROWS * COLUMNS, features)."""


def dinov2() -> Describe:
    import torch
    from torch.ao import quantization
    from transformers import AutoModel

    to_int8 = {torch.nn.Linear: quantization.per_channel_dynamic_qconfig}
    model = quantization.quantize_dynamic(AutoModel.from_pretrained(TEACHER).eval(), to_int8)
    mean, spread = torch.tensor([123.675, 116.28, 103.53]), torch.tensor([58.395, 57.12, 57.375])

    def describe(pictures: Image) -> Image:
        pixels = ((torch.from_numpy(pictures) - mean) / spread).permute(0, 3, 1, 2)
        with torch.inference_mode():
            return np.asarray(model(pixels).last_hidden_state[:, 1:].half())

    return describe


def lessons(stills: Sequence[Still], describe: Describe, track: Track) -> Image:
    """(stills, ROWS, COLUMNS, 1 + COMPONENTS): a linear probe's logit, then main components.

    All are zero for a still that the teacher has not seen.
    """
    chosen = _most_varied(stills)
    taught = np.zeros((len(stills), ROWS, COLUMNS, 1 + COMPONENTS), np.float16)
    taught[chosen] = _lessons([stills[index] for index in chosen], describe, track)
    return taught


def _most_varied(stills: Sequence[Still]) -> list[int]:
    counts: Counter[str] = Counter()
    ranks = {}
    for index in np.random.default_rng(0).permutation(len(stills)).tolist():
        ranks[index] = counts[stills[index].scene]
        counts[stills[index].scene] += 1
    return sorted(ranks, key=ranks.__getitem__)[:MOST_STILLS]


def _lessons(stills: Sequence[Still], describe: Describe, track: Track) -> Image:
    size = COLUMNS * PATCH_PX, ROWS * PATCH_PX
    patches = []
    for start in track(range(0, len(stills), BATCH_SIZE), "Asking the teacher"):
        batch = stills[start : start + BATCH_SIZE]
        pictures = [cv2.resize(s.picture, size, interpolation=cv2.INTER_AREA) for s in batch]
        patches += list(describe(np.stack(pictures)))
    features, is_smoke = _labelled_patches(stills, patches)
    probe = LogisticRegression(C=0.003, class_weight="balanced", max_iter=300)
    probe.fit(features, is_smoke)
    components = PCA(COMPONENTS, random_state=0).fit(features)
    # Half whitened: the small components count too, but less.
    scale = components.explained_variance_**0.25
    scale *= np.sqrt(np.mean(components.explained_variance_ / scale**2))

    def lesson(own: Image) -> Image:
        both = np.column_stack([probe.decision_function(own), components.transform(own) / scale])
        return both.reshape(ROWS, COLUMNS, -1).astype(np.float16)

    return np.stack([lesson(own.astype(np.float32)) for own in patches])


def _labelled_patches(stills: Sequence[Still], patches: Sequence[Image]) -> tuple[Image, Image]:
    rng = np.random.default_rng(0)
    features, is_smoke = [], []
    for still, own in zip(stills, patches, strict=True):
        cover = cv2.resize(still.mask, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA).ravel()
        for smoky, sure in (True, cover > 150), (False, (cover == 0) & still.rest_is_clear):
            chosen = rng.permutation(np.flatnonzero(sure))[:PATCHES_A_STILL]
            features.append(own[chosen])
            is_smoke += [smoky] * len(chosen)
    return np.concatenate(features).astype(np.float32), np.array(is_smoke)
