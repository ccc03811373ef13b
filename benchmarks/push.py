"""News to 200 open dashboards, and what one that has stalled costs."""

import asyncio
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin

from benchmarks.footage import Footage
from benchmarks.table import Row, p95
from tests.server import Server

DASHBOARDS, PUSHES, FLOOD = 200, 30, 1500


def measure(footage: Footage, scratch: Path) -> Iterator[Row]:
    with Server(scratch) as server:
        server.add_owner()
        site = server.add_site()
        camera = server.call("POST", "/cameras", site=site, name="Demo", kind="demo")["id"]
        server.call("POST", f"/cameras/{camera}/pause")
        delays_ms, cost_mb = asyncio.run(_Dashboards(server, site, camera).measure())
    yield Row(f"A change to {DASHBOARDS} dashboards, 95th percentile", p95(delays_ms), " ms", 250)
    yield Row(f"Memory that a stalled one costs over {FLOOD} changes", cost_mb, " MB", 1)


class _Dashboards:
    def __init__(self, server: Server, site: int, camera: int) -> None:
        self._server, self._site, self._camera = server, site, camera
        self._login = {"Cookie": server.cookie()}

    async def measure(self) -> tuple[list[float], float]:
        await self._flood()
        process = psutil.Process(self._server.process.pid)
        (stalled := await self._open()).transport.pause_reading()
        before = process.memory_info().rss
        await self._flood()
        cost_mb = (process.memory_info().rss - before) / 1e6
        stalled.transport.abort()
        sockets, delays_ms = [await self._open() for _ in range(DASHBOARDS)], []
        for number in range(PUSHES):
            start, name = time.perf_counter(), f"Name {number}."
            arrivals = asyncio.gather(*(_arrival(own, name) for own in sockets))
            await self._rename(name)
            delays_ms += [1000 * (at - start) for at in await arrivals]
            await asyncio.sleep(0.3)
        return delays_ms, cost_mb

    async def _open(self) -> ClientConnection:
        url = f"ws://127.0.0.1:{self._server.port}/ws/sites/{self._site}/"
        origin = Origin(self._server.url)
        return await connect(url, origin=origin, additional_headers=self._login, proxy=None)

    async def _flood(self) -> None:
        for number in range(FLOOD):
            await self._rename(f"Flood {number}")

    async def _rename(self, name: str) -> None:
        await asyncio.to_thread(self._server.call, "PATCH", f"/cameras/{self._camera}", name=name)


async def _arrival(socket: ClientConnection, text: str) -> float:
    while text not in str(message := await socket.recv()):
        if message == "{}":
            await socket.send('{"want": "heartbeats"}')
    return time.perf_counter()
