"""Opens a file with FFmpeg without letting it reach any other file or address."""

from typing import BinaryIO

import av
from av.container import InputContainer

from detector.errors import InputError

MAX_PIXELS = 8192 * 4608
SHORTEST_SIDE_PX = 32

INDEXED_FORMATS = {"mov", "matroska", "avi", "flv", "asf", "mxf", "nut", "ogg", "ivf", "dv", "gif"}
"""These state their length, and seek by timestamp."""
STREAM_FORMATS = {"mpegts", "mpeg", "mpegvideo", "h264", "hevc", "m4v", "mjpeg", "dhav"}
"""These may restart their clocks, and seek by byte."""
AUDIO_FORMATS = {"wav", "mp3", "flac", "aac", "aiff"}
"""Opened only so that the error can say what the file is."""

_OPTIONS = {
    "format_whitelist": ",".join(sorted(INDEXED_FORMATS | STREAM_FORMATS | AUDIO_FORMATS)),
    "protocol_whitelist": "none",
}
_PLAYLIST = "The file is a playlist that points to other files, not a video."
_PICTURE = "The file is a single picture, not a video."
_CAUSE_BY_SIGNATURE = {
    b"#EXTM3U": _PLAYLIST,
    b"ffconcat": _PLAYLIST,
    b"<MPD": _PLAYLIST,
    b"\xff\xd8\xff": _PICTURE,
    b"\x89PNG": _PICTURE,
    b"WEBPVP8": _PICTURE,
    b"ftyp": "The MP4 file has no readable index. The recording or its copy was cut off.",
}


def open_container(file: BinaryIO) -> InputContainer:
    head = file.read(64)
    if not head:
        raise InputError("The file is empty.")
    file.seek(0)
    try:
        return av.open(file, "r", options=_OPTIONS, metadata_errors="replace")
    except (av.FFmpegError, OSError) as error:
        causes = (cause for mark, cause in _CAUSE_BY_SIGNATURE.items() if mark in head)
        raise InputError(next(causes, "The file is not a video in a known format.")) from error


def video_stream(container: InputContainer) -> av.VideoStream:
    """The largest video stream. Cover art does not count."""
    cover_art = av.stream.Disposition.attached_pic
    streams = [s for s in container.streams.video if not s.disposition & cover_art]
    if not streams:
        sound = "has sound but" if container.streams.audio else "has"
        raise InputError(f"The file {sound} no video.")
    streams = [stream for stream in streams if stream.codec_context is not None]
    if not streams:
        raise InputError("The video uses a codec that cannot be decoded.")
    stream = max(streams, key=lambda s: s.width * s.height)
    check_size(stream.width, stream.height)
    stream.codec_context.thread_count = 1
    stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
    return stream


def check_size(width_px: int, height_px: int) -> None:
    if width_px * height_px > MAX_PIXELS:
        raise InputError(f"The picture is {width_px}x{height_px}, past the limit of 8K.")
    if 0 < min(width_px, height_px) < SHORTEST_SIDE_PX:
        raise InputError(f"The picture is {width_px}x{height_px}, too small to show smoke.")


def is_indexed(container: InputContainer) -> bool:
    return container.format.name.split(",")[0] in INDEXED_FORMATS
