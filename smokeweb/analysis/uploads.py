"""Takes uploads from the queue in the database, and sees each analysis through."""

import logging
from contextlib import closing
from dataclasses import asdict

from django.db.models import Q

from detector.errors import InputError
from detector.isolation import JobDied, isolated, last_message
from smokeweb import runtime
from smokeweb.analysis.footage import JOBS, pieces_of
from smokeweb.analysis.messages import Report, StorageAway
from smokeweb.analysis.recorder import recording
from smokeweb.analysis.site_classifier import site_classifier
from smokeweb.events import labels
from smokeweb.events.models import Recording, Run
from smokeweb.leases import LeaseLost, lapsed, new_lease, renewal
from smokeweb.outages import DATABASE_AWAY
from smokeweb.uploads.models import State, Upload

logger = logging.getLogger(__name__)


def waiting() -> Q:
    return Q(state=State.QUEUED) | Q(lapsed(), state=State.RUNNING)


def claim_next() -> Upload | None:
    while upload := Upload.objects.filter(waiting()).order_by("pk").first():
        if upload.change(waiting(), state=State.RUNNING, progress=0, **new_lease()):
            return upload
    return None


def analyse(upload: Upload) -> None:
    """An interrupted analysis starts over. It finds the same events, and rewrites them in place."""
    try:
        _follow(upload)
    except (LeaseLost, StorageAway, *DATABASE_AWAY):
        pass  # It is taken up again once the lease has lapsed.
    except InputError as error:
        # A signal to the whole process group ends the child first, through no fault of the file.
        if runtime.stopping.wait(0.2):
            upload.change(_held(upload), state=State.QUEUED, lease=None)
        _fail(upload, _held(upload), str(error))
    except Exception as error:
        logger.exception("The analysis of upload %s failed", upload.pk)
        _fail(upload, _held(upload), f"An internal error ({type(error).__name__}). See the log.")


def probe(upload: Upload) -> None:
    """Fails a bad file now, however many good ones wait before it."""
    try:
        last_message(f"{JOBS}.uploads:probe", pieces_of(upload))
    except (JobDied, StorageAway):
        pass
    except InputError as error:
        _fail(upload, Q(state=State.QUEUED), str(error))


def _follow(upload: Upload) -> None:
    run = None
    own = site_classifier(upload.site_id, upload.detector)
    job = pieces_of(upload), upload.detector, upload.sensitivity, own
    with closing(isolated(f"{JOBS}.uploads:analyse", *job)) as reports:
        for report in reports:
            if runtime.stopping.is_set():
                upload.change(_held(upload), state=State.QUEUED, lease=None)
                return
            with recording() as recorder:
                progress = report.progress if report else upload.progress
                if not upload.change(_held(upload), progress=progress, **renewal()):
                    raise LeaseLost
                if report:
                    run = run or _start_run(upload, report)
                    recorder.scores(run, report.scores)
                    for evidence in report.evidence:
                        recorder.event(run, evidence)
                    _advance(upload, run, report)


def _start_run(upload: Upload, report: Report) -> Run:
    footage, _ = Recording.objects.get_or_create(
        {"site_id": upload.site_id, "started_at": upload.created_at}, upload=upload
    )
    unfinished = footage.runs.filter(outcome="")
    unfinished.exclude(**report.setup._asdict()).delete()
    run = unfinished.first() or footage.runs.create(**report.setup._asdict())
    run.stretches.all().delete()
    return run


def _advance(upload: Upload, run: Run, report: Report) -> None:
    if result := report.result:
        run.seconds, run.frames, run.outcome = result.seconds, result.frames, result.outcome
        run.unjudged = [asdict(span) for span in result.unjudged]
        labels.take_over(run)
        upload.change(_held(upload), state=State.DONE, lease=None)
    elif report.scores:
        run.seconds = report.scores[-1].end_s
    run.save()


def _held(upload: Upload) -> Q:
    return Q(state=State.RUNNING, lease=upload.lease)


def _fail(upload: Upload, only_if: Q, cause: str) -> None:
    upload.change(only_if, state=State.FAILED, error=cause, lease=None)
