"""The detector through Python and the command line."""

import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import av
import numpy as np

import detector
from benchmarks.footage import FPS, FULL_HD, H264, H265, SD, SECONDS, UHD, Footage, Scene, Size
from benchmarks.processes import family_pss_mb
from benchmarks.table import Row, growth
from tests.clips import repeat
from tests.server import SMOKEWEB

ROUNDS = 5
HOUR_S = 3600
TARGETS: dict[tuple[Scene, Size, str], float] = {
    ("quiet", SD, H264): 1.3,
    ("traffic", SD, H264): 1.75,
    ("smoke", SD, H264): 3,
    ("quiet", FULL_HD, H264): 1.1,
    ("traffic", FULL_HD, H264): 1.2,
    ("smoke", FULL_HD, H264): 1.5,
}


def measure(footage: Footage, scratch: Path) -> Iterator[Row]:
    against = partial(_against_decoding, footage, scratch)
    for kind in TARGETS:
        yield against(*kind, seconds=30)
    for size in SD, FULL_HD:
        yield against("traffic", size, H265, seconds=30)
    for size, codec in (SD, H264), (UHD, H264), (UHD, H265):
        yield against("traffic", size, codec, seconds=SECONDS)
    wall_s = statistics.median(command_wall_s(footage.clip("traffic", SD)) for _ in range(ROUNDS))
    yield Row("`smokeweb detect` on 10 s at 720x576, start to exit", wall_s, " s", 1.5)


def measure_hour(footage: Footage, scratch: Path) -> Iterator[Row]:
    yield _against_decoding(footage, scratch, "quiet", SD, H264, HOUR_S)
    yield _against_decoding(footage, scratch, "traffic", SD, H264, HOUR_S)


def measure_memory(footage: Footage, scratch: Path) -> Iterator[Row]:
    hour = repeat(footage.clip("smoke", FULL_HD), scratch / "hour.mp4", HOUR_S // SECONDS)
    yield from _memory(hour)


def command_wall_s(clip: Path) -> float:
    start = time.perf_counter()
    subprocess.run([*SMOKEWEB, "detect", clip], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def _decode(clip: Path) -> None:
    with av.open(str(clip)) as container:
        container.streams.video[0].codec_context.thread_count = 1
        for _ in container.decode(video=0):
            pass


def cpu_s(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _against_decoding(
    footage: Footage, scratch: Path, scene: Scene, size: Size, codec: str, seconds: int
) -> Row:
    clip = repeat(footage.clip(scene, size, codec), scratch / "clip.mp4", seconds // SECONDS)
    works = partial(_decode, clip), partial(detector.detect, clip)
    rounds = [[cpu_s(work) for work in works] for _ in range(ROUNDS if seconds < HOUR_S else 1)]
    decode_ms, detect_ms = np.median(rounds, axis=0) * 1000 / (seconds * FPS)
    name = f"CPU against decoding alone: {scene}, {size[0]}x{size[1]} {codec}, {seconds} s"
    detail = f"{detect_ms:.2f} against {decode_ms:.2f} ms a frame"
    return Row(name, detect_ms / decode_ms, "x", TARGETS.get((scene, size, codec)), detail)


def _memory(clip: Path) -> Iterator[Row]:
    samples = []
    with subprocess.Popen([*SMOKEWEB, "detect", clip], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            samples.append(family_pss_mb(process.pid))
            time.sleep(1)
    if process.returncode:
        raise RuntimeError("The hour-long clip failed.")
    yield Row(
        "Peak memory of `smokeweb detect`, one hour of smoke at 1080p", max(samples), " MB", 250
    )
    yield Row("Its growth from the second tenth to the last", growth(samples), " MB", 5)
