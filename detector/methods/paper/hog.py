"""Steps 10 and 11: a histogram of oriented gradients for each block, and the SVM that reads it."""

import math
from collections.abc import Iterable
from typing import ClassVar

import cv2
import numpy as np

from detector.blocks import Image
from detector.classifier import Floats
from detector.methods.paper import PATCH_PX
from detector.svm import Svm

HOG_VALUES = 4356
_HOG = cv2.HOGDescriptor((PATCH_PX, PATCH_PX), (8, 8), (4, 4), (4, 4), 9)


def hog_of(patches: Iterable[Image]) -> Floats:
    """(n, HOG_VALUES) in 255ths, as uint8: a quarter of the bytes in every stored trace."""
    rows = [cv2.convertScaleAbs(np.asarray(_HOG.compute(patch)), alpha=255) for patch in patches]
    return np.array(rows, np.uint8).reshape(-1, HOG_VALUES)


class HogSvm(Svm):
    """A plain RBF SVM. One block of one frame is enough for an alarm."""

    persistence: ClassVar[int] = 1
    farthest_deviations: ClassVar[float] = math.inf

    def support(self) -> Floats:
        """Its support vectors, as `hog_of` gave them."""
        return (self.vectors * self.spread).round().astype(np.uint8)
