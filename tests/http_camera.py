"""A camera on loopback that serves snapshots, MJPEG and HLS behind a basic or digest login."""

import base64
import hashlib
import ssl
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import parse_http_list, parse_keqv_list

from detector.evidence import to_jpeg
from tests.rtsp import CAMERA_PASSWORD, USERNAME


class HttpCamera(ThreadingHTTPServer):
    def __init__(self, pictures, login="digest", tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.login, self.pages, self.refusals, self.is_on = login, {}, 0, True
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}"
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*tls)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.play(pictures)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.is_on = False
        self.shutdown()
        self.server_close()

    def play(self, pictures, fps=15):
        self._programme = [to_jpeg(picture) for picture in pictures], fps, time.monotonic()

    def picture(self):
        jpegs, fps, start = self._programme
        return jpegs[int((time.monotonic() - start) * fps) % len(jpegs)]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        camera, path = self.server, self.path.partition("?")[0]
        with suppress(ConnectionError):
            if not self._is_logged_in():
                camera.refusals += "Authorization" in self.headers
                challenge = f'{camera.login.title()} realm="cam", nonce="abc", qop="auth"'
                self._answer(401, {"WWW-Authenticate": challenge})
            elif path in camera.pages:
                page = camera.pages[path]
                self._answer(*(page() if callable(page) else page))
            elif path == "/snapshot.jpg":
                self._answer(200, {"Content-Type": "image/jpeg"}, camera.picture())
            elif path == "/video.mjpg":
                self._stream()
            else:
                self._answer(404, {})

    def log_message(self, *ignored):
        pass

    def _answer(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _stream(self):
        self._answer(200, {"Content-Type": "multipart/x-mixed-replace; boundary=frame"})
        while self.server.is_on:
            jpeg = self.server.picture()
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            self.wfile.write(head.encode() + jpeg + b"\r\n")
            time.sleep(1 / 15)

    def _is_logged_in(self):
        scheme, _, proof = self.headers.get("Authorization", "").partition(" ")
        if not self.server.login or scheme.lower() != self.server.login:
            return not self.server.login
        if scheme == "Basic":
            return base64.b64decode(proof).decode() == f"{USERNAME}:{CAMERA_PASSWORD}"
        said = parse_keqv_list(parse_http_list(proof))
        secret, request = _md5(USERNAME, "cam", CAMERA_PASSWORD), _md5("GET", said["uri"])
        return said["response"] == _md5(secret, "abc", said["nc"], said["cnonce"], "auth", request)


def _md5(*parts):
    return hashlib.md5(":".join(parts).encode()).hexdigest()
