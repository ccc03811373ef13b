"""The 15x12 grid of blocks that every method scores."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from detector.results import COLUMNS, ROWS, Box

BLOCK_PX = 24
WIDTH_PX, HEIGHT_PX = COLUMNS * BLOCK_PX, ROWS * BLOCK_PX

Image = NDArray[Any]
"""Pixels, (height, width) or (height, width, 3) in RGB order."""
Grid = NDArray[Any]
"""One value for each block, (ROWS, COLUMNS)."""


def block_means(image: Image) -> Grid:
    """The mean of each block of an image of any size, as float32."""
    return cv2.resize(np.asarray(image, np.float32), (COLUMNS, ROWS), interpolation=cv2.INTER_AREA)


def with_neighbours(blocks: Grid, reach: int = 1) -> Grid:
    """The true blocks and all within `reach` blocks of them."""
    return cv2.dilate(blocks.astype(np.uint8), np.ones((2 * reach + 1,) * 2, np.uint8)) > 0


def box_around(blocks: Grid) -> Box:
    """The smallest box that holds every true block."""
    x, y, width, height = cv2.boundingRect(blocks.astype(np.uint8))
    corners = x / COLUMNS, y / ROWS, (x + width) / COLUMNS, (y + height) / ROWS
    return Box(*(round(corner, 4) for corner in corners))


def blocks_in(box: Box) -> Grid:
    """The blocks whose centres lie in the box."""
    x, y = np.meshgrid((np.arange(COLUMNS) + 0.5) / COLUMNS, (np.arange(ROWS) + 0.5) / ROWS)
    return np.asarray((box.x0 <= x) & (x <= box.x1) & (box.y0 <= y) & (y <= box.y1))


def widened_by_a_block(box: Box) -> Box:
    return Box(box.x0 - 1 / COLUMNS, box.y0 - 1 / ROWS, box.x1 + 1 / COLUMNS, box.y1 + 1 / ROWS)
