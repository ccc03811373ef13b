"""Makes real video files for tests."""

from fractions import Fraction
from itertools import islice

import av
import numpy as np

from detector.sources.video import Video


def marked_pictures(count, width=160, height=96):
    """Red in the top left corner, green in the top right, and a grey that counts the frames."""
    for index in range(count):
        picture = np.full((height, width, 3), 40 + index * 2 % 200, np.uint8)
        picture[: height // 3, : width // 3] = 255, 0, 0
        picture[: height // 3, -width // 3 :] = 0, 255, 0
        yield picture


def encode(path, pictures, codec="libx264", fps=25, *, pixels="yuv420p", container=None,
           options=None, times_s=None, rotation=None, mirrored=False):  # fmt: skip
    defaults = {
        "libx264": {"preset": "veryfast", "g": str(fps), "crf": "18"},
        "libx265": {"preset": "ultrafast", "g": str(fps), "x265-params": "log-level=none"},
        "libvpx": {"deadline": "realtime", "g": str(fps)},
        "libvpx-vp9": {"deadline": "realtime", "g": str(fps)},
    }.get(codec, {"qmax": "4"})
    layout = {"movflags": "+faststart"} if path.suffix == ".mp4" else {}
    with av.open(str(path), "w", container, container_options=layout) as output:
        stream = output.add_stream(codec, fps, defaults | (options or {}), pix_fmt=pixels)
        if rotation is not None:
            stream.set_display_rotation(rotation, hflip=mirrored)
        if times_s:
            stream.codec_context.time_base = Fraction(1, 1000)
        for index, picture in enumerate(pictures):
            if not index:
                stream.height, stream.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")
            frame.pts = round(times_s[index] * 1000) if times_s else index
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return path


def repeat(source, target, times, frames=None):
    """The clip, or its first frames, several times over, without encoding it again."""
    with av.open(str(target), "w") as output:
        stream = None
        for lap in range(times):
            with av.open(str(source)) as clip:
                video = clip.streams.video[0]
                stream = stream or output.add_stream_from_template(video)
                for packet in islice(clip.demux(video), frames):
                    if packet.size:
                        packet.pts += lap * video.duration
                        packet.dts += lap * video.duration
                        packet.stream = stream
                        output.mux(packet)
    return target


def sound_only(path):
    with av.open(str(path), "w") as output:
        stream = output.add_stream("aac", 8000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 16000), np.float32), "fltp", "mono")
        frame.sample_rate = 8000
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def read_frames(path, start=None):
    with path.open("rb") as file:
        return list(Video(file).frames(start))


def pictures_of(path):
    return [frame.fitted(640) for frame in read_frames(path)]
