"""Stage one: runs the block DNCNN in LiteRT."""

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from detector.blocks import COLUMNS, ROWS, Grid, Image


class BlockNetwork:
    """Not safe to share between threads."""

    def __init__(self, model: bytes) -> None:
        self._interpreter = Interpreter(model_content=model, num_threads=1)
        self._interpreter.allocate_tensors()
        self._input = self._interpreter.get_input_details()[0]["index"]
        self._output = self._interpreter.get_output_details()[0]["index"]

    def logits(self, picture: Image) -> Grid:
        """How much each block of a (HEIGHT_PX, WIDTH_PX, 3) picture looks like smoke."""
        self._interpreter.set_tensor(self._input, (picture ^ 128).view(np.int8)[None])
        self._interpreter.invoke()
        return np.reshape(self._interpreter.get_tensor(self._output), (ROWS, COLUMNS))
