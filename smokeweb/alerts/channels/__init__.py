"""The ways out: a signed webhook, MQTT, and all that Apprise knows. The URL's scheme chooses."""

from importlib import import_module
from typing import Any, Protocol, cast

from smokeweb.alerts.guard import guarded
from smokeweb.alerts.models import Alert, Target

TIMEOUT_S = 8
WEBHOOK, MQTT = "Webhook", "MQTT"
MODULES = {"http": "webhook", "https": "webhook", "mqtt": "mqtt", "mqtts": "mqtt"}


class Channel(Protocol):
    def service_of(self, url: str) -> str:
        """Its name. Raises Undelivered if the URL cannot work."""

    def send(self, target: Target, alert: Alert) -> None:
        """Raises Undelivered."""


def channel_for(url: str) -> Channel:
    """Loaded on first use, since Apprise takes a second and most sites need none of it."""
    name = MODULES.get(url.partition("://")[0].lower(), "services")
    return cast(Channel, import_module(f"{__package__}.{name}"))


def service_of(url: str) -> str:
    channel = channel_for(url)
    with guarded():
        return channel.service_of(url)


def send(target: Target, alert: Alert) -> None:
    channel = channel_for(target.url)
    with guarded():
        channel.send(target, alert)


def payload_of(alert: Alert) -> dict[str, Any]:
    data = {"id": str(alert.pk), **alert.data}
    return {"type": alert.kind, "timestamp": alert.created_at.isoformat(), "data": data}
