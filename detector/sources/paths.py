from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from detector.errors import InputError
from detector.sources.frames import Source
from detector.sources.stills import Stills
from detector.sources.video import Video


@contextmanager
def open_path(path: Path, interval_s: float | None = None) -> Iterator[Source]:
    """A video file, or a folder of pictures taken `interval_s` apart."""
    if path.is_dir():
        if interval_s is None:
            raise InputError("The folder holds no video. For its pictures, give their interval.")
        yield Stills(path, interval_s)
        return
    if not path.is_file():
        raise InputError("It is not an ordinary file." if path.exists() else "No such file.")
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"The file cannot be opened: {error.strerror}.") from error
    with file:
        yield Video(file)
