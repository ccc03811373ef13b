from contextlib import closing

from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from redis import Redis
from redis.exceptions import RedisError

from smokeweb import runtime
from smokeweb.middleware import View


def answer_health_checks(get_response: View) -> View:
    """Middleware, since a monitor has no login and may know the server by any name."""

    def view(request: HttpRequest) -> HttpResponse:
        if request.path != "/healthz":
            return get_response(request)
        cause = ailment()
        return HttpResponse(cause or "ok", "text/plain", status=503 if cause else 200)

    return view


def ailment() -> str | None:
    try:
        connection.ensure_connection()
        if settings.REDIS_URL:
            with closing(Redis.from_url(settings.REDIS_URL, socket_timeout=2, retry=None)) as redis:
                redis.ping()
    except Error:
        return "The database does not answer."
    except RedisError:
        return "Redis does not answer."
    return "The workers are not running." if runtime.has_failed() else None
