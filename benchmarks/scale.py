"""Every page and list of a site with a million events and 500 cameras."""

import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.footage import Footage
from benchmarks.table import Row
from benchmarks.web import page_p95_ms
from tests.crowd import paths
from tests.server import Server, wait_for

EVENTS, CAMERAS = 1_000_000, 500
TARGET_MS = 150


def measure(footage: Footage, scratch: Path) -> Iterator[Row]:
    """The one worker has room for one camera, so the rest stand in fault."""
    server = Server(scratch, words=("serve", "--cameras", "1"))
    server.environment["PYTHONPATH"] = str(Path(__file__).parents[1])
    server.add_owner()
    event = server.shell(f"from tests.crowd import fill; print(fill({EVENTS}, {CAMERAS}))")
    with server:
        wait_for(
            lambda: server.call("GET", f"/cameras/{CAMERAS}/faults")["items"][0]["ended_at"] is None
        )
        for path in paths(event):
            name = f"{EVENTS:,} events: `{path.replace(event, 'ID')}`, 95th percentile"
            yield Row(name, page_p95_ms(server, path), " ms", TARGET_MS)
        yield _export(server)


def _export(server: Server) -> Row:
    process, start, lines = psutil.Process(server.process.pid), time.perf_counter(), 0
    before = peak = process.memory_info().rss
    url = f"{server.url}/sites/1/history.csv"
    with server.api.stream("GET", url, headers={"Cookie": server.cookie()}) as response:
        for chunk in response.iter_bytes():
            lines, peak = lines + chunk.count(b"\n"), max(peak, process.memory_info().rss)
    detail = f"{lines:,} lines in {time.perf_counter() - start:.0f} s"
    return Row("Memory that exporting two weeks adds", (peak - before) / 1e6, " MB", detail=detail)
