"""Holds a camera's lease, keeps its child process running, and passes on what it reports."""

import logging
import multiprocessing
import time
from collections.abc import Callable
from contextlib import closing, nullcontext, suppress
from datetime import UTC, datetime
from functools import partial
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from detector.errors import InputError
from detector.isolation import STALL_S, JobDied, isolated
from detector.live.faults import FeedError
from detector.results import SiteClassifier
from detector.sharing import shared
from smokeweb import runtime
from smokeweb.analysis import alarms, messages
from smokeweb.analysis.backlog import Backlog
from smokeweb.analysis.footage import JOBS
from smokeweb.analysis.roster import roster
from smokeweb.analysis.site_classifier import site_classifier
from smokeweb.cameras import evidence
from smokeweb.cameras.faults import set_fault
from smokeweb.cameras.kinds import FaultKind, Kind
from smokeweb.cameras.models import Camera
from smokeweb.leases import LeaseLost, renewal
from smokeweb.lending import borrowed_connection
from smokeweb.outages import DATABASE_AWAY
from smokeweb.signals import announce, previewed

logger = logging.getLogger(__name__)

SYNC_EVERY_S = 1
RETRY_S = 0.9
STREAM_STALL_S = 13
RESTART_S = 2
UNKNOWN = -1
"""As a model's id: none of the roster's, so that the next entry has it read again."""


