"""The upload page, an upload's result page, and its exports."""

import json
from pathlib import PurePath

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from detector.sensitivity import DEFAULT_SENSITIVITY
from detector.sources.folders import VIDEO_SUFFIXES
from detector.spreadsheet import result_csv
from smokeweb.analysis.playback import SEGMENT_S
from smokeweb.choices import Detector, Sensitivity
from smokeweb.dashboard import rows
from smokeweb.events.export import result_of
from smokeweb.sites.access import row_for, site_for
from smokeweb.sites.pages import render_site_page
from smokeweb.uploads.models import Upload
from smokeweb.uploads.transfer import Conflict

PAGE_SIZE = 50


@require_safe
def upload_list(request: HttpRequest, site_id: int) -> HttpResponse:
    stamp, site = rows.stamp(), site_for(request, site_id)
    page = Paginator(rows.upload_rows().filter(site=site), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    choices = {"sensitivities": Sensitivity.choices, "default_sensitivity": DEFAULT_SENSITIVITY}
    choices |= {"detectors": Detector.choices, "suffixes": sorted(VIDEO_SUFFIXES)}
    context = {"page": page, "stamp": stamp, **choices}
    return render_site_page(request, site, "dashboard/uploads.html", context)


@require_safe
def upload_result(request: HttpRequest, upload_id: int) -> HttpResponse:
    stamp, upload = rows.stamp(), row_for(request, rows.upload_rows(), upload_id)
    run = upload.recording.run if hasattr(upload, "recording") else None
    events = rows.event_rows().filter(run=run).order_by("number")
    context = {"upload": upload, "events": events, "stamp": stamp, "segment_s": SEGMENT_S}
    return render_site_page(request, upload.site, "dashboard/result.html", context)


@require_safe
def upload_export(request: HttpRequest, upload_id: int, suffix: str) -> HttpResponse:
    upload = row_for(request, Upload, upload_id)
    try:
        result = result_of(upload)
    except Conflict as error:
        return HttpResponse(str(error), "text/plain; charset=utf-8", status=409)
    if suffix == "csv":
        response = HttpResponse(result_csv(result), "text/csv; charset=utf-8")
    else:
        response = HttpResponse(json.dumps(result.to_dict(), indent=2), "application/json")
    name = f"{PurePath(upload.name).stem}.{suffix}"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
