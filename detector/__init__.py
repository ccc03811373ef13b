"""Finds smoke in video: frames in, events out.

>>> result = detector.detect("yard.mp4")
>>> result.outcome, result.events
"""

from typing import TYPE_CHECKING, Any

from detector.results import Box, Event, Result, Span

if TYPE_CHECKING:
    from detector.files import detect

__all__ = ["Box", "Event", "Result", "Span", "detect"]


def __getattr__(name: str) -> Any:
    """Loads the decoder and the network on first use: a supervising process needs neither."""
    if name != "detect":
        raise AttributeError(name)
    from detector.files import detect

    return detect
