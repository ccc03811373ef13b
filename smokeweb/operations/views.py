from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from smokeweb.health import ailment
from smokeweb.operations.metrics import exposition
from smokeweb.operations.vitals import Vitals
from smokeweb.sites.access import user_of
from smokeweb.sites.middleware import bearer_token
from smokeweb.sites.models import Token


@require_safe
def system(request: HttpRequest) -> HttpResponse:
    if not user_of(request).is_superuser:
        raise PermissionDenied("Only the server's administrators can see this.")
    setup = {
        "Database": connection.display_name,
        "Queues and news": "Redis" if settings.REDIS_URL else "In this process",
        "Media": "S3" if settings.S3 else settings.MEDIA_ROOT,
        "Heartbeat": "On" if settings.HEARTBEAT_URL else "Off: nobody hears if this server stops",
    }
    context = {"vitals": Vitals.now(), "setup": setup, "ailment": ailment()}
    return render(request, "operations/system.html", context)


@login_not_required
def metrics(request: HttpRequest) -> HttpResponse:
    """For SMOKEWEB_METRICS_TOKEN, which opens nothing else, or an administrator's API token."""
    token = bearer_token(request) or ""
    is_own = token and constant_time_compare(token, settings.METRICS_TOKEN)
    if is_own or ((holder := Token.holder(token)) and holder.is_superuser):
        return HttpResponse(exposition(), CONTENT_TYPE_PLAIN_0_0_4)
    headers = {"WWW-Authenticate": "Bearer"}
    return HttpResponse("This needs the metrics token.", "text/plain", 401, headers=headers)
