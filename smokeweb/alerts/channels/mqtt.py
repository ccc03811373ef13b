"""An alert as a message on the URL's topic."""

import json
import selectors
import socket
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import cast
from urllib.parse import unquote, urlsplit

import certifi
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from smokeweb.alerts.channels import MQTT, TIMEOUT_S, payload_of
from smokeweb.alerts.models import Alert, Target, Undelivered

PORTS = {"mqtt": 1883, "mqtts": 8883}
KEEP_ALIVE_S = 10
ONLINE, OFFLINE = "online", "offline"

_TRUST = ssl.create_default_context()
_TRUST.load_verify_locations(certifi.where())


def service_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_whole = parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole or "#" in url or {*"#+\0"} & {*topic_of(url)}:
        raise Undelivered("Write mqtt://USER:PASSWORD@HOST:PORT/TOPIC, with no # or + in it.")
    return MQTT


def topic_of(url: str) -> str:
    return unquote(urlsplit(url).path).strip("/") or "smokeweb"


def send(target: Target, alert: Alert) -> None:
    with connected(target.url) as client:
        sent = client.publish(topic_of(target.url), json.dumps(payload_of(alert)), qos=1)
        run_until(client, sent.is_published)


@contextmanager
def connected(url: str, name: str = "", will: str | None = None) -> Iterator[Client]:
    """The broker sets the topic `will` to OFFLINE if the connection ends without a goodbye."""
    parts, client = urlsplit(url), Client(CallbackAPIVersion.VERSION2, name)
    if parts.username:
        client.username_pw_set(unquote(parts.username), unquote(parts.password or ""))
    if parts.scheme == "mqtts":
        client.tls_set_context(_TRUST)
    if will:
        client.will_set(will, OFFLINE, qos=1, retain=True)
    try:
        client.connect(parts.hostname or "", parts.port or PORTS[parts.scheme], KEEP_ALIVE_S)
        run_until(client, client.is_connected)
        yield client
    except OSError as error:
        raise Undelivered(f"The broker cannot be reached: {error.strerror or error}.") from None
    else:
        client.disconnect()
    finally:
        if connection := client.socket():
            connection.close()


def run_until(client: Client, is_done: Callable[[], bool]) -> None:
    """In this thread, which is the guarded one."""
    deadline = time.monotonic() + TIMEOUT_S
    while not is_done():
        # Paho's own loop connects a pair of sockets over loopback, which the guard refuses.
        with selectors.DefaultSelector() as selector:
            writing = selectors.EVENT_WRITE * client.want_write()
            selector.register(cast(socket.socket, client.socket()), selectors.EVENT_READ | writing)
            selector.select(0.2)
        if client.loop_read() or client.loop_write():
            raise Undelivered("The broker refused the login, or closed the connection.")
        if client.loop_misc() or time.monotonic() > deadline:
            raise Undelivered(f"The broker did not answer within {TIMEOUT_S} s.")
