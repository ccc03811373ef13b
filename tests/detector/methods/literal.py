"""Steps 1 to 11 as the first paper words them, with no thought for speed."""

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from detector.weights import SHIPPED

N = 25


def formula_1(picture):
    highest, lowest = picture.max(axis=-1).astype(float), picture.min(axis=-1).astype(float)
    return (highest - lowest < 10) & ((highest - lowest) / (highest + 0.001) < 0.1)


def verdicts(frames):
    """Yields the visual change image and the alarm of each frame after the Nth."""
    network = Interpreter(str(SHIPPED / "paper/block-dncnn.tflite"), num_threads=1)
    network.allocate_tensors()
    svm = dict(np.load(SHIPPED / "paper/svm.npz"))
    hog = cv2.HOGDescriptor((48, 48), (8, 8), (4, 4), (4, 4), 9)

    def is_suspect(block):
        network.set_tensor(network.get_input_details()[0]["index"], block[None].astype("float32"))
        network.invoke()
        return network.get_tensor(network.get_output_details()[0]["index"]).item() > 0

    def is_smoke(block):
        point = hog.compute(block.copy()) * 255 / svm["spread"]
        kernel = np.exp(-svm["gamma"] * ((svm["vectors"] - point) ** 2).sum(axis=1))
        return kernel @ svm["weights"] + svm["intercept"] > 0

    blocks = [np.s_[y : y + 48, x : x + 48] for y in range(0, 576, 48) for x in range(0, 720, 48)]
    cache, previous = [], None
    for k, frame in enumerate(frames, 1):
        frame = cv2.resize(frame, (720, 576), interpolation=cv2.INTER_LINEAR)
        grey = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY).astype(int)
        if k > 1:
            regions = [block for block in blocks if is_suspect(frame[block])]
            mask = np.zeros((576, 720), bool)
            for block in regions:
                mask[block] = formula_1(frame[block])
            cache = [*cache, np.where(mask, abs(grey - previous), 0)][-N:]
        if k > N:
            total = sum(cache)
            vci = np.floor(total * 255 / max(1, total.max()) + 0.5).astype(np.uint8)
            yield vci, any(is_smoke(vci[block]) for block in regions)
        previous = grey
