"""The vitals for Prometheus. They come from the database, so any web process has them all."""

from collections.abc import Iterable, Iterator

from django.utils import timezone
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily

from smokeweb.alerts.models import Rule
from smokeweb.events.models import Event
from smokeweb.operations.vitals import Vitals

STATES = "starting", "watching", "smoke", "fault", "paused"


def exposition() -> bytes:
    return generate_latest(_Collector())


class _Collector:
    def collect(self) -> Iterator[GaugeMetricFamily]:
        vitals, now = Vitals.now(), timezone.now()
        states, duties, queues = vitals.states, vitals.duties, vitals.queues.items()
        yield _gauge("cameras", "By state.", "state", ((s, states.get(s, 0)) for s in STATES))
        lags = ((camera.pk, camera.lag_s) for camera in vitals.cameras if camera.is_analysing)
        yield _gauge("camera_lag_seconds", "Behind the live picture.", "camera", lags)
        for name, meaning, values in (
            ("up", "Whether it reports.", [duty.worker.is_live for duty in duties]),
            ("load", "In streams.", [duty.load for duty in duties]),
            ("capacity", "In streams.", [duty.worker.capacity for duty in duties]),
        ):
            names = (duty.worker.name for duty in duties)
            yield _gauge(f"worker_{name}", meaning, "worker", zip(names, values, strict=True))
        yield _gauge("queue_length", "Waiting.", "queue", ((n, q.length) for n, q in queues))
        ages = ((name, (now - (queue.oldest or now)).total_seconds()) for name, queue in queues)
        yield _gauge("queue_oldest_seconds", "The longest wait.", "queue", ages)
        failing = Rule.objects.filter(enabled=True).exclude(error="").count()
        yield GaugeMetricFamily("smokeweb_failing_alert_rules", "By their latest attempt.", failing)
        open_events = Event.objects.filter(is_open=True).count()
        yield GaugeMetricFamily("smokeweb_open_events", "Plumes in view now.", open_events)
        if vitals.free_bytes is not None:
            yield GaugeMetricFamily("smokeweb_media_free_bytes", "On its disk.", vitals.free_bytes)


def _gauge(
    name: str, meaning: str, label: str, samples: Iterable[tuple[object, float]]
) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"smokeweb_{name}", meaning, labels=[label])
    for key, value in samples:
        gauge.add_metric([str(key)], value)
    return gauge
