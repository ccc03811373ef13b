"""Watches one camera for as long as its process lives, and reconnects without end."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection

import cv2
import numpy as np

from detector.live.address import Address
from detector.live.faults import FeedError, LoginRefused
from detector.live.feed import Feed
from detector.live.feeds import open_feed
from detector.live.monitor import Monitor
from detector.live.rehearsal import Rehearsal
from detector.methods.method import Method
from detector.methods.registry import load_method
from detector.sampling import Sampler
from smokeweb.analysis.child.alarms import AlarmKeeper
from smokeweb.analysis.child.previews import preview
from smokeweb.analysis.child.vitals import Vitals
from smokeweb.analysis.messages import Orders, Preview, UsualView, WouldAlarm, blind_s

FIRST_RETRY_S, LAST_RETRY_S = 0.5, 8
FIRST_LOGIN_RETRY_S, LOGIN_RETRY_S = 60, 600
"""Cameras lock an account after a handful of failures in half an hour."""
NAP_S = 0.25
KEEP_VIEW_EVERY_S = 120


def watch(
    address: Address, detector: str, usual_png: bytes | None, orders: Orders, inbox: Connection
) -> Iterator[object]:
    """Yields Status every second, and the other messages as they arise."""
    watching = _Watch(address, load_method(detector), usual_png, orders)
    threading.Thread(target=watching.listen, args=(inbox,), daemon=True).start()
    return watching.run()


class _Watch:
    def __init__(
        self, address: Address, method: Method, usual_png: bytes | None, orders: Orders
    ) -> None:
        usual = cv2.imdecode(np.frombuffer(usual_png, np.uint8), 0) if usual_png else None
        self._address, self._method = address, method
        self._monitor = Monitor(method, usual, is_stream=address.kind != "snapshot")
        self._alarms = AlarmKeeper(self._monitor.watcher)
        self._rehearsal = Rehearsal(self._monitor.watcher.alarm_scores)
        self._vitals = Vitals(address.interval_s, method.proposer.history_looks)
        self._seconds, self._view_turns = Sampler(1), Sampler(1 / KEEP_VIEW_EVERY_S)
        self._preview: Preview | None = None
        self._ahead_s = 0.0
        """Of the frames' clock over ours."""
        self._orders = self._newest_orders = orders
        self._obey(orders)

    def listen(self, inbox: Connection) -> None:
        """A site's model overfills the pipe, and its sender reads nothing until it is in."""
        with suppress(EOFError):
            while True:
                self._newest_orders = inbox.recv()

    def run(self) -> Iterator[object]:
        retry_s = FIRST_RETRY_S
        while True:
            try:
                with open_feed(self._address, self._now_s()) as feed:
                    yield from self._follow(feed)
            except FeedError as error:
                had_worked = self._vitals.look is not None
                retry_s = FIRST_RETRY_S if had_worked else min(2 * retry_s, LAST_RETRY_S)
                if isinstance(error, LoginRefused):
                    retry_s = FIRST_LOGIN_RETRY_S if had_worked else LOGIN_RETRY_S
                self._vitals.disconnected(error)
                self._monitor.interrupted()
                yield self._vitals.status(None)
                yield from self._wait(retry_s)

    def _follow(self, feed: Feed) -> Iterator[object]:
        self._vitals.connected(feed)
        try:
            for frame in feed.frames(self._method.proposer.looks_per_s):
                if frame:
                    self._ahead_s = frame.time_s - time.monotonic()
                    self._vitals.saw(frame, look := self._monitor.see(frame))
                    if look:
                        yield from self._alarms.add(look, feed)
                        yield from map(WouldAlarm, self._rehearsal.alarms_at(look))
                yield from self._each_second()
        except FeedError:
            yield from self._alarms.news(disconnecting=True)
            raise

    def _wait(self, seconds: float) -> Iterator[object]:
        until_s = time.monotonic() + max(seconds, min(self._address.interval_s or 0, 60))
        while time.monotonic() < until_s:
            time.sleep(NAP_S)
            yield from self._each_second()

    def _each_second(self) -> Iterator[object]:
        if not self._seconds.is_due(time.monotonic()):
            return
        if (orders := self._newest_orders) is not self._orders:
            self._obey(orders)
        self._monitor.watcher.tracker.give_up(
            before_s=self._now_s() - blind_s(self._address.interval_s)
        )
        yield from self._alarms.news()
        health = self._monitor.health
        yield self._vitals.status(health.trouble)
        if self._orders.previews:
            self._preview = preview(self._vitals, self._orders.close_ups, self._preview)
            yield self._preview
        if health.usual and self._view_turns.is_due(time.monotonic()):
            yield UsualView(cv2.imencode(".png", health.usual.grey)[1].tobytes())

    def _obey(self, orders: Orders) -> None:
        if orders.areas_drawn_at != self._orders.areas_drawn_at:
            self._monitor.health.usual = None
        self._orders = orders
        self._method.use(orders.classifier)
        self._monitor.configure(orders.sensitivity, orders.ignored_blocks)

    def _now_s(self) -> float:
        return time.monotonic() + self._ahead_s
