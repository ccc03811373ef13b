"""Sixteen RTSP cameras on a real server, with their dashboard open in Chromium."""

import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from benchmarks.footage import SD, Footage
from benchmarks.processes import family_cpu_s, family_pss_mb
from benchmarks.table import Row, growth, p95
from benchmarks.web import page_row
from tests.chromium import chromium, log_in, open_live
from tests.clips import repeat
from tests.rtsp import CAMERA_PASSWORD, Reel, RtspServer
from tests.server import Server

CAMERAS, BURNING = 16, 4
SECONDS = 600
CYCLE_S, SMOKE_S = 40, 8
SAMPLE_EVERY_S = 2
NOTE_ARRIVALS = """() => {
    window.arrivals = {};
    document.addEventListener("live", () => {
        for (const { id } of document.querySelectorAll(".alarm")) arrivals[id] ??= Date.now();
    });
}"""


def measure(footage: Footage, scratch: Path) -> Iterator[Row]:
    traffic = Reel(repeat(footage.clip("traffic", SD), scratch / "traffic.ts", 1))
    smoke = Reel(repeat(footage.clip("smoke", SD), scratch / "smoke.ts", 1))
    with RtspServer(scratch / "rtsp") as rtsp, Server(scratch) as server, chromium() as browser:
        server.add_owner()
        site = server.add_site()
        feeds = [rtsp.camera(traffic) for _ in range(CAMERAS)]
        start = time.perf_counter()
        for camera in [server.add_camera(site, feed.url, CAMERA_PASSWORD) for feed in feeds]:
            server.becomes(camera, "watching")
        yield Row(
            f"Adding {CAMERAS} cameras to all being watched", time.perf_counter() - start, " s"
        )
        log_in(page := browser.new_page(), server)
        open_live(page, f"{server.url}/sites/{site}/")
        page.evaluate(NOTE_ARRIVALS)

        lags_s: list[float] = []
        memory_mb: list[float] = []
        cpu_s, start = family_cpu_s(server.process.pid), time.monotonic()
        while (now_s := time.monotonic() - start) < SECONDS:
            for index, feed in enumerate(feeds[:BURNING]):
                phase_s = (now_s + index * CYCLE_S / BURNING) % CYCLE_S
                feed.reel = smoke if phase_s >= CYCLE_S - SMOKE_S else traffic
            lags_s += [c["lag_s"] for c in server.call("GET", f"/cameras?site={site}")["items"]]
            memory_mb.append(family_pss_mb(server.process.pid) / CAMERAS)
            page.wait_for_timeout(SAMPLE_EVERY_S * 1000)
        cores = (family_cpu_s(server.process.pid) - cpu_s) / SECONDS

        events, arrivals = server.events(f"site={site}&limit=1000"), page.evaluate("arrivals")
        delays_ms = [
            arrivals[f"alarm-{event['id']}"]
            - datetime.fromisoformat(event["alarm_at"]).timestamp() * 1000
            for event in events
            if f"alarm-{event['id']}" in arrivals
        ]
        name = f"{CAMERAS} cameras at 720x576 for {SECONDS // 60} minutes"
        yield Row(
            f"{name}: lag, 95th percentile", p95(lags_s), " s", 1, f"worst {max(lags_s):.2f} s"
        )
        yield Row("Peak memory of the whole server, for each camera", max(memory_mb), " MB", 80)
        yield Row("Its growth from the second minute to the last", growth(memory_mb), " MB", 2)
        yield Row("CPU of the whole server", cores, " cores")
        counted = f"{len(delays_ms)} of {len(events)} alarms"
        yield Row("Alarm to browser, 95th percentile", p95(delays_ms), " ms", 250, counted)
        yield page_row(server, "Dashboard under that load", f"/sites/{site}/")
        yield page_row(server, "History under that load", f"/sites/{site}/history/")
