"""Daphne, with a limit on what one request may make it hold."""

import gc
import json
import socket
from collections.abc import Callable
from typing import Any

from daphne import http_protocol
from daphne.server import Server, reactor, twisted_loop
from django.conf import settings
from django.urls import get_resolver
from twisted.internet.interfaces import IReactorSocket

from smokeweb import push, runtime
from smokeweb.analysis import placement
from smokeweb.asgi import application

BODY_CHUNK_BYTES = 256 * 1024


class BoundedRequest(http_protocol.WebRequest):
    """Daphne reads a whole body, and Twisted parses it, before Django can check a login."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs | {"parsePOSTFormSubmission": False})
        self._body_bytes = 0
        self._refused = False

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._refuse_past_limit(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self._body_bytes += len(data)
        self._refuse_past_limit(self._body_bytes)
        if not self._refused:
            super().handleContentChunk(data)
        elif self._body_bytes > 4 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            self.channel.loseConnection()

    def process(self) -> Any:
        return self.channel.loseConnection() if self._refused else super().process()

    def _refuse_past_limit(self, size: int) -> None:
        """It stays connected a little longer: closing on unread data would lose the reply."""
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if size > limit and not self._refused:
            self._refused = True
            body = json.dumps({"detail": f"A request may hold up to {limit >> 20} MiB."})
            self.channel.transport.write(
                "HTTP/1.1 413 Content Too Large\r\nContent-Type: application/json\r\n"
                f"Content-Length: {len(body)}\r\nConnection: close\r\n\r\n{body}".encode()
            )


def serve(listener: socket.socket, on_ready: Callable[[], None], with_workers: bool) -> None:
    """Runs the web server on a bound socket, until a signal stops it."""

    def listen() -> None:
        listener.setblocking(False)
        adopter = IReactorSocket(reactor)
        adopter.adoptStreamPort(listener.fileno(), listener.family, server.http_factory)
        get_resolver().reverse_dict  # noqa: B018  Loads every view.
        gc.freeze()  # A full collection of all that is loaded would hold a request up for 0.1 s.
        on_ready()

    http_protocol.WebRequest = BoundedRequest
    server = Server(
        application, ["adopted"], ready_callable=listen, request_buffer_size=BODY_CHUNK_BYTES
    )
    server.endpoints = []  # Daphne insists on one, and has no notation for a bound IPv6 socket.
    push.use_loop(twisted_loop)
    if with_workers:
        runtime.start_workers()
    try:
        server.run()
    finally:
        runtime.stop_workers()
        placement.resign()
