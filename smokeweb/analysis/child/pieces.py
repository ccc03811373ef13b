import io
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, BinaryIO

from detector.errors import InputError
from smokeweb.analysis.child import stored
from smokeweb.analysis.messages import Piece

BUFFER_BYTES = 512 * 1024


def open_pieces(pieces: Sequence[Piece]) -> BinaryIO:
    """The pieces as one file that can be read and sought."""
    return io.BufferedReader(_Joined(pieces), BUFFER_BYTES)


class _Joined(io.RawIOBase):
    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._pieces = pieces
        self._starts = [0, *accumulate(piece.size for piece in pieces)]
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._starts[-1]}
        self._position = max(0, origin[whence] + offset)
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._starts[-1]:
            return 0
        index = bisect_right(self._starts, self._position) - 1
        start = self._starts[index]
        wanted = min(len(buffer), self._starts[index + 1] - self._position)
        content = stored.read(self._pieces[index].location, self._position - start, wanted)
        buffer[: (count := len(content))] = content
        if not count:
            raise InputError("The stored file is shorter than what was uploaded.")
        self._position += count
        return count