class Supervisor:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._held = Camera.objects.filter(pk=camera.pk, lease=camera.lease)
        self._open_runs: set[UUID] = set()
        self._status: messages.Status | None = None
        self._shown = camera.is_analysing, camera.ignored_blocks
        """What pages last heard of."""
        self._site_model_id: int | None = UNKNOWN
        self._classifier: SiteClassifier | None = None
        self._backlog = Backlog()
        self._retry_s = 0.0
        self._may_share = True
        """Until its child dies: it may have been the cause, and must not fell others again."""

    def run(self) -> None:
        """Returns when the camera is paused, deleted or taken over, or the server stops."""
        try:
            while True:
                try:
                    self._follow_child()
                except InputError as error:
                    self._child_failed(error)
        except LeaseLost:
            pass
        finally:
            self._try(self._drain, at_once=True)
            while self._backlog and not runtime.stopping.wait(RETRY_S):
                self._try(self._drain, at_once=True)
            with borrowed_connection():
                self._held.update(lease=None, is_analysing=False, is_alarming=False)

    def _follow_child(self) -> None:
        """Returns when the camera's address or detector has changed."""
        self._try(self._read_classifier, at_once=True)
        camera, orders = self._camera, self._orders()
        source = _source_of(camera)
        inbox, outbox = multiprocessing.Pipe(duplex=False)
        is_snapshot = camera.kind == Kind.SNAPSHOT
        run = shared if is_snapshot and self._may_share else isolated
        stall_s = STALL_S if is_snapshot else STREAM_STALL_S
        view = alarms.usual_view(camera)
        job = f"{JOBS}.cameras:watch", camera.address, camera.detector, view, orders, inbox
        due = 0.0
        with inbox, outbox, closing(run(*job, stall_s=stall_s)) as stream:
            for message in stream:
                inbox.close()  # The child has its own end now, and may die while we send.
                self._handle(message)
                # Syncing on the status keeps the two in step. Silence must renew the lease too.
                if isinstance(message, messages.Status) or time.monotonic() >= due:
                    due = time.monotonic() + 1.5 * SYNC_EVERY_S
                    self._try(self._drain, self._read_settings, self._sync)
                    if _source_of(self._camera) != source:
                        break
                    if (wanted := self._orders()) != orders:
                        with suppress(BrokenPipeError):  # The stream then tells why.
                            outbox.send(orders := wanted)
        self._try(partial(self._forget_child, None), at_once=True)

    def _try(self, *steps: Callable[[], object], at_once: bool = False) -> None:
        """Without the database the watch goes on, and its findings wait."""
        if not at_once and time.monotonic() < self._retry_s:
            return
        try:
            with borrowed_connection():
                for step in steps:
                    step()
        except DATABASE_AWAY:
            logger.exception("The camera %s cannot be reported on", self._camera.pk)
            self._retry_s = time.monotonic() + RETRY_S
            if runtime.stopping.is_set() and not at_once:
                raise LeaseLost from None

    def _handle(self, message: object) -> None:
        match message:
            case messages.Status():
                self._status = message
            case messages.Alarm() | messages.SavedClip():
                self._backlog.add(message)
                self._try(self._drain)
            case messages.WouldAlarm():
                self._try(partial(evidence.note, self._camera, message.sensitivity))
            case messages.UsualView():
                self._try(partial(alarms.record_view, self._camera, message))
            case messages.Preview():
                previewed.send_robust(
                    Camera, camera=self._camera, preview=message, status=self._status
                )

    def _drain(self) -> None:
        self._backlog.drain(self._alarm, alarms.record_clip)

    @transaction.atomic
    def _alarm(self, alarm: messages.Alarm) -> None:
        self._open_runs.discard(alarm.run_id)
        if alarm.is_open:
            self._open_runs.add(alarm.run_id)
        alarms.record_alarm(self._camera, alarm)
        self._held.update(is_alarming=bool(self._open_runs))

    def _sync(self) -> None:
        """Renews the lease, and writes the status."""
        camera, status = self._camera, self._status
        values = {"reported_at": timezone.now(), "is_alarming": bool(self._open_runs), **renewal()}
        values["is_analysing"] = is_analysing = bool(status and status.is_analysing)
        if status and status.frame_at:
            values |= {
                "last_frame_at": datetime.fromtimestamp(status.frame_at, UTC),
                "lag_s": status.lag_s,
            }
        fault = known = camera.reported_fault, camera.reported_cause
        # A new child that has seen nothing yet is no sign of recovery.
        if status and (status.trouble or status.is_analysing or status.frame_at):
            fault = status.trouble or "", status.cause
        with nullcontext() if fault == known else transaction.atomic():
            if runtime.stopping.is_set() or not self._held.update(**values):
                raise LeaseLost
            if fault != known:
                set_fault(camera, *fault)
        shown, self._shown = self._shown, (is_analysing, camera.ignored_blocks)
        if shown != self._shown:
            announce(Camera, camera.pk, camera.site_id)

    def _read_settings(self) -> None:
        if not (entry := roster.entry(self._camera.lease)):
            return
        self._camera = entry.camera
        if entry.site_model_id != self._site_model_id:
            self._read_classifier()
            self._site_model_id = entry.site_model_id

    def _child_failed(self, error: InputError) -> None:
        if runtime.stopping.wait(0.2):
            raise LeaseLost
        self._status = None
        self._may_share &= not isinstance(error, JobDied)
        self._try(self._drain, partial(self._forget_child, error), at_once=True)
        runtime.stopping.wait(RESTART_S)
        self._try(self._read_settings, self._sync)

    @transaction.atomic
    def _forget_child(self, error: InputError | None) -> None:
        """After a crash its events stay open, for the next child to go on with."""
        self._status, self._open_runs = None, set()
        self._sync()
        if error is None:
            self._camera.events.filter(is_open=True).update(is_open=False)
            set_fault(self._camera, None)
        else:
            kind = error.trouble if isinstance(error, FeedError) else FaultKind.OFFLINE
            set_fault(self._camera, kind, str(error))

    def _read_classifier(self) -> None:
        camera = self._camera
        self._classifier = site_classifier(camera.site_id, camera.detector, self._classifier)
        self._site_model_id = UNKNOWN

    def _orders(self) -> messages.Orders:
        camera, now = self._camera, timezone.now()
        previews, close_ups = (
            bool(until and until > now) for until in (camera.previews_until, camera.close_ups_until)
        )
        drawn_at = camera.areas_drawn_at.timestamp() if camera.areas_drawn_at else None
        return messages.Orders(
            camera.sensitivity,
            frozenset(camera.ignored_blocks),
            previews,
            close_ups,
            drawn_at,
            self._classifier,
        )


def _source_of(camera: Camera) -> tuple[object, ...]:
    address = camera.kind, camera.sealed, camera.username, camera.interval_s, camera.certificate
    return *address, camera.detector
