"""Renders each change once, and pushes the HTML to every open page of its site."""

from typing import Any

from django.db.models import Model, QuerySet
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.template.loader import render_to_string
from django.utils import timezone

from smokeweb import runtime
from smokeweb.dashboard import rows
from smokeweb.events.models import Event
from smokeweb.signals import announce, changed
from smokeweb.sites.models import Membership
from smokeweb.uploads.models import Upload


def group_of(site_id: int) -> str:
    return f"site-{site_id}"


@receiver(changed, sender=Upload)
def _push_upload(pk: int, site_id: int, **_: Any) -> None:
    _push("upload", rows.upload_rows(), pk, site_id)


@receiver(changed, sender=Event)
def _push_event(pk: object, site_id: int, **_: Any) -> None:
    _push("event", rows.event_rows(), pk, site_id)


def _push(name: str, queryset: QuerySet[Any], pk: object, site_id: int) -> None:
    stamp = rows.stamp()
    if row := queryset.filter(pk=pk).first():
        with timezone.override(row.site.zone):
            html = render_to_string(f"live/{name}.html", {name: row, "stamp": stamp})
        news: dict[str, str] = {"html": html}
    else:
        news = {"removed": f"{name}-{pk}"}
    runtime.publish(group_of(site_id), {"type": "news", "news": news})


@receiver([post_save, post_delete], sender=Membership)
def _announce_membership(sender: type[Model], instance: Membership, **_: Any) -> None:
    announce(sender, instance.pk, instance.site_id)


@receiver(changed, sender=Membership)
def _recheck_sockets(site_id: int, **_: Any) -> None:
    runtime.publish(group_of(site_id), {"type": "recheck"})
