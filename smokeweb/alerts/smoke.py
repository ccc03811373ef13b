"""Decides which rules are owed an alert of an event. Asking again is always harmless.

Nothing is remembered of what a mute, a cool-down or an off-hour held back: the event is asked
about for as long as it is open, and so alerts as soon as they end.
"""

from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from smokeweb import storage
from smokeweb.alerts import notices
from smokeweb.alerts.models import Alert, Kind, Mute, Rule
from smokeweb.alerts.rules import rules_for
from smokeweb.events.models import Event, Verdict

GROWTH, LEAST_GROWTH = 2, 0.05
"""Grown markedly: its box has doubled, and gained this share of the picture."""
REMIND_FOR = timedelta(hours=24)


def consider(event: Event, picture: bytes | None = None, is_new: bool = False) -> None:
    """`is_new` lets an event alert that ended before it could be recorded."""
    camera, now = event.camera, timezone.now()
    assert camera
    rules = [rule for rule in rules_for(camera) if rule.smoke and rule.is_on_duty(now)]
    if not rules or Mute.objects.over(camera.site_id, camera).exists():
        return
    earlier = list(event.alerts.all())
    for rule in rules:
        own = [alert for alert in earlier if alert.rule_id == rule.pk]
        if kind := _owed(rule, event, own, now, event.is_open or is_new):
            picture = picture or storage.read_or_nothing(event.frame)
            notices.of_smoke(rule, kind, len(own), event, picture)


def consider_all() -> None:
    since = timezone.now() - REMIND_FOR
    reminding = list(Rule.objects.filter(remind_s__gt=0).values_list("site", flat=True))
    recent = Alert.objects.filter(site__in=reminding, created_at__gt=since, kind=Kind.SMOKE)
    waiting = recent.filter(event__acknowledged_at=None).exclude(event=None).order_by()
    open_ids = Event.objects.filter(is_open=True).order_by().values_list("pk", flat=True)
    wanted = Q(pk__in=[*open_ids, *waiting.values_list("event", flat=True)])
    for event in Event.objects.filter(wanted).select_related("camera", "run__recording"):
        consider(event)


def _owed(rule: Rule, event: Event, own: list[Alert], now: datetime, is_open: bool) -> Kind | None:
    """`own` are the rule's alerts of the event, newest first."""
    if event.acknowledged_at and is_open and _has_grown(event, own):
        return Kind.GROWN
    if not own:
        is_news = is_open and event.verdict != Verdict.FALSE_ALARM
        return Kind.SMOKE if is_news and not _is_cooling(rule, event, now) else None
    is_unheard = rule.remind_s and not event.acknowledged_at and own[0].sent_at
    is_due = is_unheard and own[0].created_at + timedelta(seconds=rule.remind_s) <= now
    return Kind.REMINDER if is_due else None


def _has_grown(event: Event, own: list[Alert]) -> bool:
    known = max([event.acknowledged_area, *(alert.area for alert in own)])
    return event.area >= max(GROWTH * known, known + LEAST_GROWTH)


def _is_cooling(rule: Rule, event: Event, now: datetime) -> bool:
    """A second plume, elsewhere in the picture, is never held back."""
    since = now - timedelta(seconds=rule.cooldown_s)
    lately = rule.alerts.filter(kind=Kind.SMOKE, camera=event.camera_id, created_at__gt=since)
    boxes = lately.exclude(event=None).values_list("event__box", flat=True)
    return bool(rule.cooldown_s) and any(map(event.touches, boxes))
