"""One notice once a camera's trouble has lasted, and one when it is over."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from smokeweb.alerts import notices
from smokeweb.alerts.models import Alert, Kind, Mute, Rule
from smokeweb.alerts.rules import rules_for
from smokeweb.cameras.kinds import FaultKind
from smokeweb.cameras.models import Camera, Fault

CALM = timedelta(seconds=15)
"""Faults with less than this between them are one spell."""
LONGEST_CHAIN = 200


def consider_all() -> None:
    now = timezone.now()
    standing = list(Alert.objects.filter(is_standing=True).select_related("rule__site", "camera"))
    for alert in standing:
        _end_if_over(alert, now)
    told = {(alert.rule_id, alert.camera_id) for alert in standing}
    open_faults = Fault.objects.filter(ended_at=None, site__alert_rules__faults=True).distinct()
    for fault in open_faults.exclude(kind=FaultKind.PAUSED).select_related("camera"):
        for rule in rules_for(fault.camera):
            if (rule.pk, fault.camera_id) not in told and _minds(rule, fault.kind):
                _tell_if_lasting(rule, fault, now)


def _minds(rule: Rule, kind: str | None) -> bool:
    """Dusk on an outdoor camera pages nobody."""
    if kind == FaultKind.TOO_DARK:
        return rule.faults and rule.darkness
    return rule.faults and kind not in (None, FaultKind.PAUSED)


def _tell_if_lasting(rule: Rule, fault: Fault, now: datetime) -> None:
    first = _first_of_spell(rule, fault)
    since = now - timedelta(seconds=rule.cooldown_s)
    if (
        now - first.started_at >= timedelta(seconds=rule.fault_after_s)
        and rule.is_on_duty(now)
        and not Mute.objects.over(fault.camera).exists()
        and not rule.alerts.filter(kind=Kind.FAULT, camera=fault.camera, created_at__gt=since)
    ):
        notices.of_fault(rule, first, fault)


def _first_of_spell(rule: Rule, fault: Fault) -> Fault:
    first = fault
    for earlier in fault.camera.faults.exclude(pk=fault.pk)[:LONGEST_CHAIN]:
        is_joined = first.started_at - (earlier.ended_at or first.started_at) < CALM
        if not (is_joined and _minds(rule, earlier.kind)):
            break
        first = earlier
    return first


@transaction.atomic
def _end_if_over(alert: Alert, now: datetime) -> None:
    """Whoever heard of the fault hears of its end, muted or not. A pause ends it in silence."""
    camera = alert.camera
    assert camera
    is_dropped = camera.paused or camera.deleted_at or not alert.rule.enabled
    if is_dropped or _has_recovered(alert.rule, camera, now):
        Alert.objects.filter(pk=alert.pk).update(is_standing=False)
        if not is_dropped:
            notices.of_recovery(alert)


def _has_recovered(rule: Rule, camera: Camera, now: datetime) -> bool:
    if not camera.is_analysing or _minds(rule, camera.fault):
        return False
    recent = camera.faults.filter(ended_at__gt=now - CALM).values_list("kind", flat=True)
    return not any(_minds(rule, kind) for kind in recent)
