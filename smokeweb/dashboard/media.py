"""Pictures and video, each behind its site's check."""

import re
from collections.abc import Callable
from contextlib import suppress
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from detector.errors import InputError
from smokeweb import storage
from smokeweb.analysis import playback
from smokeweb.dashboard.player import run_for
from smokeweb.events.label_api import label_for
from smokeweb.events.models import Event
from smokeweb.learning.pictured import picture_of
from smokeweb.sites.access import row_for

RANGE_BYTES = 4 * 1024**2
"""Daphne buffers whatever a slow client has not yet taken, so a range is answered in part."""
BYTE_RANGE = re.compile(r"bytes=(\d{0,15})-(\d{0,15})")


@cache_control(private=True, max_age=60)
@require_safe
def event_picture(request: HttpRequest, event_id: UUID, field: str) -> HttpResponse:
    for _ in range(3):  # A running analysis may replace the file between the two reads.
        picture = getattr(row_for(request, Event, event_id), field)
        with suppress(FileNotFoundError):
            return HttpResponse(storage.read(picture), "image/jpeg")
    raise Http404


@cache_control(private=True, max_age=60)
@require_safe
def label_picture(request: HttpRequest, label_id: int) -> HttpResponse:
    if picture := picture_of(label_for(request, label_id)):
        with suppress(FileNotFoundError):
            return HttpResponse(storage.read(picture), "image/jpeg")
    raise Http404


@require_safe
def event_clip(request: HttpRequest, event_id: UUID) -> HttpResponse:
    return _video(request, lambda: playback.event_clip(row_for(request, Event, event_id)))


@require_safe
def segment(request: HttpRequest, run_id: UUID, number: int) -> HttpResponse:
    run = run_for(request, run_id)
    if number >= run.seconds / playback.SEGMENT_S:
        raise Http404
    return _video(request, lambda: playback.segment(run, number))


def _video(request: HttpRequest, make: Callable[[], bytes]) -> HttpResponse:
    try:
        content = make()
    except InputError as error:
        return HttpResponse(str(error), "text/plain; charset=utf-8", status=422)
    response = _ranged(content, request.headers.get("Range", ""))
    response["Accept-Ranges"], response["Cache-Control"] = "bytes", "private, no-cache"
    return response


def _ranged(content: bytes, header: str) -> HttpResponse:
    size, match = len(content), BYTE_RANGE.fullmatch(header)
    if not match or not any(match.groups()):
        return HttpResponse(content, "video/mp4")
    first = int(match[1]) if match[1] else max(0, size - int(match[2]))
    last = min(int(match[2]) if match[1] and match[2] else size, size - 1, first + RANGE_BYTES - 1)
    if first > last:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    headers = {"Content-Range": f"bytes {first}-{last}/{size}"}
    return HttpResponse(content[first : last + 1], "video/mp4", status=206, headers=headers)
