"""The websocket that keeps the pages of one site, or of all of a user's sites, current."""

import asyncio
from importlib import import_module
from types import SimpleNamespace
from typing import Any, Literal

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.http.request import split_domain_port, validate_host
from django.urls import path
from pydantic import BaseModel, ValidationError

from smokeweb import push
from smokeweb.dashboard.live import group_of, preview_group_of
from smokeweb.dashboard.previews import PreviewQueue, note_watching
from smokeweb.sites.access import sites_of

HEARTBEAT_S = 5
MOST_UNREAD = 500_000
"""Characters of news. Daphne would buffer without limit for a browser that has stalled."""
FORBIDDEN, NOT_UNDERSTOOD, START_AGAIN = 4403, 4400, 4205


class Wish(BaseModel):
    """What a page can say: which previews it wants, or that it has read what was sent."""

    want: Literal["nothing", "tiles", "close-up", "more", "heartbeats"]
    camera: int | None = None


def is_own_origin(headers: dict[bytes, bytes]) -> bool:
    """Stricter than Channels' check, which would trust another port of the same host."""
    origin, host = (headers.get(name, b"").decode("latin-1") for name in (b"origin", b"host"))
    known_host = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    return origin == settings.PUBLIC_URL or (known_host and origin == f"http://{host}")


class SiteSocket(AsyncJsonWebsocketConsumer):
    _site_ids: frozenset[int] = frozenset()
    _heartbeat: "asyncio.Task[None] | None" = None
    _unread = 0
    _epoch: object = None
    _previews: PreviewQueue | None = None

    async def connect(self) -> None:
        if is_own_origin(dict(self.scope["headers"])):
            self._site_ids = await self._allowed_sites()
        if not self._site_ids:
            await self.close()
            return
        self._epoch = await push.epoch()
        await self._join()
        await self.accept()
        self._heartbeat = asyncio.create_task(self._beat())

    async def disconnect(self, code: int) -> None:
        if self._heartbeat:
            self._heartbeat.cancel()
        for site_id in self._site_ids:
            for group in group_of(site_id), preview_group_of(site_id):
                await self.channel_layer.group_discard(group, self.channel_name)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            wish = Wish.model_validate_json(text_data or "")
        except ValidationError:
            await self.close(NOT_UNDERSTOOD)
            return
        if wish.want == "heartbeats":
            self._unread = 0
        elif wish.want != "more":
            self._previews = None if wish.want == "nothing" else PreviewQueue(wish.camera)
            await self._join()
        elif self._previews:
            self._previews.viewer_is_ready = True
            await self._send_previews()

    async def news(self, message: dict[str, Any]) -> None:
        """A page that falls too far behind is cut off, and fetches itself again once it can."""
        if self._unread > MOST_UNREAD:
            return
        before, self._unread = self._unread, self._unread + len(message["text"])
        await self.send(message["text"])
        if self._unread > MOST_UNREAD:
            await self.close(START_AGAIN)
        elif before <= MOST_UNREAD / 5 < self._unread:
            await self.send_json({})

    async def preview(self, message: dict[str, Any]) -> None:
        if self._previews:
            self._previews.offer(message["preview"])
            await self._send_previews()

    async def recheck(self, message: object) -> None:
        if await self._allowed_sites() != self._site_ids:
            await self.close(FORBIDDEN)

    async def heartbeat(self, message: object) -> None:
        if await push.epoch() != self._epoch:
            await self.close(START_AGAIN)
            return
        await self.send_json({})  # The page answers it.
        await self._join()
        await self.recheck(message)

    async def _send_previews(self) -> None:
        if self._previews and (previews := self._previews.take()):
            await self.send_json({"previews": previews})

    async def _join(self) -> None:
        for site_id in self._site_ids:
            await self.channel_layer.group_add(group_of(site_id), self.channel_name)
            layer = self.channel_layer
            change = layer.group_add if self._previews else layer.group_discard
            await change(preview_group_of(site_id), self.channel_name)
        if self._previews:
            await database_sync_to_async(note_watching)(self._site_ids, self._previews.camera_id)

    async def _beat(self) -> None:
        """By way of the channel layer, so that a page also notices when that stops working."""
        while True:
            await asyncio.sleep(HEARTBEAT_S)
            await self.channel_layer.send(self.channel_name, {"type": "heartbeat"})

    @database_sync_to_async
    def _allowed_sites(self) -> frozenset[int]:
        """Reads the session afresh each time, so that a logout or a new password counts."""
        key = self.scope["cookies"].get(settings.SESSION_COOKIE_NAME)
        session = import_module(settings.SESSION_ENGINE).SessionStore(key)
        request: Any = SimpleNamespace(session=session)
        if not isinstance(user := get_user(request), User):
            return frozenset()
        return frozenset(
            sites_of(user).filter(**self.scope["url_route"]["kwargs"]).values_list("pk", flat=True)
        )


socket_patterns = [
    path("ws/sites/", SiteSocket.as_asgi()),
    path("ws/sites/<int:pk>/", SiteSocket.as_asgi()),
]
