from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, JsonResponse

from smokeweb.sites.models import Token

PATHS_FOR_PROGRAMS = "/api/", "/media/"


def bearer_token(request: HttpRequest) -> str | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


class LoginOrTokenRequired(LoginRequiredMiddleware):
    """Closes every view that does not opt out. A token opens the API and media, and no page."""

    def process_request(self, request: HttpRequest) -> None:
        token = bearer_token(request)
        if token is not None and request.path.startswith(PATHS_FOR_PROGRAMS):
            request.user = Token.holder(token) or AnonymousUser()

    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        if not request.path.startswith(PATHS_FOR_PROGRAMS) or request.path == "/api/v1/docs":
            return super().handle_no_permission(request, view_func)
        detail = {"detail": "Log in, or send a valid token as 'Authorization: Bearer TOKEN'."}
        return JsonResponse(detail, status=401, headers={"WWW-Authenticate": "Bearer"})
