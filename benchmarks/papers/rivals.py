"""The first paper's classical rivals, block by block, at five looks a second of 360x288."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from detector.blocks import BLOCK_PX, COLUMNS, HEIGHT_PX, ROWS, WIDTH_PX, Grid, Image, block_means
from detector.classifier import Floats
from detector.evaluation.manifests import Row
from detector.methods.base import Proposal, Proposer
from detector.methods.vibe.texture import LBP_BINS, lbp_bins
from detector.sampling import LOOKS_PER_S, looks_in
from detector.sources.frames import Frame
from detector.svm import Svm
from detector.traces import Suspects
from detector.training.examples import Examples
from detector.training.published import with_hard_negatives
from detector.training.takes import frames_of

BINS = 8
LEAST_CHANGE, LEAST_SPEED_PX = 1, 0.2
EXAMPLES_A_KIND = 600

_BLOCKS = np.arange(ROWS * COLUMNS).reshape(ROWS, COLUMNS).repeat(BLOCK_PX, 0).repeat(BLOCK_PX, 1)
_FLOW = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)

Describe = Callable[[Image, Image, Image], tuple[Grid, Floats]]
"""From a picture, its grey and the grey before, to the suspect blocks and all blocks' features."""


def hsi_colour(picture: Image, grey: Image, earlier: Image) -> tuple[Grid, Floats]:
    """Krstinić et al.: histograms of hue, of saturation doubled and cut at 1, and of intensity."""
    red, green, blue = cv2.split(picture.astype(np.float32) / 256)
    intensity = (red + green + blue) / 3
    saturation = 1 - cv2.min(cv2.min(red, green), blue) / (intensity + 1e-6)
    hue = cv2.phase(2 * red - green - blue, 3**0.5 * (green - blue)) / (2 * np.pi)
    channels = (np.minimum(BINS * own, BINS - 1) for own in (hue, 2 * saturation, intensity))
    return np.ones((ROWS, COLUMNS), bool), np.hstack([_histograms(own, BINS) for own in channels])


def lbp(picture: Image, grey: Image, earlier: Image) -> tuple[Grid, Floats]:
    """Russo et al.: local binary patterns, where something moves."""
    is_moving = block_means(cv2.absdiff(grey, earlier)) > LEAST_CHANGE
    return is_moving, _histograms(lbp_bins(np.pad(grey, 1, "edge")), LBP_BINS)


def flow_entropy(picture: Image, grey: Image, earlier: Image) -> tuple[Grid, Floats]:
    """Kopilovic et al.: how evenly the optical flow spreads over all directions, 0..1."""
    across, down = cv2.split(_FLOW.calc(earlier, grey, np.empty(0)))
    speed, angle = cv2.cartToPolar(across, down)
    shares = _histograms(np.minimum(BINS * angle / (2 * np.pi), BINS - 1), BINS)
    entropy = -(shares * np.log(shares + 1e-9)).sum(axis=1, keepdims=True) / np.log(BINS)
    return block_means(speed) > LEAST_SPEED_PX, entropy


RIVALS: dict[str, Describe] = {
    "HS'I colour": hsi_colour,
    "LBP with an SVM": lbp,
    "Optical-flow entropy": flow_entropy,
}


class Rival(Proposer):
    looks_per_s, history_looks = LOOKS_PER_S, 2

    def __init__(self, describe: Describe) -> None:
        self._describe = describe
        self.restart()

    def restart(self) -> None:
        self._grey: Image | None = None

    def look(self, frame: Frame) -> Proposal | None:
        picture = frame.picture(WIDTH_PX, HEIGHT_PX)
        earlier, self._grey = self._grey, cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        if earlier is None:
            return None
        blocks, features = self._describe(picture, self._grey, earlier)
        # The blocks that change most are the likeliest smoke in a clip's region.
        change = block_means(cv2.absdiff(self._grey, earlier))
        own = features[blocks.ravel()].astype(np.float16)
        return Proposal(Suspects(round(frame.time_s, 3), blocks, own), change, np.empty(0))


class BlockSvm(Svm):
    persistence = 1


def classifier_for(pool: Examples) -> Svm:
    """Entropy is a single value, of which the SVM only learns the scale."""
    features = pool.features.astype(np.float32)
    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-3
    svm = BlockSvm.untrained(mean, spread, 0.5 / len(mean), np.ones(1, np.float32))
    return with_hard_negatives(
        lambda own: svm.fitted(own.features, own.is_smoke, 1), pool, EXAMPLES_A_KIND
    )


def proposals(row: Row) -> Iterator[dict[str, list[Proposal]] | None]:
    rivals = {name: Rival(describe) for name, describe in RIVALS.items()}
    found: dict[str, list[Proposal]] = {name: [] for name in rivals}
    for frame in looks_in(frames_of(row)):
        for name, rival in rivals.items():
            found[name] += filter(None, [rival.look(frame)])
        yield None
    yield found


def _histograms(bins: Image, count: int) -> Floats:
    keys = _BLOCKS * count + bins.astype(int)
    return (
        np.bincount(keys.ravel(), minlength=_BLOCKS.max() * count + count).reshape(-1, count)
        / BLOCK_PX**2
    )
