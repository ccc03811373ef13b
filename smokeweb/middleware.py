"""What every request and reply passes through, whatever its view."""

import sys
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults

from smokeweb.outages import DATABASE_AWAY

View = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "media-src 'self' blob:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)


def behind_a_proxy(get_response: View) -> View:
    """The server speaks no TLS, so an https:// address means that a proxy does."""

    def view(request: HttpRequest) -> HttpResponse:
        if settings.SECURE_SSL_REDIRECT:
            request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
            # Only the last address is the proxy's own word.
            client = request.META.get("HTTP_X_FORWARDED_FOR", "").rpartition(",")[2]
            with suppress(ValueError):
                request.META["REMOTE_ADDR"] = str(ip_address(client.strip()))
        return get_response(request)

    return view


def content_security_policy(get_response: View) -> View:
    def view(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = POLICY
        return response

    return view


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), DATABASE_AWAY):
        detail = {"detail": "The database does not answer. Try again shortly."}
        return JsonResponse(detail, status=503, headers={"Retry-After": "2"})
    return defaults.server_error(request)
