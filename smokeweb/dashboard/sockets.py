"""The websocket that keeps a site's pages current."""

import asyncio
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.http.request import split_domain_port, validate_host
from django.urls import path

from smokeweb.dashboard.live import group_of
from smokeweb.sites.access import role_at

HEARTBEAT_S = 5
FORBIDDEN = 4403


def is_own_origin(headers: dict[bytes, bytes]) -> bool:
    """Stricter than Channels' check, which would trust another port of the same host."""
    origin, host = (headers.get(name, b"").decode("latin-1") for name in (b"origin", b"host"))
    known_host = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    return origin == settings.PUBLIC_URL or (known_host and origin == f"http://{host}")


class SiteSocket(AsyncJsonWebsocketConsumer):
    _heartbeat: "asyncio.Task[None] | None" = None

    async def connect(self) -> None:
        self.site_id = self.scope["url_route"]["kwargs"]["site_id"]
        if not (is_own_origin(dict(self.scope["headers"])) and await self._is_member()):
            await self.close()
            return
        await self.channel_layer.group_add(group_of(self.site_id), self.channel_name)
        await self.accept()
        self._heartbeat = asyncio.create_task(self._beat())

    async def disconnect(self, code: int) -> None:
        if self._heartbeat:
            self._heartbeat.cancel()
        await self.channel_layer.group_discard(group_of(self.site_id), self.channel_name)

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        """Pages only listen."""

    async def news(self, message: dict[str, Any]) -> None:
        await self.send_json(message["news"])

    async def recheck(self, message: object = None) -> None:
        if not await self._is_member():
            await self.close(FORBIDDEN)

    async def _beat(self) -> None:
        """Shows the page that the link works, notices a logout, and renews the group."""
        while True:
            await asyncio.sleep(HEARTBEAT_S)
            await self.channel_layer.group_add(group_of(self.site_id), self.channel_name)
            await self.recheck()
            await self.send_json({})

    @database_sync_to_async
    def _is_member(self) -> bool:
        """Reads the session afresh: the one in the scope is as old as the connection."""
        key = self.scope["cookies"].get(settings.SESSION_COOKIE_NAME)
        request: Any = SimpleNamespace(
            session=import_module(settings.SESSION_ENGINE).SessionStore(key)
        )
        return role_at(get_user(request), self.site_id) is not None


socket_patterns = [path("ws/sites/<int:site_id>/", SiteSocket.as_asgi())]
