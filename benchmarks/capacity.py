"""As many cameras as two cores should watch, embedded and with PostgreSQL, Redis and a worker."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from benchmarks.footage import FOUR_MP, FULL_HD, H264, H265, SD, Footage
from benchmarks.processes import family_cpu_s, family_pss_mb
from benchmarks.table import Row, p95
from detector.sampling import looks_in
from tests.clips import read_frames, repeat
from tests.cluster import Cluster
from tests.http_camera import HttpCamera
from tests.receivers import Webhooks
from tests.rtsp import CAMERA_PASSWORD, Reel, RtspServer
from tests.server import Server, wait_for

STREAMS = (32, SD, H264), (8, FULL_HD, H264), (4, FOUR_MP, H265)
SNAPSHOT_CAMERAS, INTERVAL_S = 100, 10
SETTLE_S, STREAM_S, SNAPSHOT_S = 10, 40, 120
"""Snapshots take that long to fill their tapes and their histories."""
SAMPLE_EVERY_S = 4
BACKLOG_CAMERAS, BACKLOG_UPLOADS = 8, 6


class Installation(NamedTuple):
    name: str
    web: Server
    pids: list[int]
    """Of smokeweb's own processes."""


def measure(footage: Footage, scratch: Path) -> Iterator[Row]:
    for setting in _embedded, _production:
        (folder := scratch / setting.__name__).mkdir()
        with setting(folder) as installation, RtspServer(folder / "rtsp") as rtsp:
            for count, size, codec in STREAMS:
                reel = Reel(repeat(footage.clip("traffic", size, codec), folder / "reel.ts", 1))
                sources = [rtsp.camera(reel) for _ in range(2)]
                name = f"{count} streams of {size[0]}x{size[1]} {codec}"
                urls = [sources[number % 2].url for number in range(count)]
                yield from _watch(installation, name, urls, STREAM_S)
                for source in sources:
                    source.unplugged.set()
            yield from _snapshots(installation, footage)
            yield _backlog(installation, rtsp, footage, folder)


@contextmanager
def _embedded(folder: Path) -> Iterator[Installation]:
    with Server(folder) as server:
        server.add_owner()
        yield Installation("Embedded", server, [server.process.pid])


@contextmanager
def _production(folder: Path) -> Iterator[Installation]:
    with Cluster(folder, has_s3=False) as cluster:
        cluster.web.add_owner()
        parts = cluster.web.start(), cluster.add_worker()
        yield Installation("Production", cluster.web, [part.process.pid for part in parts])


@contextmanager
def _cameras(web: Server, urls: list[str], **more: object) -> Iterator[int]:
    """A site with these cameras, all being watched."""
    site = web.add_site()
    cameras = [
        web.add_camera(site, url, CAMERA_PASSWORD, name=f"Camera {number}", **more)
        for number, url in enumerate(urls)
    ]
    wait_for(lambda: {own["state"] for own in _listed(web, site)} <= {"watching", "smoke"}, 180, 2)
    yield site
    for camera in cameras:
        web.call("DELETE", f"/cameras/{camera}")


def _listed(web: Server, site: int) -> list[dict[str, float]]:
    return list(web.call("GET", f"/cameras?site={site}&limit=1000")["items"])


def _watch(
    installation: Installation, name: str, urls: list[str], seconds: float, **more: object
) -> Iterator[Row]:
    web, pids = installation.web, installation.pids
    with _cameras(web, urls, **more) as site:
        time.sleep(SETTLE_S)
        cpu_s, start, seen = sum(map(family_cpu_s, pids)), time.monotonic(), []
        while time.monotonic() - start < seconds:
            time.sleep(SAMPLE_EVERY_S)
            seen += _listed(web, site)
        cores = (sum(map(family_cpu_s, pids)) - cpu_s) / (time.monotonic() - start)
        memory_mb = sum(map(family_pss_mb, pids))
    name, faults = f"{installation.name}, {name}", sum(bool(own["fault"]) for own in seen)
    detail = f"{cores:.2f} cores, {memory_mb:.0f} MB, {faults} of {len(seen)} readings in fault"
    yield Row(f"{name}: lag, 95th percentile", p95([own["lag_s"] for own in seen]), " s", 1, detail)
    if more:
        yield Row(f"{name}: memory", memory_mb, " MB", 2000)


def _snapshots(installation: Installation, footage: Footage) -> Iterator[Row]:
    looks = looks_in(read_frames(footage.clip("traffic", FULL_HD)))
    with HttpCamera([]) as device:
        # So slowly that no picture comes twice, which would count as frozen.
        device.play((look.picture(*FULL_HD) for look in looks), fps=2 / INTERVAL_S)
        urls = [f"{device.url}/snapshot.jpg?channel={n}" for n in range(SNAPSHOT_CAMERAS)]
        name = f"{len(urls)} snapshot cameras, 1080p every {INTERVAL_S} s"
        yield from _watch(
            installation, name, urls, SNAPSHOT_S, kind="snapshot", interval_s=INTERVAL_S
        )


def _backlog(installation: Installation, rtsp: RtspServer, footage: Footage, folder: Path) -> Row:
    """Half of the cameras start to burn before the uploads come, and half while they are worked."""
    web, delays_s = installation.web, []
    traffic, smoke = (
        Reel(repeat(footage.clip(scene, SD), folder / f"{scene}.ts", 1))
        for scene in ("traffic", "smoke")
    )
    long = repeat(footage.clip("traffic", SD), folder / "long.mp4", 60)
    sources = [rtsp.camera(traffic) for _ in range(BACKLOG_CAMERAS)]
    with Webhooks() as hooks, _cameras(web, [source.url for source in sources]) as site:
        web.add_rule(site, hooks.url, faults=False)
        for number, source in enumerate(sources):
            if number == BACKLOG_CAMERAS // 2:
                uploads = [web.upload(site, long) for _ in range(BACKLOG_UPLOADS)]
            source.reel = smoke
            wait_for(lambda count=number: len(hooks.calls) > count)
            hook = hooks.calls[number]
            alarm_at = datetime.fromisoformat(hook.json["data"]["event"]["alarm_at"])
            delays_s.append(hook.at - alarm_at.timestamp())
        if web.call("GET", f"/uploads/{uploads[-1]}")["state"] != "queued":
            raise RuntimeError("The backlog was gone before the last alarm.")
    idle_s, busy_s = max(delays_s[: len(sources) // 2]), max(delays_s[len(sources) // 2 :])
    name = f"{installation.name}: what a backlog of uploads adds to an alarm's webhook"
    return Row(name, busy_s - idle_s, " s", 1, f"slowest {busy_s:.2f} against {idle_s:.2f} s")
