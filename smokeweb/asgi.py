import os

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import CookieMiddleware
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "smokeweb.settings")
http = get_asgi_application()

from smokeweb.dashboard.sockets import socket_patterns  # noqa: E402  Needs the apps loaded.

application = ProtocolTypeRouter(
    {"http": http, "websocket": CookieMiddleware(URLRouter(socket_patterns))}
)
