"""Breaks a production installation again and again, under load, and counts what was lost."""

import signal
import subprocess
import threading
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from itertools import cycle

import httpx
import pytest

from tests.cluster import Cluster
from tests.receivers import Webhooks
from tests.rtsp import CAMERA_PASSWORD, Reel, RtspServer
from tests.server import wait_for

FAULTS = (
    *("kill_worker", "restart_redis", "stop_web", "restart_postgres"),
    *("stop_worker", "kill_web", "fill_disk"),
)
SMOKE_S, CLEAR_S = 30, 70
"""A fire outlasts any takeover, and the next comes too late to pass for the same one."""
UPLOAD_EVERY_S = 5
WATCHED = """
    SELECT count(*) FROM cameras_camera WHERE is_analysing AND lease_until > now()
    AND last_frame_at > to_timestamp({})
"""


@contextmanager
def small_disk(folder):
    folder.mkdir(parents=True)
    mount = "mount", "-t", "tmpfs", "-o", "size=900M", "tmpfs", folder
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("Needs to mount a small disk, which takes root.")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


class Ordeal(ExitStack):
    """`clip` has one plume. The last camera burns only while the database is down."""

    def __init__(self, folder, clip, clear_pictures, smoky_pictures, cameras):
        super().__init__()
        self._folder, self._clip, self._count = folder, clip, cameras
        self._clear = Reel.of(folder / "clear", clear_pictures)
        self._smoke = Reel.of(folder / "smoke", smoky_pictures)
        self.uploads, self.labels, self.fires, self.recoveries_s = [], [], [], []
        self._calm = threading.Event()

    def run(self, faults):
        """Returns what went wrong, by kind."""
        self._set_up()
        jobs = [(self._upload_and_label,)]
        jobs += [(self._burn, n, n * SMOKE_S / 2) for n in range(self._count - 1)]
        threads = [threading.Thread(target=job, args=more, daemon=True) for job, *more in jobs]
        for thread in threads:
            thread.start()
        try:
            for name in faults:
                getattr(self, name)()
        finally:
            self._calm.set()
        for thread in threads:
            thread.join()
        return {name: cases for name, cases in self._losses().items() if cases}

    def kill_worker(self):
        (worker := self._busiest()).stop(signal.SIGKILL)
        self._recover(worker.name)
        worker.start()

    def stop_worker(self):
        (worker := self._busiest()).process.send_signal(signal.SIGSTOP)
        self._recover(worker.name)
        worker.process.send_signal(signal.SIGCONT)

    def kill_web(self):
        self.web.stop(signal.SIGKILL)
        self._recover()
        self.web.start()

    def stop_web(self):
        self.web.process.send_signal(signal.SIGSTOP)
        self._recover(hold_s=5)
        self.web.process.send_signal(signal.SIGCONT)

    def restart_redis(self):
        self.cluster.redis.stop()
        self._recover(hold_s=3)
        self.cluster.redis.start()

    def restart_postgres(self):
        self.cluster.postgres.stop()
        if time.time() > self._next_hidden_fire:
            self._fire(self._count - 1, 10)
            self._next_hidden_fire = time.time() + CLEAR_S
        time.sleep(2)
        self.cluster.postgres.start()
        self._recover()

    def fill_disk(self):
        with (filler := self._disk / "filler").open("wb", buffering=0) as file, suppress(OSError):
            while file.write(bytes(2**22)):
                pass
        self._recover(hold_s=8)
        filler.unlink()

    def _set_up(self):
        self._disk = self.enter_context(small_disk(self._folder / "data/media"))
        self.webhooks = self.enter_context(Webhooks())
        rtsp = self.enter_context(RtspServer(self._folder / "rtsp"))
        self.cluster = self.enter_context(Cluster(self._folder, has_s3=False))
        self.web, self._next_hidden_fire = self.cluster.web, 0
        self.web.add_owner()
        self.site = self.web.start().add_site()
        for _ in range(2):
            self.cluster.add_worker()
        self.web.add_rule(self.site, self.webhooks.url, faults=False)
        self._sources = [rtsp.camera(self._clear) for _ in range(self._count)]
        self._cameras = [
            self.web.add_camera(self.site, s.url, CAMERA_PASSWORD) for s in self._sources
        ]
        for camera in self._cameras:
            self.web.becomes(camera, "watching")

    def _busiest(self):
        held = Counter(name for [name] in self.cluster.rows("SELECT worker FROM cameras_camera"))
        return max(self.cluster.workers, key=lambda worker: held[worker.name])

    def _recover(self, without="", hold_s=0):
        """Notes how long it takes until every camera is judged on frames from after now."""
        start = time.time()
        query = f"{WATCHED.format(start)} AND worker != '{without}'"
        wait_for(lambda: self.cluster.rows(query) == [(self._count,)], every_s=0.25)
        self.recoveries_s.append(time.time() - start)
        time.sleep(max(0, start + hold_s - time.time()))

    def _burn(self, number, first_s):
        wait_s = first_s
        while not self._calm.wait(wait_s):
            self._fire(number, SMOKE_S)
            wait_s = CLEAR_S

    def _fire(self, number, seconds):
        self._sources[number].reel, start = self._smoke, time.time()
        time.sleep(seconds)
        self._sources[number].reel = self._clear
        self.fires.append((self._cameras[number], start, time.time()))

    def _upload_and_label(self):
        """Only what the server has answered with success counts as accepted."""
        verdicts = cycle(("expected", "smoke"))
        while not self._calm.wait(UPLOAD_EVERY_S):
            with suppress(AssertionError, httpx.HTTPError):
                self.uploads.append(self.web.upload(self.site, self._clip))
            with suppress(AssertionError, httpx.HTTPError):
                for event in self.web.events(f"site={self.site}&limit=5"):
                    if not event["verdict"]:
                        label = event["id"], next(verdicts)
                        self.web.call("PUT", f"/events/{label[0]}/label", verdict=label[1])
                        self.labels.append(label)

    def _losses(self):
        states = {upload: self.web.ended(upload)["state"] for upload in self.uploads}
        pending = "SELECT id FROM alerts_alert WHERE state != 'sent'"
        wait_for(lambda: not self.cluster.rows(pending))
        events = self.web.events(f"site={self.site}&limit=1000")
        of_upload = Counter(event["upload"] for event in events)
        verdicts = {(event["id"], event["verdict"]) for event in events}
        ids = {
            (call.json["data"]["event"]["id"], call.json["data"]["id"])
            for call in self.webhooks.calls
        }
        alerts = Counter(event for event, _ in ids)
        seen = {fire: sum(_shows(event, *fire) for event in events) for fire in self.fires}
        return {
            "uploads lost": [
                own for own, state in states.items() if state != "done" or not of_upload[own]
            ],
            "labels lost": [label for label in self.labels if label not in verdicts],
            "fires missed": [fire for fire, count in seen.items() if not count],
            "alerts lost": [own["id"] for own in events if own["camera"] and not alerts[own["id"]]],
            "alerts doubled": [event for event, count in alerts.items() if count > 1],
            "events doubled": [own for own in self.uploads if of_upload[own] > 1]
            + [fire for fire, count in seen.items() if count > 1],
        }


def _shows(event, camera, start, end):
    alarm_at = datetime.fromisoformat(event["alarm_at"]).timestamp()
    return event["camera"] == camera and start - 2 <= alarm_at <= end + 5
