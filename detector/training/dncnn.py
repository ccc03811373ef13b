"""The block DNCNN: convolutions with batch normalisation, from a picture to 15x12 logits."""

from collections.abc import Sequence

import keras
import numpy as np
from keras import layers

from detector.blocks import HEIGHT_PX, WIDTH_PX
from detector.training.batches import Batches
from detector.training.export import to_int8
from detector.training.fitting import Course, block_loss, fit
from detector.training.stills import Still

PEAK_LEARNING_RATE = 3e-3
CALIBRATION_BATCHES = 8


def train(stills: Sequence[Still], course: Course) -> bytes:
    batches = Batches(stills, course.seed)
    network = fit(_build, batches.at, block_loss(), PEAK_LEARNING_RATE, course)
    calibration = np.concatenate([batches.at(step)[0] for step in range(CALIBRATION_BATCHES)])
    return to_int8(lambda picture: network(picture, training=False), list(calibration))


def _build() -> keras.Model:
    """Takes RGB levels in 0..255. A block's logit draws on seven blocks in each direction."""
    picture = keras.Input((HEIGHT_PX, WIDTH_PX, 3))
    x = normalised_convolution(picture, 24, size=4, stride=4, padding="valid")
    x = normalised_convolution(x, 48, stride=2)
    x = normalised_convolution(x, 48)
    x = normalised_convolution(x, 96, stride=3)
    for dilation in (2, 3):
        wider = normalised_convolution(normalised_convolution(x, 96), 96, dilation=dilation)
        x = x + layers.Dropout(0.15, noise_shape=(None, 1, 1, 1))(wider)
    x = normalised_convolution(layers.SpatialDropout2D(0.1)(x), 32, size=1)
    return keras.Model(picture, layers.Conv2D(1, 1)(x), name="dncnn")


def normalised_convolution(
    x: keras.KerasTensor,
    width: int,
    size: int = 3,
    stride: int = 1,
    dilation: int = 1,
    padding: str = "same",
) -> keras.KerasTensor:
    x = layers.Conv2D(width, size, stride, padding, dilation_rate=dilation, use_bias=False)(x)
    return layers.ReLU()(layers.BatchNormalization(momentum=0.97)(x))
