"""How many verdicts change when every clip is altered."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks.accuracy.corpus import Corpus, scored
from benchmarks.table import Row as Line
from detector.blocks import Image
from detector.evaluation.manifests import Row
from detector.methods.registry import proposer_of
from detector.results import Box
from detector.sampling import Sampler
from detector.sources.frames import Frame
from detector.sources.paths import open_path
from detector.sources.stills import still_frame
from detector.traces import Suspects, Trace
from detector.weights import StageOne

CRF, HALVED, MIRRORED, NOISY, MONOCHROME = (
    "CRF 32",
    "Half the frames",
    "Mirrored",
    "Sensor noise",
    "Monochrome",
)
NOISE_LEVELS = 5
MOST_CHANGED = 3


def measure(corpus: Corpus) -> Iterator[Line]:
    rows, svms = corpus.scored, corpus.svms
    before = [scored(row, corpus.trace(row), svms[row.fold]).hit for row in rows]
    altered = corpus.each("robustness:altered_traces", rows)
    for name in CRF, HALVED, MIRRORED, NOISY, MONOCHROME:
        after = [
            scored(_mirrored(row) if name == MIRRORED else row, traces[name], svms[row.fold]).hit
            for row, traces in zip(rows, altered, strict=True)
        ]
        hits = [row.label for row, hit in zip(rows, after, strict=True) if hit]
        detail = f"{hits.count('smoke')} found, {hits.count('none')} alarming"
        changed, target = (
            int(np.not_equal(before, after).sum()),
            None if name == MONOCHROME else MOST_CHANGED,
        )
        yield Line(f"Verdicts changed, of {len(rows)}: {name}", changed, "", target, detail)


class _Pass:
    def __init__(
        self, alter: Callable[[Frame], Frame] = lambda frame: frame, stride: int = 1
    ) -> None:
        self._alter, self._stride = alter, stride
        self._sampler, self._proposer = Sampler(), proposer_of(StageOne.load())
        self.verdicts: list[Suspects] = []

    def see(self, index: int, frame: Frame) -> None:
        if index % self._stride == 0 and self._sampler.is_due(frame.time_s):
            frame = self._alter(frame)
            if proposal := self._proposer.look(frame):
                self.verdicts.append(proposal.suspects)


def altered_traces(row: Row) -> Iterator[dict[str, Trace] | None]:
    cv2.setRNGSeed(0)
    with av.open(str(row.file)) as container:
        size = container.streams.video[0].width, container.streams.video[0].height
    passes = {
        HALVED: _Pass(stride=2),
        MIRRORED: _Pass(lambda frame: _with(frame, lambda picture: cv2.flip(picture, 1))),
        MONOCHROME: _Pass(lambda frame: _with(frame, _grey)),
        NOISY: _Pass(lambda f: still_frame(_noisy(f.picture(*size)), f.time_s, f.duration_s)),
    }
    yield from _play(row.file, list(passes.values()))
    passes[CRF] = _Pass()
    with tempfile.TemporaryDirectory() as scratch:
        yield from _encode_again(row.file, coarse := Path(scratch, "coarse.mp4"))
        yield from _play(coarse, [passes[CRF]])
    yield {name: Trace(own.verdicts) for name, own in passes.items()}


def _play(path: Path, passes: list[_Pass]) -> Iterator[None]:
    with open_path(path) as source:
        for index, frame in enumerate(source.frames()):
            shared = replace(frame, picture=cache(frame.picture))
            for own in passes:
                own.see(index, shared)
            yield None


def _encode_again(source: Path, target: Path) -> Iterator[None]:
    with av.open(str(source)) as clip, av.open(str(target), "w") as output:
        video = clip.streams.video[0]
        options = {"crf": "32", "preset": "veryfast", "threads": "1"}
        stream = output.add_stream(
            "libx264", video.average_rate, options, width=video.width, height=video.height
        )
        stream.codec_context.time_base = video.time_base or Fraction(1, 1000)
        for frame in clip.decode(video):
            frame.pict_type = av.video.frame.PictureType.NONE
            output.mux(stream.encode(frame))
            yield None
        output.mux(stream.encode(None))


def _with(frame: Frame, change: Callable[[Image], Image]) -> Frame:
    return frame.showing(lambda *size: change(frame.picture(*size)))


def _grey(picture: Image) -> Image:
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


def _noisy(picture: Image) -> Image:
    noise = cv2.randn(
        np.empty(picture.shape, np.int16), np.zeros(3), np.full(3, NOISE_LEVELS, float)
    )
    return cv2.add(picture, noise, dtype=cv2.CV_8U)


def _mirrored(row: Row) -> Row:
    x0, y0, x1, y1 = row.smoke_region
    return row.model_copy(update={"region": Box(1 - x1, y0, 1 - x0, y1)})
