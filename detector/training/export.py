"""Turns a trained network into a LiteRT model for one size of picture."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

from detector.blocks import Image

Forward = Callable[[tf.Tensor], tf.Tensor]


def to_int8(forward: Forward, calibration: Sequence[Image]) -> bytes:
    """The model takes int8 pixels (level - 128), in the calibration's shape, and gives floats."""

    def pictures() -> Iterator[list[Image]]:
        for picture in calibration:
            picture = picture[None].astype(np.float32)
            picture[0, 0, 0, :2] = 0, 255  # Pins the input's scale to exactly one level a step.
            yield [picture]

    converter = _converter(forward, calibration[0].shape)
    converter.representative_dataset = pictures
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = tf.int8
    return bytes(converter.convert())


def to_float16(forward: Forward, shape: tuple[int, ...]) -> bytes:
    """Only the weights are stored as float16. It takes and computes float32."""
    converter = _converter(forward, shape)
    converter.target_spec.supported_types = [tf.float16]
    return bytes(converter.convert())


def _converter(forward: Forward, shape: tuple[int, ...]) -> tf.lite.TFLiteConverter:
    graph = tf.function(forward, input_signature=[tf.TensorSpec((1, *shape))])
    frozen = convert_variables_to_constants_v2(graph.get_concrete_function())
    converter = tf.lite.TFLiteConverter.from_concrete_functions([frozen])
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    return converter
