"""The queue of events that wait for a verdict."""

from functools import cached_property
from typing import cast

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from smokeweb.dashboard import rows
from smokeweb.events.label_api import label_for
from smokeweb.events.models import Cause, Event, Verdict
from smokeweb.sites.access import site_for
from smokeweb.sites.pages import render_site_page

PAGE_SIZE = 50
COUNTED = 10_000
QUEUES = {"": "To review", **dict(Verdict.choices)}


class Queue(Paginator):
    """Counting a million events would take longer than all the rest of the page."""

    @cached_property
    def count(self) -> int:
        return cast("QuerySet[Event]", self.object_list).order_by()[:COUNTED].count()


@require_safe
def review(request: HttpRequest, site_id: int) -> HttpResponse:
    stamp, site = rows.stamp(), site_for(request, site_id)
    shown = verdict if (verdict := request.GET.get("verdict", "")) in QUEUES else ""
    events = rows.event_rows().filter(site=site, verdict=shown)
    page = Queue(events, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "stamp": stamp,
        "queues": QUEUES,
        "shown": shown,
        "causes": list(Cause),
        "is_capped": page.paginator.count == COUNTED,
    }
    return render_site_page(request, site, "dashboard/review.html", context)


@require_safe
def label_page(request: HttpRequest, label_id: int) -> HttpResponse:
    """Leads to the label's footage. A camera's recording always has its event."""
    label = label_for(request, label_id)
    if not label.event_id and label.recording.upload_id:
        return redirect("upload", label.recording.upload_id)
    return redirect("event", label.event_id or Event.objects.filter(run=label.recording.run)[0].pk)
