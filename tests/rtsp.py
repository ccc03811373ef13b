"""A real RTSP server on loopback, and cameras that publish to it."""

import base64
import hashlib
import json
import shutil
import signal
import socket
import subprocess
import threading
import time
from contextlib import suppress
from fractions import Fraction

import av
import pytest

from tests.certificates import self_signed
from tests.clips import encode
from tests.server import free_port, wait_for

USERNAME, CAMERA_PASSWORD = "admin", "p@ss#1/%"


class Reel:
    """Encoded frames to play in a loop. Each keyframe carries its own headers."""

    def __init__(self, path):
        self.path = path
        with av.open(str(path)) as container:
            self.fps = float(container.streams.video[0].guessed_rate)
            self.frames = [(bytes(p), p.is_keyframe) for p in container.demux(video=0) if p.size]

    @classmethod
    def of(cls, path, pictures, fps=15, codec="libx264"):
        return cls(encode(path.with_suffix(".ts"), pictures, codec, fps, options={"bf": "0"}))


class RtspServer:
    def __init__(self, folder):
        if not shutil.which("mediamtx"):
            pytest.skip("Needs the RTSP server mediamtx on the PATH.")
        self.folder, self.port, self.tls_port = folder, free_port(), free_port()
        folder.mkdir(exist_ok=True)
        self.certificate, key = self_signed(folder)
        digest = base64.b64encode(hashlib.sha256(CAMERA_PASSWORD.encode()).digest()).decode()
        settings = dict.fromkeys(["rtmp", "hls", "webrtc", "srt"], False) | {
            "rtspAddress": f"127.0.0.1:{self.port}",
            "rtspsAddress": f"127.0.0.1:{self.tls_port}",
            "rtspTransports": ["tcp"],
            "rtspEncryption": "optional",
            "rtspServerCert": str(self.certificate),
            "rtspServerKey": str(key),
            "authInternalUsers": [
                {"user": "any", "permissions": [{"action": "publish"}]},
                {"user": USERNAME, "pass": f"sha256:{digest}", "permissions": [{"action": "read"}]},
            ],
            "paths": {"all_others": {}},
        }
        (folder / "mediamtx.yml").write_text(json.dumps(settings))
        self._cameras = []

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        for camera in self._cameras:
            camera.unplugged.set()
        self.kill()
        for camera in self._cameras:
            camera.join()

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(["mediamtx"], cwd=self.folder, stdout=log, stderr=log)
        wait_for(self._listens)
        return self

    def kill(self, how=signal.SIGKILL):
        self.process.send_signal(how)
        self.process.wait()

    def camera(self, reel):
        self._cameras.append(Publisher(f"rtsp://127.0.0.1:{self.port}/{len(self._cameras)}", reel))
        self._cameras[-1].start()
        assert self._cameras[-1].is_live.wait(30), self.log
        return self._cameras[-1]

    def _listens(self):
        assert self.process.poll() is None, self.log
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Publisher(threading.Thread):
    """Plays its `reel` in real time, from the start whenever it is given another."""

    def __init__(self, url, reel):
        super().__init__(daemon=True)
        self.url, self.reel, self.damage = url, reel, None
        self.is_live, self.unplugged = threading.Event(), threading.Event()

    def run(self):
        while not self.unplugged.wait(0.2):
            with suppress(av.FFmpegError):
                self._publish()

    def _publish(self):
        options = {"rtsp_transport": "tcp", "timeout": "3000000"}
        with (
            av.open(str(self.reel.path)) as model,
            av.open(self.url, "w", "rtsp", options) as output,
        ):
            stream = output.add_stream_from_template(model.streams.video[0])
            start, time_s = time.monotonic(), 0
            while not self.unplugged.is_set():
                reel = self.reel
                for data, is_key in reel.frames:
                    if reel is not self.reel or self.unplugged.wait(
                        start + time_s - time.monotonic()
                    ):
                        break
                    packet = av.Packet(self.damage(data) if self.damage else data)
                    packet.stream, packet.is_keyframe = stream, is_key
                    packet.time_base = Fraction(1, 90_000)
                    packet.pts = packet.dts = round(time_s * 90_000)
                    output.mux(packet)
                    self.is_live.set()
                    time_s += 1 / reel.fps
