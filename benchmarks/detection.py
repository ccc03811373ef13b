"""The detector through Python and the command line."""

import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import av

import detector
from benchmarks.footage import FPS, FULL_HD, H264, H265, SD, SECONDS, UHD, Footage, Scene, Size
from benchmarks.processes import family_pss_mb
from benchmarks.table import Row, growth
from tests.clips import repeat
from tests.server import SMOKEWEB

ROUNDS = 5
LAPS = 3
TARGETS: dict[tuple[Scene, Size, str], float | None] = {
    ("quiet", SD, H264): 1.3,
    ("traffic", SD, H264): 1.75,
    ("smoke", SD, H264): 3,
    ("quiet", FULL_HD, H264): 1.1,
    ("traffic", FULL_HD, H264): 1.2,
    ("smoke", FULL_HD, H264): 1.5,
    ("traffic", SD, H265): None,
    ("traffic", FULL_HD, H265): None,
    ("traffic", UHD, H264): None,
    ("traffic", UHD, H265): None,
}


def measure(footage: Footage, scratch: Path) -> Iterator[Row]:
    for (scene, size, codec), target in TARGETS.items():
        laps = 1 if size == UHD else LAPS
        clip = repeat(footage.clip(scene, size, codec), scratch / "clip.mp4", laps)
        name = f"CPU against decoding alone: {scene}, {size[0]}x{size[1]} {codec}"
        yield _against_decoding(name, clip, laps, target)
    wall_s = statistics.median(command_wall_s(footage.clip("traffic", SD)) for _ in range(ROUNDS))
    yield Row("`smokeweb detect` on 10 s at 720x576, start to exit", wall_s, " s", 1.5)


def measure_memory(footage: Footage, scratch: Path) -> Iterator[Row]:
    hour = repeat(footage.clip("smoke", FULL_HD), scratch / "hour.mp4", 3600 // SECONDS)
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


def _against_decoding(name: str, clip: Path, laps: int, target: float | None) -> Row:
    works = partial(_decode, clip), partial(detector.detect, clip)
    rounds = [[cpu_s(work) for work in works] for _ in range(ROUNDS)]
    decode_s, detect_s = (statistics.median(times) for times in zip(*rounds, strict=True))
    to_ms = 1000 / (laps * SECONDS * FPS)
    detail = f"{detect_s * to_ms:.2f} against {decode_s * to_ms:.2f} ms a frame"
    return Row(name, detect_s / decode_s, "x", target, detail)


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
