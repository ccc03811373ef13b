"""MobileNetV3-Large in Keras, with the ImageNet weights that timm publishes."""

from collections.abc import Mapping

import keras
import numpy as np
from keras import layers, ops

from detector.blocks import Image

PRETRAINED = "timm/mobilenetv3_large_100.ra_in1k"
MEAN, SPREAD = np.array([123.675, 116.28, 103.53]), np.array([58.395, 57.12, 57.375])
STAGES = (1, 1), (2, 2), (3, 2), (4, 2), (2, 1), (3, 2)
"""Each stage's number of blocks, and the stride of its first."""
FIRST_HARD_SWISH_STAGE = 3
FIRST_TRAINED_STAGE = 3
"""Edges and textures need no tuning, and their gradients would take most of the time."""

Arrays = Mapping[str, Image]


def pretrained_arrays() -> Arrays:
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    return load_file(hf_hub_download(PRETRAINED, "model.safetensors"))


def stages(picture: keras.KerasTensor, arrays: Arrays) -> list[keras.KerasTensor]:
    """Each stage's output for RGB levels in 0..255. The last four have strides 8, 16, 16, 32."""
    x = layers.Rescaling(list(1 / SPREAD), list(-MEAN / SPREAD))(picture)
    x = ops.hard_silu(_Pretrained(arrays, "conv_stem", "bn1", stride=2, trainable=False)(x))
    outputs = []
    for stage, (blocks, stride) in enumerate(STAGES):
        for block in range(blocks):
            prefix = f"blocks.{stage}.{block}."
            own = {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}
            x = _block(x, own, stage, 1 if block else stride)
        outputs.append(x)
    return outputs


def _block(x: keras.KerasTensor, arrays: Arrays, stage: int, stride: int) -> keras.KerasTensor:
    def layer(name: str, norm: str | None, stride: int = 1) -> layers.Layer:
        return _Pretrained(arrays, name, norm, stride, trainable=stage >= FIRST_TRAINED_STAGE)

    activation = ops.hard_silu if stage >= FIRST_HARD_SWISH_STAGE else ops.relu
    if stage == 0:
        return x + layer("conv_pw", "bn2")(activation(layer("conv_dw", "bn1")(x)))
    y = activation(layer("conv_dw", "bn2", stride)(activation(layer("conv_pw", "bn1")(x))))
    if "se.conv_reduce.weight" in arrays:
        squeezed = ops.relu(layer("se.conv_reduce", None)(ops.mean(y, (1, 2), keepdims=True)))
        y = y * ops.hard_sigmoid(layer("se.conv_expand", None)(squeezed))
    y = layer("conv_pwl", "bn3")(y)
    return x + y if stride == 1 and x.shape[-1] == y.shape[-1] else y


class _Pretrained(layers.Layer):
    """A convolution and its frozen batch normalisation, applied to the kernel where it is cheap."""

    def __init__(
        self, arrays: Arrays, name: str, norm: str | None, stride: int, trainable: bool
    ) -> None:
        super().__init__(trainable=trainable)
        kernel, self.stride, self.is_depthwise = arrays[f"{name}.weight"], stride, "dw" in name
        self.scale: Image = np.ones(len(kernel), np.float32)
        bias = arrays.get(f"{name}.bias")
        if norm:
            self.scale = arrays[f"{norm}.weight"] / np.sqrt(arrays[f"{norm}.running_var"] + 1e-5)
            bias = arrays[f"{norm}.bias"] - self.scale * arrays[f"{norm}.running_mean"]
        # Normalisation is blind to a kernel's size. At unit norm, every channel learns alike.
        norms = np.sqrt(np.square(kernel).sum((1, 2, 3))) + 1e-12
        self.scale, kernel = self.scale * norms, kernel / norms[:, None, None, None]
        self.kernel = keras.Variable(
            kernel.transpose(2, 3, 1, 0), trainable=trainable, name="kernel"
        )
        self.bias = keras.Variable(bias, trainable=trainable, name="bias")

    def call(self, x: keras.KerasTensor) -> keras.KerasTensor:
        kernel, padding = self.kernel * self.scale, "same"
        if self.stride > 1:  # PyTorch pads both sides, where TensorFlow's "same" pads one.
            margin = (self.kernel.shape[0] // 2,) * 2
            x, padding = ops.pad(x, ((0, 0), margin, margin, (0, 0))), "valid"
        if self.is_depthwise:
            kernel = ops.transpose(kernel, (0, 1, 3, 2))
            return ops.depthwise_conv(x, kernel, self.stride, padding) + self.bias
        return ops.conv(x, kernel, self.stride, padding) + self.bias
