from dataclasses import dataclass

import cv2
import numpy as np

from detector.blocks import Image

FAINT = 0.25
SOFT = 0.45
FEATURELESS = 0.008


@dataclass(frozen=True)
class View:
    """What a camera sees, measured so that a change of light changes little."""

    grey: Image
    edges: Image
    """Where the edges are, as a vector of unit length."""
    shapes: float
    """The contrast of large shapes, as a share of the brightness."""
    detail: float

    @classmethod
    def of(cls, grey: Image) -> "View":
        levels = grey.astype(np.float32) / (float(grey.mean()) + 8)
        smooth = cv2.GaussianBlur(levels, (0, 0), 1.2)
        half = cv2.pyrDown(smooth)
        slope = np.sqrt(cv2.magnitude(cv2.Sobel(half, -1, 1, 0), cv2.Sobel(half, -1, 0, 1)))
        edges = (slope - cv2.blur(slope, (15, 15))).ravel()
        shapes = float(np.abs(half - cv2.blur(half, (11, 11))).mean())
        detail = float(np.abs(levels - smooth).mean())
        return cls(grey, edges / (np.linalg.norm(edges) + 1e-9), shapes, detail)

    def likeness(self, usual: "View") -> float:
        """1 for the same view, near 0 for another. Sky or fog alone cannot be told apart."""
        return 1.0 if usual.shapes < FEATURELESS else float(self.edges @ usual.edges)

    def is_covered(self, usual: "View") -> bool:
        return self.shapes < FAINT * usual.shapes and self.detail < SOFT * usual.detail

    def is_blurred(self, usual: "View") -> bool:
        return self.detail * usual.shapes < SOFT * usual.detail * self.shapes
