"""The block DNCNN: convolutions with batch normalisation, from a picture to 15x12 logits."""

from collections.abc import Iterator, Sequence

import keras
import numpy as np
import tensorflow as tf
from keras import layers
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

from detector.blocks import HEIGHT_PX, WIDTH_PX, Image


def build_network() -> keras.Model:
    """Takes RGB levels in 0..255. A block's logit draws on seven blocks in each direction."""
    picture = keras.Input((HEIGHT_PX, WIDTH_PX, 3))
    x = _normalised_convolution(picture, 24, size=4, stride=4, padding="valid")
    x = _normalised_convolution(x, 48, stride=2)
    x = _normalised_convolution(x, 48)
    x = _normalised_convolution(x, 96, stride=3)
    for dilation in (2, 3):
        wider = _normalised_convolution(_normalised_convolution(x, 96), 96, dilation=dilation)
        x = x + layers.Dropout(0.15, noise_shape=(None, 1, 1, 1))(wider)
    x = _normalised_convolution(layers.SpatialDropout2D(0.1)(x), 32, size=1)
    return keras.Model(picture, layers.Conv2D(1, 1)(x))


def _normalised_convolution(
    x: keras.KerasTensor,
    width: int,
    size: int = 3,
    stride: int = 1,
    dilation: int = 1,
    padding: str = "same",
) -> keras.KerasTensor:
    x = layers.Conv2D(width, size, stride, padding, dilation_rate=dilation, use_bias=False)(x)
    return layers.ReLU()(layers.BatchNormalization(momentum=0.97)(x))


def to_int8(network: keras.Model, calibration: Sequence[Image]) -> bytes:
    """The network as a LiteRT model that takes int8 pixels (level - 128) and gives float logits."""

    def pictures() -> Iterator[list[Image]]:
        for picture in calibration:
            picture = picture[None].astype(np.float32)
            picture[0, 0, 0] = 0, 0, 255  # Pins the input's scale to exactly one level a step.
            yield [picture]

    signature = [tf.TensorSpec((1, HEIGHT_PX, WIDTH_PX, 3))]
    graph = tf.function(lambda x: network(x, training=False), input_signature=signature)
    frozen = convert_variables_to_constants_v2(graph.get_concrete_function())
    converter = tf.lite.TFLiteConverter.from_concrete_functions([frozen])
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = pictures
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = tf.int8
    return bytes(converter.convert())
