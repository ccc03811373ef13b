"""Every change that a person makes to rules and mutes. Each is logged."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from smokeweb import storage
from smokeweb.alerts import notices
from smokeweb.alerts.forms import RuleForm
from smokeweb.alerts.models import Alert, Kind, Mute, Rule, State
from smokeweb.cameras.models import Camera
from smokeweb.signals import announce
from smokeweb.sites.models import Site


@transaction.atomic
def save(form: RuleForm, user: User) -> Rule:
    deed = "Changed" if form.instance.pk else "Added"
    rule: Rule = form.save()
    rule.alerts.filter(state=State.PENDING).exclude(error="").update(due_at=timezone.now())
    _record(rule, user, deed)
    return rule


@transaction.atomic
def delete(rule: Rule, user: User) -> None:
    _record(rule, user, "Deleted")
    rule.delete()


@transaction.atomic
def test(rule: Rule) -> Alert:
    """It takes the way of a real alert, with the site's latest picture, and is tried once."""
    if waiting := rule.alerts.filter(kind=Kind.TEST, state=State.PENDING).first():
        return waiting
    event = rule.site.events.exclude(frame="").exclude(camera=None).first()
    return notices.of_test(rule, storage.read_or_nothing(event.frame) if event else b"")


@transaction.atomic
def mute(site: Site, camera: Camera | None, span: timedelta, user: User) -> Mute:
    """It replaces an earlier mute of the same cameras."""
    site.mutes.filter(camera=camera).delete()
    new = site.mutes.create(camera=camera, until=timezone.now() + span, created_by=user)
    site.log(user, f"Muted {new} until {new.until.astimezone(site.zone):%d %b, %H:%M}")
    announce(Site, site.pk, site.pk)
    return new


@transaction.atomic
def unmute(ended: Mute, user: User) -> None:
    ended.site.log(user, f"Ended the mute of {ended}")
    ended.delete()
    announce(Site, ended.site_id, ended.site_id)


def forget_expired_mutes() -> None:
    for expired in Mute.objects.filter(until__lte=timezone.now()):
        expired.delete()
        announce(Site, expired.site_id, expired.site_id)


def _record(rule: Rule, user: User, deed: str) -> None:
    rule.site.log(user, f"{deed} the alert rule {rule}")
    announce(Rule, rule.pk, rule.site_id)
