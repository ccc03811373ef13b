"""The scores that the player draws over and under the video."""

from itertools import chain
from uuid import UUID

from django.http import Http404, HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from smokeweb.events.models import Run
from smokeweb.sites.access import require
from smokeweb.sites.models import Role

TIMELINE_POINTS = 600
LOOKS_WINDOW_S = 30


def run_for(request: HttpRequest, run_id: UUID) -> Run:
    run = get_object_or_404(Run.objects.select_related("recording"), pk=run_id)
    require(request, run.recording.site_id, Role.VIEWER)
    return run


@require_safe
def timeline(request: HttpRequest, run_id: UUID) -> JsonResponse:
    """The highest score in each slice of the footage, so that no brief peak is lost."""
    run = run_for(request, run_id)
    peaks: dict[int, list[float]] = {}
    for peak in chain.from_iterable(run.stretches.values_list("peaks", flat=True).iterator()):
        index = int(peak[0] / max(run.seconds, 1) * TIMELINE_POINTS)
        peaks[index] = max(peaks.get(index, peak), peak, key=lambda point: point[1])
    return JsonResponse(
        {
            "seconds": run.seconds,
            "alarm_score": run.alarm_score,
            "peaks": list(peaks.values()),
            "events": list(run.events.values_list("alarm_s", "end_s")),
            "unjudged": run.unjudged,
        }
    )


@require_safe
def looks(request: HttpRequest, run_id: UUID, window: int) -> JsonResponse:
    run, start_s = run_for(request, run_id), window * LOOKS_WINDOW_S
    if start_s > run.seconds:
        raise Http404
    stretches = run.stretches.filter(start_s__lt=start_s + LOOKS_WINDOW_S, end_s__gt=start_s - 1)
    return JsonResponse({"looks": [*chain(*stretches.values_list("looks", flat=True))]})
