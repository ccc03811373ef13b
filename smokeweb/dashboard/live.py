"""Renders each change once, and pushes the HTML to every open page of its site."""

import base64
import json
from typing import Any
from uuid import UUID

from django.db.models import Model, QuerySet
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.template.loader import render_to_string
from django.utils import timezone

from smokeweb import push
from smokeweb.alerts.models import Alert, Rule
from smokeweb.alerts.rules import covers_of
from smokeweb.analysis.messages import Preview, Status
from smokeweb.cameras.models import Camera
from smokeweb.dashboard import rows
from smokeweb.events.models import Event, Recording
from smokeweb.learning.models import SiteModel
from smokeweb.signals import announce, changed, previewed
from smokeweb.sites.models import Membership, Site
from smokeweb.uploads.models import Upload


def group_of(site_id: int) -> str:
    return f"site-{site_id}"


def preview_group_of(site_id: int) -> str:
    return f"previews-{site_id}"


@receiver(changed, sender=Upload)
def _push_upload(pk: int, site_id: int, **_: Any) -> None:
    _push("upload", rows.upload_rows(), pk, site_id)


@receiver(changed, sender=Camera)
def _push_camera(pk: int, site_id: int, **_: Any) -> None:
    _push("camera", rows.camera_rows(), pk, site_id)


@receiver(changed, sender=Event)
def _push_event(pk: object, site_id: int, **_: Any) -> None:
    event = _push("event", rows.event_rows(), pk, site_id)
    if event and event.camera_id:
        _push_camera(event.camera_id, site_id)


@receiver(changed, sender=Recording)
def _push_marks(pk: UUID, site_id: int, **_: Any) -> None:
    for upload in Upload.objects.filter(recording=pk):
        _push_upload(upload.pk, site_id)
    for event in Event.objects.filter(run__recording=pk).exclude(camera=None):
        _push_event(event.pk, site_id)


@receiver(changed, sender=SiteModel)
def _push_model(pk: int, site_id: int, **_: Any) -> None:
    _push("model", rows.model_rows(), pk, site_id)


@receiver(changed, sender=Rule)
def _push_rule(pk: int, site_id: int, **_: Any) -> None:
    _push("rule", rows.rule_rows(), pk, site_id)


@receiver(changed, sender=Alert)
def _push_alert(pk: UUID, site_id: int, **_: Any) -> None:
    _push("alert", rows.alert_rows(), pk, site_id)


@receiver(changed, sender=Site)
@receiver(changed, sender=Rule)
def _push_cover(site_id: int, **_: Any) -> None:
    stamp = rows.stamp()
    for cover in covers_of(Site.objects.filter(pk=site_id)):
        html = render_to_string("parts/cover.html", {"cover": cover, "stamp": stamp})
        _tell(site_id, {"html": html})


def _push(name: str, queryset: QuerySet[Any], pk: object, site_id: int) -> Any:
    stamp, news = rows.stamp(), {"removed": f"{name}-{pk}"}
    if row := queryset.filter(pk=pk).first():
        with timezone.override(row.site.zone):
            news = {"html": render_to_string(f"live/{name}.html", {name: row, "stamp": stamp})}
    _tell(site_id, news)
    return row


def _tell(site_id: int, news: dict[str, str]) -> None:
    push.publish(group_of(site_id), {"type": "news", "text": json.dumps(news)})


@receiver(previewed)
def _push_preview(camera: Camera, preview: Preview, status: Status, **_: Any) -> None:
    contents = {
        "camera": camera.pk,
        "frame_at": preview.frame_at,
        "picture": _data_url(preview.jpeg),
        "vci": preview.vci_jpeg and _data_url(preview.vci_jpeg),
        "blocks": {str(block): score for block, score in preview.blocks.items()},
        "boxes": [list(box) for box in preview.boxes],
        "lag_s": status.lag_s,
        "looks_per_s": status.looks_per_s,
        "description": status.description,
    }
    push.publish(preview_group_of(camera.site_id), {"type": "preview", "preview": contents})


def _data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


@receiver([post_save, post_delete], sender=Membership)
def _announce_membership(sender: type[Model], instance: Membership, **_: Any) -> None:
    announce(sender, instance.pk, instance.site_id)


@receiver(changed, sender=Membership)
def _recheck_sockets(site_id: int, **_: Any) -> None:
    push.publish(group_of(site_id), {"type": "recheck"})
