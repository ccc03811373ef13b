"""The onset network: from a picture and its difference from an earlier one to 15x12 logits."""

from collections.abc import Sequence

import keras
import numpy as np
from keras import layers, ops

from detector.blocks import COLUMNS, Image
from detector.onset import CELL_PX, CHANNELS, SIZE
from detector.training.dncnn import normalised_convolution
from detector.training.export import to_int8
from detector.training.fitting import Course, block_loss, fit
from detector.training.pairs import Pairs
from detector.training.stills import Still

PEAK_LEARNING_RATE = 4e-3
CALIBRATION_BATCHES = 16


def train(stills: Sequence[Still], course: Course) -> bytes:
    pairs = Pairs(stills, course.seed)
    network = fit(_build, pairs.at, block_loss(), PEAK_LEARNING_RATE, course, weight_decay=0.02)
    calibration = [_mosaic(pairs.at(step)[0]) for step in range(CALIBRATION_BATCHES)]
    cells = SIZE[0] // CELL_PX // COLUMNS
    return to_int8(lambda pair: ops.max_pool(network(pair, training=False), cells), calibration)


def _build() -> keras.Model:
    """Takes pairs of any size, and gives a logit for each cell."""
    pair = keras.Input((None, None, CHANNELS))
    x = normalised_convolution(pair, 24, size=4, stride=4, padding="valid")
    x = normalised_convolution(x, 32, stride=2)
    x = normalised_convolution(x, 48, stride=2)
    for dilation in (1, 2, 3):
        x = x + normalised_convolution(x, 48, dilation=dilation)
    x = normalised_convolution(x, 32, size=1)
    return keras.Model(pair, layers.Conv2D(1, 1)(x), name="onset")


def _mosaic(crops: Image) -> Image:
    width, height = SIZE
    across, down = -(-width // crops.shape[2]), -(-height // crops.shape[1])
    rows = [np.hstack(list(crops[row * across :][:across])) for row in range(down)]
    return np.vstack(rows)[:height, :width]
