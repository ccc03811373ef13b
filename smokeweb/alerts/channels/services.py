"""Email, chats, push services and SMS gateways, through Apprise."""

import logging
import re
from urllib.parse import unquote

from apprise import Apprise, AppriseAsset, NotifyBase
from apprise.attachment.memory import AttachMemory

from smokeweb.alerts.guard import LOCAL
from smokeweb.alerts.models import Alert, Kind, Target, Undelivered

LOCAL_SCHEMES = {
    *("blink1", "cups", "dbus", "glib", "gnome", "gio", "kde", "macosx", "qt", "swiftdialog"),
    *("syslog", "windows"),
}
TYPES: dict[str, str] = {Kind.FAULT: "warning", Kind.RECOVERED: "success", Kind.TEST: "info"}
ATTEMPTS_WITH_PICTURE = 2
"""After these, every other attempt goes without it, in case it is what the service refuses."""

# With threads of its own, Apprise would leave the guard behind.
_ASSET = AppriseAsset(
    app_id="smokeweb",
    app_desc="smokeweb",
    async_mode=False,
    service_timeout=0,
    image_url_mask="",
    image_url_logo="",
    image_path_mask=False,
)
Apprise.instantiate("json://localhost")  # Loads the plugins now, outside the guard.


def service_of(url: str) -> str:
    return str(_plugin(url).service_name)


def send(target: Target, alert: Alert) -> None:
    plugin, data = _plugin(target.url), alert.data
    has_picture = alert.picture and (alert.attempts <= ATTEMPTS_WITH_PICTURE or alert.attempts % 2)
    picture = AttachMemory(bytes(alert.picture), "smoke.jpg", "image/jpeg")
    result = Apprise(plugin, _ASSET).notify(
        body=f"{data['text']}\n{data['link']}\nAlert {alert.pk}",
        title=data["title"],
        notify_type=TYPES.get(alert.kind, "failure"),
        body_format="text",
        attach=picture if has_picture and plugin.attachment_support else None,
        log_level=logging.WARNING,
    )
    if not result:
        said = " ".join(entry.message for entry in result.logs())
        raise Undelivered(_without(target.url, said)[:300] or "The service did not take it.")


def _plugin(url: str) -> NotifyBase:
    if url.partition("://")[0].lower() in LOCAL_SCHEMES:
        raise Undelivered(LOCAL)
    if not (plugin := Apprise.instantiate(url, _ASSET)):
        raise Undelivered("Apprise does not know this address, or a part of it is missing.")
    if not plugin.enabled:
        raise Undelivered(f"{plugin.service_name} needs a package that the server lacks.")
    return plugin


def _without(url: str, text: str) -> str:
    """The text, less every part of the URL that it quotes."""
    parts = re.findall(r"[^:/@?&=#,]+", url.partition("://")[2])
    for part in sorted({*parts, *map(unquote, parts)}, key=len, reverse=True):
        text = re.sub(
            rf"(?<!\w){re.escape(part)}(?!\w)" if len(part) < 6 else re.escape(part), "…", text
        )
    return text
