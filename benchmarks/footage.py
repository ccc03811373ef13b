"""Clips as a camera encodes them: 25 fps, sensor noise, no B-frames, a keyframe every 50."""

from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Literal

import av
import cv2
import numpy as np

from detector.blocks import Image
from detector.sources.video import Video
from detector.synthetic.sample import FIRE, sample_pictures
from tests.corpus import CHECKOUT, find_corpus

Scene = Literal["quiet", "traffic", "smoke"]
Size = tuple[int, int]
QVGA, SD, FULL_HD, FOUR_MP, UHD = (320, 240), (720, 576), (1920, 1080), (2560, 1440), (3840, 2160)
MBIT_PER_S = {QVGA: 0.3, SD: 1, FULL_HD: 4, FOUR_MP: 4, UHD: 12}
H264, H265 = "H.264", "H.265"
ENCODERS = {
    H264: ("libx264", {"preset": "veryfast", "sc_threshold": "0"}),
    H265: (
        "libx265",
        {"preset": "ultrafast", "x265-params": "log-level=none:scenecut=0:open-gop=0"},
    ),
}
FPS, SECONDS = 25, 10
NOISE_LEVELS = 3
CORPUS_CLIPS = {"traffic": "traffic-motorway-bridge.mp4", "smoke": "bilkent-forest5.mp4"}


class Footage:
    def __init__(self) -> None:
        self._corpus = find_corpus()
        self.description = "from the corpus" if self._corpus else "rendered, for want of a corpus"
        self._cache = CHECKOUT / "build/benchmarks" / ("corpus" if self._corpus else "rendered")

    def clip(self, scene: Scene, size: Size, codec: str = H264) -> Path:
        path = self._cache / f"{scene}-{size[1]}-{codec}.mp4"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            _encode(self._pictures(scene), size, codec, draft := path.with_name("draft.mp4"))
            draft.rename(path)
        return path

    def _pictures(self, scene: Scene) -> Iterator[Image]:
        if self._corpus and scene in CORPUS_CLIPS:
            with (self._corpus / "clips" / CORPUS_CLIPS[scene]).open("rb") as file:
                yield from (frame.fitted(720) for frame in Video(file).frames())
        elif scene == "quiet":
            yield from sample_pictures([], SECONDS)
        elif scene == "smoke":
            yield from islice(sample_pictures([FIRE], 30), 100, None)
        else:
            yield from map(_with_vehicles, sample_pictures([], 30), range(1000))


def _with_vehicles(picture: Image, index: int) -> Image:
    rng = np.random.default_rng(0)
    for _ in range(12):
        x = int(rng.uniform(-6, 6) * index + rng.uniform(0, 700)) % 700 - 60
        y = int(rng.uniform(210, 310))
        cv2.rectangle(picture, (x, y), (x + 60, y + 24), rng.uniform(0, 255, 3).tolist(), -1)
    return picture


def _encode(pictures: Iterator[Image], size: Size, codec: str, path: Path) -> None:
    rate, (encoder, own) = str(round(MBIT_PER_S[size] * 1e6)), ENCODERS[codec]
    options = own | {"bf": "0", "g": "50", "b": rate, "maxrate": rate, "bufsize": rate}
    noise = np.empty((*size[::-1], 3), np.int16)
    cv2.setRNGSeed(0)
    with av.open(str(path), "w") as output:
        stream = output.add_stream(encoder, FPS, options, width=size[0], height=size[1])
        assert isinstance(stream, av.VideoStream)
        for picture in islice(cycle(pictures), FPS * SECONDS):
            cv2.randn(noise, np.zeros(3), np.full(3, NOISE_LEVELS, float))
            noisy: Image = cv2.add(cv2.resize(picture, size), noise, dtype=cv2.CV_8U)
            output.mux(stream.encode(av.VideoFrame.from_ndarray(noisy, "rgb24")))
        output.mux(stream.encode(None))
