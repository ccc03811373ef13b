"""The page of a site's models, and the export of what they learn from."""

from collections.abc import AsyncIterator, Iterator

from asgiref.sync import sync_to_async
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from smokeweb.analysis.dataset import labelled_clips_zip
from smokeweb.dashboard import rows
from smokeweb.learning.trend import false_alarms_by_day
from smokeweb.sites.access import site_for
from smokeweb.sites.pages import render_site_page

PAGE_SIZE = 10


@require_safe
def model_list(request: HttpRequest, site_id: int) -> HttpResponse:
    stamp, site = rows.stamp(), site_for(request, site_id)
    page = Paginator(rows.model_rows().filter(site=site), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    context = {"page": page, "stamp": stamp, "days": false_alarms_by_day(site, timezone.now())}
    return render_site_page(request, site, "dashboard/models.html", context)


@require_safe
def labelled_clips(request: HttpRequest, site_id: int) -> StreamingHttpResponse:
    parts = labelled_clips_zip(site_for(request, site_id))
    headers = {"Content-Disposition": 'attachment; filename="labelled-clips.zip"'}
    return StreamingHttpResponse(_one_by_one(parts), "application/zip", headers=headers)


async def _one_by_one(parts: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Under ASGI, Django gathers an ordinary iterator before it sends any."""
    while (part := await sync_to_async(lambda: next(parts, None))()) is not None:
        yield part
