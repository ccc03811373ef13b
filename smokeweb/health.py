from collections.abc import Callable

from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse

from smokeweb import runtime

View = Callable[[HttpRequest], HttpResponse]


def answer_health_checks(get_response: View) -> View:
    """Middleware, since a monitor has no login and may know the server by any name."""
    return lambda request: _health() if request.path == "/healthz" else get_response(request)


def _health() -> HttpResponse:
    try:
        connection.ensure_connection()
    except DatabaseError:
        return HttpResponse("The database does not answer.", "text/plain", status=503)
    if not runtime.workers_are_running():
        return HttpResponse("The workers are not running.", "text/plain", status=503)
    return HttpResponse("ok", "text/plain")
