"""One notice once a camera's trouble has lasted, and one when it is over."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from smokeweb.alerts import notices
from smokeweb.alerts.models import Alert, Kind, Mute, Rule
from smokeweb.cameras.kinds import FaultKind
from smokeweb.cameras.models import Camera, Fault

CALM = timedelta(seconds=15)
"""Faults with less than this between them are one spell."""
LONGEST_CHAIN = 200


def consider_all() -> None:
    now = timezone.now()
    standing = Alert.objects.filter(is_standing=True)
    may_be_over = Q(camera__is_analysing=True) | Q(camera__paused=True) | Q(rule__enabled=False)
    candidates = standing.filter(may_be_over | Q(camera__deleted_at__isnull=False))
    for alert in candidates.select_related("rule__site", "camera"):
        _end_if_over(alert, now)
    rules = Rule.objects.filter(enabled=True, faults=True).select_related("site")
    for rule in rules.prefetch_related("cameras"):
        for fault in _ripe(rule, now) if rule.is_on_duty(now) else ():
            if rule.covers(fault.camera_id):
                _tell_if_lasting(rule, fault, now)


def _ripe(rule: Rule, now: datetime) -> QuerySet[Fault]:
    """Those that nothing holds back, and that may have lasted. A site's may all come at once."""
    camera = OuterRef("camera")
    since = now - timedelta(seconds=rule.cooldown_s)
    before = Fault.objects.filter(camera=camera, ended_at__gt=OuterRef("started_at") - CALM)
    unordered = rule.site.faults.order_by()  # Or SQLite would walk the ended ones too.
    return unordered.select_related("camera").filter(
        Q(started_at__lte=now - timedelta(seconds=rule.fault_after_s)) | Exists(before),
        ~Exists(rule.alerts.filter(camera=camera, is_standing=True)),
        ~Exists(rule.alerts.filter(camera=camera, kind=Kind.FAULT, created_at__gt=since)),
        ~Exists(Mute.objects.over(rule.site_id, camera)),
        ended_at=None,
        kind__in=_minded_by(rule),
    )


def _minded_by(rule: Rule) -> list[FaultKind]:
    return [kind for kind in FaultKind if _minds(rule, kind)]


def _minds(rule: Rule, kind: str | None) -> bool:
    """Dusk on an outdoor camera pages nobody."""
    if kind == FaultKind.TOO_DARK:
        return rule.faults and rule.darkness
    return rule.faults and kind not in (None, FaultKind.PAUSED)


def _tell_if_lasting(rule: Rule, fault: Fault, now: datetime) -> None:
    first = _first_of_spell(rule, fault)
    if now - first.started_at >= timedelta(seconds=rule.fault_after_s):
        notices.of_fault(rule, first, fault)


def _first_of_spell(rule: Rule, fault: Fault) -> Fault:
    first = fault
    for earlier in fault.camera.faults.exclude(pk=fault.pk)[:LONGEST_CHAIN].iterator(chunk_size=4):
        is_joined = first.started_at - (earlier.ended_at or first.started_at) < CALM
        if not (is_joined and _minds(rule, earlier.kind)):
            break
        first = earlier
    return first


def _end_if_over(alert: Alert, now: datetime) -> None:
    """Whoever heard of the fault hears of its end, muted or not. A pause ends it in silence."""
    camera = alert.camera
    assert camera
    is_dropped = camera.paused or camera.deleted_at or not alert.rule.enabled
    if is_dropped or _has_recovered(alert.rule, camera, now):
        with transaction.atomic():
            Alert.objects.filter(pk=alert.pk).update(is_standing=False)
            if not is_dropped:
                notices.of_recovery(alert)


def _has_recovered(rule: Rule, camera: Camera, now: datetime) -> bool:
    if not camera.is_analysing or _minds(rule, camera.fault):
        return False
    recent = camera.faults.filter(ended_at__gt=now - CALM).values_list("kind", flat=True)
    return not any(_minds(rule, kind) for kind in recent)
