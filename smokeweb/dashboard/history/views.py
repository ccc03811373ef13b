from collections.abc import AsyncIterator
from datetime import datetime

from asgiref.sync import sync_to_async
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from detector.spreadsheet import csv_header, csv_line
from smokeweb.cameras.models import Fault
from smokeweb.dashboard.history import summaries
from smokeweb.dashboard.history.selection import HistoryForm, Selection
from smokeweb.events.models import Event
from smokeweb.sites.access import site_for
from smokeweb.sites.pages import render_site_page

PAGE_SIZE, EXPORT_BATCH = 30, 2000
COLUMNS = (
    *("started", "ended", "source", "kind", "cause", "score", "bearing", "verdict"),
    *("acknowledged", "acknowledged_by", "id"),
)


@require_safe
def history(request: HttpRequest, site_id: int) -> HttpResponse:
    site = site_for(request, site_id)
    form = HistoryForm(site, request.GET.dict())
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        selection = form.selection()
        entries = selection.entries(form.cleaned_data["before"], PAGE_SIZE)
        has_more = entries and selection.times(entries[-1].started_at, 1)
        context |= {
            "entries": entries,
            "older": entries[-1].started_at.isoformat() if has_more else None,
            "days": summaries.days_of(selection),
            "chart": summaries.events_by_day(selection),
            "uptimes": summaries.uptimes(selection, timezone.now()),
            "is_partial": len(selection.cameras) > summaries.MOST_ROWS,
            "query": urlencode({name: request.GET.get(name, "") for name in ("kind", "verdict")}),
        }
    return render_site_page(request, site, "dashboard/history.html", context)


@require_safe
def history_csv(request: HttpRequest, site_id: int) -> HttpResponseBase:
    form = HistoryForm(site_for(request, site_id), request.GET.dict())
    if not form.is_valid():
        return HttpResponse(form.errors.as_text(), "text/plain; charset=utf-8", status=400)
    headers = {"Content-Disposition": 'attachment; filename="history.csv"'}
    return StreamingHttpResponse(
        _lines(form.selection()), "text/csv; charset=utf-8", headers=headers
    )


async def _lines(selection: Selection) -> AsyncIterator[str]:
    """Asynchronous, since under ASGI Django gathers an ordinary iterator before it sends any."""
    yield csv_header(COLUMNS)
    before = None
    while entries := await sync_to_async(selection.entries)(before, EXPORT_BATCH):
        yield "".join(csv_line(_cells(entry, selection)) for entry in entries)
        before = entries[-1].started_at


def _cells(entry: Event | Fault, selection: Selection) -> list[object]:
    def local(moment: datetime | None) -> str:
        return moment.astimezone(selection.site.zone).isoformat(" ", "seconds") if moment else ""

    times = local(entry.started_at), local(entry.ended_at)
    if isinstance(entry, Fault):
        return [*times, entry.camera.name, entry.kind, entry.cause, *[""] * 6]
    source = entry.camera.name if entry.camera else str(entry.run.recording.upload)
    acknowledged = local(entry.acknowledged_at), str(entry.acknowledged_by or "")
    return [
        *times,
        source,
        "smoke",
        "",
        entry.score,
        entry.bearing,
        entry.verdict,
        *acknowledged,
        str(entry.pk),
    ]
