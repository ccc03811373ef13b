"""The second look: MobileNetV3, tuned to find smoke and to describe a block as DINOv2 would."""

from collections.abc import Sequence

import keras
from keras import layers, ops

from detector.blocks import Image
from detector.second_look import EMBEDDING, SIZE
from detector.training import mobilenet
from detector.training.export import to_float16
from detector.training.fitting import Course, block_loss, fit
from detector.training.lessons import Lessons
from detector.training.stills import Still

PEAK_LEARNING_RATE = 6e-4
COMPONENTS_WEIGHT = 0.5


def train(stills: Sequence[Still], taught: Image, course: Course) -> bytes:
    """`taught` is from `teacher.lessons`."""
    lessons = Lessons(stills, taught, course.steps, course.seed)
    losses = block_loss(), lambda y, x: COMPONENTS_WEIGHT * keras.losses.mean_squared_error(y, x)
    network = fit(
        lambda: build(taught.shape[-1] - 1), lessons.at, losses, PEAK_LEARNING_RATE, course
    )

    def forward(picture: keras.KerasTensor) -> keras.KerasTensor:
        cells, components = network(picture, training=False)
        return ops.concatenate([ops.max_pool(cells, 2), components[..., :EMBEDDING]], axis=-1)

    return to_float16(forward, (SIZE[1], SIZE[0], 3))


def build(components: int) -> keras.Model:
    """Gives a logit for each cell of 16 pixels, and the components for each block of 32."""
    picture = keras.Input((None, None, 3))
    *_, fine, _, middle, coarse = mobilenet.stages(picture, mobilenet.pretrained_arrays())
    wide = ops.relu(_normalised(coarse, 384))
    x = _normalised(ops.max_pool(fine, 2), 96) + _normalised(middle, 96)
    x = ops.relu(x + layers.UpSampling2D()(_normalised(wide, 96)))
    x = ops.relu(_normalised(layers.SpatialDropout2D(0.1)(x), 48, size=3))
    outputs = layers.Conv2D(1, 1)(x), layers.Conv2D(components, 1)(wide)
    return keras.Model(picture, outputs, name="second_look")


def _normalised(x: keras.KerasTensor, width: int, size: int = 1) -> keras.KerasTensor:
    x = layers.Conv2D(width, size, padding="same", use_bias=False)(x)
    return layers.BatchNormalization(momentum=0.98)(x)
