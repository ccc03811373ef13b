"""Uploads and pages, through a real server."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks.detection import command_wall_s
from benchmarks.footage import FULL_HD, SD, Footage
from benchmarks.table import Row, p95
from tests.clips import repeat
from tests.server import Server, wait_for


def measure(footage: Footage, scratch: Path) -> Iterator[Row]:
    server = Server(scratch)
    server.add_owner()
    start = time.perf_counter()
    with server:
        yield Row("`smokeweb serve` to healthy", time.perf_counter() - start, " s", 4)
        site = server.add_site()
        clip = repeat(footage.clip("smoke", SD), scratch / "clip.mp4", 30)
        yield from _upload(server, site, clip)
        yield from _gigabyte(server, site, footage.clip("traffic", FULL_HD), scratch)


def _upload(server: Server, site: int, clip: Path) -> Iterator[Row]:
    command_s = command_wall_s(clip)
    upload = server.upload(site, clip)
    start = time.perf_counter()
    wait_for(lambda: server.events(f"upload={upload}"), every_s=0.02)
    yield Row("Last byte of an upload to its first event", time.perf_counter() - start, " s", 1.5)
    wait_for(lambda: server.call("GET", f"/uploads/{upload}")["state"] == "done", every_s=0.2)
    ratio = (time.perf_counter() - start) / command_s
    yield Row("Analysis of a 5-minute upload against the command line", ratio, "x", 1.3)
    [event] = server.events(f"upload={upload}")
    yield page_row(server, "Result page", f"/uploads/{upload}/")
    yield page_row(server, "Upload page", f"/sites/{site}/uploads/")
    yield Row("First request for an event's clip", _get_ms(server, event["clip_url"], {}), " ms")


def page_row(server: Server, name: str, path: str) -> Row:
    return Row(f"{name}, 95th percentile", page_p95_ms(server, path), " ms")


def page_p95_ms(server: Server, path: str) -> float:
    login = {"Cookie": server.cookie()}
    return p95([_get_ms(server, server.url + path, login) for _ in range(40)])


def _get_ms(server: Server, url: str, headers: dict[str, str]) -> float:
    start = time.perf_counter()
    server.api.get(url, headers=headers).raise_for_status()
    return (time.perf_counter() - start) * 1000


def _gigabyte(server: Server, site: int, clip: Path, scratch: Path) -> Iterator[Row]:
    large = repeat(clip, scratch / "large.mp4", 1024**3 // clip.stat().st_size + 1)
    process = psutil.Process(server.process.pid)
    before = peak = process.memory_info().rss
    start = time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        upload = pool.submit(server.upload, site, large)
        while not upload.done():
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
    detail = f"at {large.stat().st_size / 1e6 / (time.perf_counter() - start):.0f} MB/s"
    server.call("DELETE", f"/uploads/{upload.result()}")
    yield Row(
        "Memory that a 1 GB upload adds to the server", (peak - before) / 1e6, " MB", 100, detail
    )
