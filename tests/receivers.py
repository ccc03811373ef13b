"""Real receivers of alerts, on loopback. Each keeps what arrived, and when."""

import email
import email.policy
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from aiosmtpd.controller import Controller
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tests.server import free_port


class Hook(NamedTuple):
    at: float
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Webhooks:
    """It answers with `status`, once `gate` is set."""

    def __init__(self):
        self.port, self.status, self.headers, self.calls = free_port(), 200, {}, []
        self.url, self.gate = f"http://127.0.0.1:{self.port}/hook", threading.Event()
        self.gate.set()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.gate.set()
        self.stop()

    def start(self):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                receiver.calls.append(Hook(time.time(), self.path, dict(self.headers), body))
                receiver.gate.wait()
                self.send_response(receiver.status)
                for name, value in (receiver.headers | {"Content-Length": "0"}).items():
                    self.send_header(name, value)
                self.end_headers()

            do_GET = do_POST

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def types(self):
        return [call.json["type"] for call in self.calls]


class Mailbox:
    def __init__(self):
        self.port, self.mails = free_port(), []
        self.url = f"mailto://127.0.0.1:{self.port}?from=smokeweb@example.org&to=guard@example.org"

    def __enter__(self):
        self._server = Controller(self, "127.0.0.1", self.port, server_hostname="localhost")
        self._server.start()
        return self

    def __exit__(self, *error):
        self._server.stop()

    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        mail.at = time.time()
        self.mails.append(mail)
        return "250 OK"


class Subscriber:
    """Hears every topic of a broker."""

    def __init__(self, broker):
        self.url, self._port = f"mqtt://127.0.0.1:{broker.port}/yard", broker.port
        self.messages, self.latest = [], {}

    def __enter__(self):
        self._client, subscribed = Client(CallbackAPIVersion.VERSION2), threading.Event()
        self._client.on_connect = lambda client, *_: client.subscribe("#", qos=1)
        self._client.on_subscribe = lambda *_: subscribed.set()
        self._client.on_message = self._hear
        self._client.connect("127.0.0.1", self._port)
        self._client.loop_start()
        assert subscribed.wait(10)
        return self

    def __exit__(self, *error):
        self._client.disconnect()
        self._client.loop_stop()

    def alerts(self):
        return [(at, json.loads(text)) for at, topic, text in self.messages if topic == "yard"]

    def _hear(self, client, data, message):
        self.messages.append((time.time(), message.topic, message.payload.decode()))
        self.latest[message.topic] = message.payload.decode()
