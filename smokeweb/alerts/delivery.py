"""Sends what is in the outbox, at least once. An alert counts as sent only after it was."""

import logging
from collections import defaultdict
from datetime import datetime, timedelta
from threading import Semaphore

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from smokeweb import runtime
from smokeweb.alerts import channels
from smokeweb.alerts.models import Alert, Kind, Rule, State, Undelivered
from smokeweb.signals import announce

logger = logging.getLogger(__name__)

SENDING = timedelta(seconds=20)
"""An attempt that has not reported back by then is taken to have died."""
AT_ONCE = 3
"""For each rule, so that a slow receiver cannot take up the threads of the others."""
FIRST_RETRY_S, LONGEST_RETRY_S = 2, 300
RETRY_SHARE = 0.15
"""Of an alert's age: a receiver that was down for a minute has it ten seconds later."""
GIVE_UP = timedelta(days=3)

_room_by_rule: dict[int, Semaphore] = defaultdict(lambda: Semaphore(AT_ONCE))


def due() -> QuerySet[Alert]:
    """A recovery waits for the notice of its fault."""
    now = timezone.now()
    pending = Alert.objects.filter(state=State.PENDING)
    fault = pending.filter(kind=Kind.FAULT, rule=OuterRef("rule"), camera=OuterRef("camera"))
    is_early = Q(Exists(fault.filter(created_at__lt=OuterRef("created_at"))), kind=Kind.RECOVERED)
    is_wanted = Q(rule__enabled=True) | Q(kind=Kind.TEST)
    return pending.filter(is_wanted, due_at__lte=now).exclude(is_early)


def deliver_due(rule_id: int) -> None:
    if (room := _room_by_rule[rule_id]).acquire(blocking=False):
        try:
            while not runtime.stopping.is_set() and (alert := claim_next(rule_id)):
                attempt(alert)
        finally:
            room.release()


def claim_next(rule_id: int) -> Alert | None:
    """One that was never tried comes first, so that new smoke waits behind no old failure."""
    while alert := due().filter(rule=rule_id).order_by("attempts", "created_at").first():
        unclaimed = Alert.objects.filter(pk=alert.pk, attempts=alert.attempts, state=State.PENDING)
        if unclaimed.update(attempts=F("attempts") + 1, due_at=timezone.now() + SENDING):
            return Alert.objects.defer(None).select_related("rule").get(pk=alert.pk)
    return None


def attempt(alert: Alert) -> None:
    error = ""
    try:
        channels.send(alert.rule.target, alert)
    except Undelivered as refusal:
        error = str(refusal)
    except Exception as unexpected:  # Its text may quote the address.
        error = f"An internal error ({type(unexpected).__name__})."
        logger.error("Alert %s: %s", alert.pk, error)
    _note(alert, error, timezone.now())


def note_error(rule: Rule, error: str) -> None:
    if Rule.objects.filter(pk=rule.pk, sealed=rule.sealed).exclude(error=error).update(error=error):
        announce(Rule, rule.pk, rule.site_id)


@transaction.atomic
def _note(alert: Alert, error: str, now: datetime) -> None:
    age = now - alert.created_at
    outcome: dict[str, object] = {"state": State.SENT, "sent_at": now, "picture": b""}
    if error and (alert.kind == Kind.TEST or age > GIVE_UP):
        outcome = {"state": State.FAILED, "picture": b""}
    elif error:
        wait_s = min(max(FIRST_RETRY_S, RETRY_SHARE * age.total_seconds()), LONGEST_RETRY_S)
        outcome = {"due_at": now + timedelta(seconds=wait_s)}
    pending = Alert.objects.filter(pk=alert.pk, state=State.PENDING)
    pending.update(error=error, **outcome)
    note_error(alert.rule, error)
    announce(Alert, alert.pk, alert.site_id)
