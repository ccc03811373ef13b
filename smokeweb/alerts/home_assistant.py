"""Keeps an MQTT rule's cameras in Home Assistant, as sensors that go unavailable if we die."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack

from django.conf import settings
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac
from paho.mqtt.client import Client

from smokeweb import runtime
from smokeweb.alerts.channels import MQTT
from smokeweb.alerts.channels.mqtt import OFFLINE, ONLINE, connected, run_until, topic_of
from smokeweb.alerts.delivery import note_error
from smokeweb.alerts.guard import guarded
from smokeweb.alerts.models import Rule, Undelivered
from smokeweb.leases import lapsed, new_lease, renewal

DISCOVERY = "homeassistant/binary_sensor"
SENSORS = {"smoke": "smoke", "fault": "problem"}
"""With Home Assistant's device class."""
SYNC_EVERY_S = 1


def unattended() -> QuerySet[Rule]:
    return Rule.objects.filter(lapsed(), service=MQTT, enabled=True)


def attend(rule_id: int) -> None:
    """After a failure the lease is left to lapse, which spaces out the attempts."""
    lease = new_lease()
    if unattended().filter(pk=rule_id).update(**lease):
        rule = Rule.objects.get(pk=rule_id)
        held = Rule.objects.filter(pk=rule.pk, lease=str(lease["lease"]), sealed=rule.sealed)
        try:
            _Presence(rule, held.filter(enabled=True)).keep()
        except Undelivered as error:
            note_error(rule, str(error))


class _Presence:
    def __init__(self, rule: Rule, held: QuerySet[Rule]) -> None:
        self._rule, self._held = rule, held
        self._topic = topic_of(rule.target.url)
        self._status = f"{self._topic}/rules/{rule.pk}/status"
        # Another server may use the same broker. The same name pushes out a worker that hangs.
        self._name = f"smokeweb_{salted_hmac('smokeweb.mqtt', '').hexdigest()[:6]}_{rule.pk}"
        self._retained: dict[str, str] = {}

    def keep(self) -> None:
        with ExitStack() as stack:
            with guarded():
                url = self._rule.target.url
                client = stack.enter_context(connected(url, self._name, self._status))
            note_error(self._rule, "")
            while not runtime.stopping.is_set() and self._held.update(**renewal()):
                self._retain(client, dict(self._topics()))
                due_s = time.monotonic() + SYNC_EVERY_S
                run_until(client, lambda due_s=due_s: time.monotonic() > due_s)  # type: ignore[misc]
            is_gone = not Rule.objects.filter(pk=self._rule.pk, sealed=self._rule.sealed)
            self._retain(client, {} if is_gone else self._retained | {self._status: OFFLINE})
            self._held.update(lease=None)

    def _retain(self, client: Client, wanted: dict[str, str]) -> None:
        """An empty message removes a retained one, and with it a sensor."""
        for topic, message in (dict.fromkeys(self._retained, "") | wanted).items():
            if self._retained.get(topic) != message:
                run_until(client, client.publish(topic, message, qos=1, retain=True).is_published)
        self._retained = wanted

    def _topics(self) -> Iterator[tuple[str, str]]:
        rule = Rule.objects.prefetch_related("cameras").filter(pk=self._rule.pk).first()
        for camera in rule.site.cameras.present() if rule else ():
            if not (rule and rule.covers(camera.pk)):
                continue
            state = f"{self._topic}/cameras/{camera.pk}"
            device = {
                "identifiers": [f"{self._name}_{camera.pk}"],
                "name": camera.name,
                "manufacturer": "smokeweb",
                "configuration_url": f"{settings.LINK_URL}/cameras/{camera.pk}/",
            }
            is_on = {"smoke": camera.state == "smoke", "fault": camera.fault or camera.paused}
            for sensor, device_class in SENSORS.items():
                config = {
                    "unique_id": f"{self._name}_{camera.pk}_{sensor}",
                    "device_class": device_class,
                    "state_topic": f"{state}/{sensor}",
                    "availability_topic": self._status,
                    "device": device,
                }
                yield f"{DISCOVERY}/{config['unique_id']}/config", json.dumps(config)
                yield f"{state}/{sensor}", "ON" if is_on[sensor] else "OFF"
        yield self._status, ONLINE
