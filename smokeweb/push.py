"""Sends news to open pages through the channel layer, from any thread of any process."""

import asyncio
import secrets
from collections.abc import Coroutine
from contextlib import suppress
from functools import cache
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings
from redis.asyncio import Redis
from redis.exceptions import RedisError

from smokeweb import runtime

EPOCH_KEY = "smokeweb:epoch"
TIMEOUT_S = 3

_loop: asyncio.AbstractEventLoop | None = None
_owes_refresh = False


def use_loop(loop: asyncio.AbstractEventLoop) -> None:
    """In the web server, its own: the in-memory layer's queues wake it only from within."""
    global _loop
    _loop = loop


def publish(group: str, message: dict[str, Any]) -> None:
    _run(_send(group, message))


def refresh_pages() -> None:
    """Has every open page fetch itself again, since it may have missed something."""
    _run(_refresh())


async def epoch() -> object:
    """It changes whenever news may have been lost on its way through Redis."""
    if not settings.REDIS_URL:
        return None
    fresh = secrets.token_hex(8).encode()
    await _redis().set(EPOCH_KEY, fresh, nx=True)
    return await _redis().get(EPOCH_KEY) or fresh


async def _send(group: str, message: dict[str, Any]) -> None:
    try:
        await asyncio.wait_for(get_channel_layer().group_send(group, message), TIMEOUT_S)
    except (RedisError, OSError):
        await _refresh()


async def _refresh() -> None:
    global _owes_refresh
    if _owes_refresh or not settings.REDIS_URL:
        return
    _owes_refresh = True
    while _owes_refresh:
        await asyncio.sleep(1)
        with suppress(RedisError, OSError):
            await _redis().delete(EPOCH_KEY)
            _owes_refresh = False


def _run(work: Coroutine[None, None, None]) -> None:
    """Outside the server and the workers nobody is listening."""
    if _loop and not runtime.stopping.is_set():
        asyncio.run_coroutine_threadsafe(work, _loop)
    else:
        work.close()


@cache
def _redis() -> Redis:
    return Redis.from_url(settings.REDIS_URL or "", socket_timeout=TIMEOUT_S)
