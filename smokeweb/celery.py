"""Celery's configuration. Each kind of work has a queue, so that no backlog delays another.

Work that any machine may take goes through Redis, where there is one. Cameras and alerts are
claimed from the database and queued within the process, so that they go on while Redis is down.
"""

import logging
from functools import cache, partial

from celery import Celery
from django.conf import settings
from django.db import transaction
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)

SHARED_QUEUES = {"analyse_uploads": "uploads", "probe_upload": "probes", "retrain": "retraining"}
OWN_QUEUES = {
    "watch_camera": "cameras",
    "place_cameras": "placement",
    "deliver_alerts": "alerts",
    "attend_mqtt": "mqtt",
    "review_alerts": "review",
    "reconcile": "upkeep",
    "send_heartbeat": "heartbeat",
    "tidy": "tidying",
}
EVERY_S = {"place_cameras": 1, "review_alerts": 1, "reconcile": 2, "send_heartbeat": 30, "tidy": 60}
TASK_MODULES = [f"smokeweb.{name}.tasks" for name in ("alerts", "analysis", "operations")]
STALE_S = 30
"""The reconciler has long since sent another by then."""

own_queues: set[str] = set()
"""Those that this process works on."""


def build_app(queue: str | None = None) -> Celery:
    redis = settings.REDIS_URL if queue in SHARED_QUEUES.values() else None
    timeouts = {"socket_connect_timeout": 2, "socket_timeout": 5, "health_check_interval": 10}
    app = Celery("smokeweb", set_as_current=False, include=TASK_MODULES)
    app.conf.update(
        broker_url=redis or "memory://localhost/",
        broker_transport_options=timeouts if redis else {"polling_interval": 0.05},
        broker_connection_max_retries=None,
        task_publish_retry_policy={"max_retries": 1},
        task_routes={task: {"queue": own} for task, own in (SHARED_QUEUES | OWN_QUEUES).items()},
        task_ignore_result=True,
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=1,
        beat_schedule={
            task: {"task": task, "schedule": every_s, "options": {"expires": every_s}}
            for task, every_s in EVERY_S.items()
        },
    )
    return app


app = build_app()
app.set_default()


def enqueue(task: str, *arguments: object) -> None:
    """Sends a task once the transaction commits. If it is lost, the reconciler sends it again."""
    if task in SHARED_QUEUES or OWN_QUEUES[task] in own_queues:
        transaction.on_commit(partial(_send, task, arguments))


def _send(task: str, arguments: tuple[object, ...]) -> None:
    try:
        _sender(SHARED_QUEUES.get(task)).send_task(task, arguments, expires=STALE_S)
    except OperationalError as error:
        logger.warning("Redis does not answer, so %s waits: %s", task, error)


_sender = cache(build_app)
