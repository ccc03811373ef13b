"""Celery's configuration. Each kind of work has a queue, so that no backlog delays another."""

from celery import Celery
from django.db import transaction

RECONCILE_EVERY_S = 2
QUEUES = {
    "analyse_uploads": "uploads",
    "watch_camera": "cameras",
    "probe_upload": "probes",
    "retrain": "retraining",
    "reconcile": "upkeep",
}


def build_app() -> Celery:
    app = Celery("smokeweb", set_as_current=False, include=["smokeweb.analysis.tasks"])
    app.conf.update(
        broker_url="memory://localhost/",
        broker_transport_options={"polling_interval": 0.05},
        task_routes={task: {"queue": queue} for task, queue in QUEUES.items()},
        task_ignore_result=True,
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=1,
        beat_scheduler="celery.beat:Scheduler",
        beat_schedule={"reconcile": {"task": "reconcile", "schedule": RECONCILE_EVERY_S}},
    )
    return app


app = build_app()
app.set_default()


def enqueue(task: str, *arguments: object) -> None:
    """Sends a task once the transaction commits. If it is lost, the reconciler sends it again."""
    transaction.on_commit(lambda: app.send_task(task, arguments), robust=True)
