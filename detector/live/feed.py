from collections.abc import Iterator
from typing import Protocol

from detector.live.tape import Tape
from detector.sources.frames import Frame


class Feed(Protocol):
    """One connection to a camera."""

    tape: Tape

    @property
    def pace(self) -> float:
        """Real seconds for each second on the tape."""

    @property
    def lag_s(self) -> float: ...

    @property
    def is_behind(self) -> bool:
        """Whether it lately dropped frames to catch up."""

    @property
    def description(self) -> str:
        """Codec and size, once a frame has come."""

    def frames(self, looks_per_s: float) -> Iterator[Frame | None]:
        """None is a sign of life between frames. It only ever ends in a FeedError.

        Frames between looks may be left out.
        """
