"""Lists the footage in a folder."""

import re
from collections.abc import Iterable
from pathlib import Path

PICTURE_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
VIDEO_SUFFIXES = {
    *(".264", ".265", ".3gp", ".asf", ".avi", ".dav", ".dv", ".flv", ".gif", ".h264", ".h265"),
    *(".hevc", ".ivf", ".m2ts", ".m2v", ".m4v", ".mjpeg", ".mjpg", ".mkv", ".mov", ".mp4"),
    *(".mpeg", ".mpg", ".mts", ".mxf", ".nut", ".ogv", ".ps", ".ts", ".vob", ".webm", ".wmv"),
}


def videos_in(folder: Path) -> list[Path]:
    """Every video in the folder and the folders below it."""
    return _in_natural_order(folder.rglob("*"), VIDEO_SUFFIXES)


def pictures_in(folder: Path) -> list[Path]:
    return _in_natural_order(folder.iterdir(), PICTURE_SUFFIXES)


def pictures_below(folder: Path) -> list[Path]:
    return _in_natural_order(folder.rglob("*"), PICTURE_SUFFIXES)


def _in_natural_order(paths: Iterable[Path], suffixes: set[str]) -> list[Path]:
    """2 comes before 10. Hidden files are left out: macOS leaves a ._ twin beside each file."""
    wanted = (p for p in paths if p.suffix.lower() in suffixes and not p.name.startswith("."))
    return sorted((path for path in wanted if path.is_file()), key=_natural_key)


def _natural_key(path: Path) -> tuple[list[int | str], Path]:
    pieces = re.split(r"(\d+)", str(path).casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], path
