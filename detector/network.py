"""Runs a trained network in LiteRT."""

import threading
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from detector.blocks import COLUMNS, ROWS, Grid, Image
from detector.classifier import Floats

KEPT = 8
STRIP_PX = 48


class Network:
    """Threads take turns at it."""

    def __init__(self, model: bytes) -> None:
        self._turn = threading.Lock()
        self._interpreter = Interpreter(model_content=model, num_threads=1)
        self._interpreter.allocate_tensors()
        [given] = self._interpreter.get_input_details()
        [taken] = self._interpreter.get_output_details()
        self._input, self._output = self._interpreter.tensor(given["index"]), taken["index"]
        self._is_int8 = given["dtype"] == np.int8

    def run(self, pixels: Image) -> Grid:
        """From uint8 pixels in the network's own size to (ROWS, COLUMNS, outputs)."""
        return self.run_in_strips(lambda rows: pixels[rows])

    def run_in_strips(self, pixels_of: Callable[[slice], Image]) -> Grid:
        """For an input that need never exist as a whole, which saves each camera its memory."""
        with self._turn:
            for top in range(0, self._input().shape[1], STRIP_PX):
                rows = slice(top, top + STRIP_PX)
                if self._is_int8:
                    np.bitwise_xor(pixels_of(rows), 128, out=self._input()[0, rows].view(np.uint8))
                else:
                    self._input()[0, rows] = pixels_of(rows)
            return np.reshape(self._invoke(), (ROWS, COLUMNS, -1))

    def outputs_for(self, patch: Image) -> Floats:
        """For a float network that judges one block."""
        with self._turn:
            self._input()[0] = patch
            return self._invoke()

    def _invoke(self) -> Floats:
        self._interpreter.invoke()
        return np.asarray(self._interpreter.get_tensor(self._output)[0])


@lru_cache(KEPT)
def loaded(model: bytes) -> Network:
    """Unpacks it once for the process. Forked children share those weights."""
    return Network(model)
