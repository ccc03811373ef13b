from celery import shared_task
from django.db.models import Q

from smokeweb.alerts import actions, channels, delivery, faults, home_assistant, smoke
from smokeweb.alerts.models import Rule
from smokeweb.celery import enqueue


@shared_task(name="deliver_alerts")
def deliver_alerts(rule_id: int) -> None:
    delivery.deliver_due(rule_id)


@shared_task(name="attend_mqtt")
def attend_mqtt(rule_id: int) -> None:
    home_assistant.attend(rule_id)


@shared_task(name="review_alerts")
def review_alerts() -> None:
    """All that falls due with time alone. Every worker does it, and none is harmed by another."""
    for rule_id in delivery.due().order_by().values_list("rule", flat=True).distinct():
        enqueue("deliver_alerts", rule_id)
    for rule_id in home_assistant.unattended().values_list("pk", flat=True):
        enqueue("attend_mqtt", rule_id)
    actions.forget_expired_mutes()
    smoke.consider_all()
    faults.consider_all()
    if Rule.objects.filter(~Q(service__in=[channels.WEBHOOK, channels.MQTT])).exists():
        channels.channel_for("")  # Loads Apprise ahead of the first alarm.
