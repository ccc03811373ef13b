"""What an alert says, and its entry in the outbox."""

import uuid
from datetime import datetime
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from smokeweb.alerts.models import Alert, Kind, Rule
from smokeweb.cameras.kinds import ADVICE
from smokeweb.cameras.models import Camera, Fault
from smokeweb.celery import enqueue
from smokeweb.events.models import Event
from smokeweb.signals import announce

NAMESPACE = uuid.UUID("0b1d6f4e-5a0c-4c53-9d2e-6b7f3c1a8e90")
HEADLINES = {
    Kind.SMOKE: "Smoke on {}",
    Kind.GROWN: "The smoke on {} has grown",
    Kind.REMINDER: "Nobody has acknowledged the smoke on {}",
}
COMPASS = "N", "NE", "E", "SE", "S", "SW", "W", "NW"


def of_smoke(rule: Rule, kind: Kind, number: int, event: Event, picture: bytes) -> None:
    """`number` counts the rule's alerts of this event."""
    camera = event.camera
    assert camera
    text = f"The alarm came on {_local(event.alarm_at, rule)}."
    if event.bearing is not None:
        text += f" Bearing {event.bearing:.0f}° ({COMPASS[round(event.bearing / 45) % 8]})"
        has_place = camera.latitude is not None
        text += f" from {camera.latitude}, {camera.longitude}." if has_place else "."
    if camera.kind == "demo":
        text += " This is the demo camera's synthetic smoke."
    facts = {
        "id": str(event.pk),
        "started_at": event.started_at.isoformat(),
        "alarm_at": event.alarm_at.isoformat(),
        "score": event.score,
        "box": list(event.box),
        "bearing": event.bearing,
        "frame_url": event.frame_url and _link(event.frame_url),
    }
    data = _data(
        rule, camera, HEADLINES[kind].format(camera), text, reverse("event", args=[event.pk])
    )
    more = {"event": event, "area": event.area, "picture": picture}
    _add(rule, kind, f"{event.pk} {number}", camera, data | {"event": facts}, **more)


def of_fault(rule: Rule, first: Fault, latest: Fault) -> None:
    """For a spell of faults."""
    camera, cause = latest.camera, latest.cause or ADVICE.get(latest.kind, "")
    text = f"It has not been watched well since {_local(first.started_at, rule)}. {cause}".strip()
    title, path = f"{camera}: {latest.get_kind_display()}", reverse("camera", args=[camera.pk])
    facts = {"kind": latest.kind, "cause": cause, "started_at": first.started_at.isoformat()}
    data = _data(rule, camera, title, text, path) | {"fault": facts}
    _add(rule, Kind.FAULT, f"fault {first.pk}", camera, data, is_standing=True)


def of_recovery(fault: Alert) -> None:
    camera = fault.camera
    assert camera
    text = "It is too dark to see smoke." if camera.fault else "It is being watched again."
    data = _data(fault.rule, camera, f"{camera} is back", text, reverse("camera", args=[camera.pk]))
    _add(fault.rule, Kind.RECOVERED, str(fault.pk), camera, data | {"fault": fault.data["fault"]})


def of_test(rule: Rule, picture: bytes) -> Alert:
    text = "This is only a test. Alerts of this rule arrive here."
    data = _data(rule, None, "Test of smokeweb", text, reverse("dashboard", args=[rule.site_id]))
    return _add(rule, Kind.TEST, str(uuid.uuid4()), None, data, picture=picture)


def _data(rule: Rule, camera: Camera | None, title: str, text: str, path: str) -> dict[str, Any]:
    return {
        "title": f"{title} ({rule.site})",
        "text": text,
        "link": _link(path),
        "site": {"id": rule.site_id, "name": rule.site.name},
        "camera": camera and {"id": camera.pk, "name": camera.name},
    }


def _add(
    rule: Rule, kind: Kind, cause: str, camera: Camera | None, data: object, **more: object
) -> Alert:
    values = {"site": rule.site, "rule": rule, "kind": kind, "camera": camera, "data": data, **more}
    values |= dict.fromkeys(("created_at", "due_at"), timezone.now())
    alert, is_new = Alert.objects.get_or_create(
        values, pk=uuid.uuid5(NAMESPACE, f"{rule.pk} {cause}")
    )
    if is_new:
        enqueue("deliver_alerts", rule.pk)
        announce(Alert, alert.pk, alert.site_id)
    return alert


def _link(path: str) -> str:
    return f"{settings.LINK_URL}{path}"


def _local(moment: datetime, rule: Rule) -> str:
    return f"{moment.astimezone(rule.site.zone):%a %d %b at %H:%M:%S %Z}"
