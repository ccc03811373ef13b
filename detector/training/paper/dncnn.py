"""The 14-layer DNCNN of Yin et al. (2017), which judges each 48x48 block by itself."""

from functools import partial

import keras
from keras import layers

from detector.methods.paper import PATCH_PX
from detector.training.dncnn import normalised_convolution
from detector.training.export import to_float16
from detector.training.fitting import Course, fit
from detector.training.paper.patches import Patches

CONVOLUTIONS = (32, 32, 64), (64, 64), (384, 384, 256)
"""Each group ends in a pooling layer."""
DENSE = 2048, 2048
DROPOUT = 0.5
PEAK_LEARNING_RATE = 3e-3


def train(patches: Patches, width: float, course: Course) -> bytes:
    """The model gives one value for a patch: the logit of smoke."""
    batch_at = partial(patches.batch, course.seed)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    network = fit(partial(build, width), batch_at, loss, PEAK_LEARNING_RATE, course)

    def smoke_logit(patch: keras.KerasTensor) -> keras.KerasTensor:
        logits = network(patch, training=False)
        return logits[:, :1] - logits[:, 1:]

    # With so few channels, int8 is slower.
    return to_float16(smoke_logit, (PATCH_PX, PATCH_PX, 3))


def build(width: float) -> keras.Model:
    """Takes RGB levels in 0..255. Class 0 is smoke. A width of 1 is the published network."""
    x = patch = keras.Input((PATCH_PX, PATCH_PX, 3))
    for group in CONVOLUTIONS:
        for channels in group:
            x = normalised_convolution(x, max(1, round(width * channels)))
        x = layers.MaxPooling2D()(x)
    x = layers.Flatten()(x)
    for units in DENSE:
        x = layers.Dropout(DROPOUT)(layers.Dense(max(1, round(width * units)), "relu")(x))
    return keras.Model(patch, layers.Dense(2)(x), name="block_dncnn")
