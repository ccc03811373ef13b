"""Takes retrainings from the queue in the database. Until one passes, the site's model stays."""

import hashlib
import logging
import time
from contextlib import closing

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from detector.errors import InputError
from detector.isolation import STALL_S, isolated
from detector.retraining.outcome import Outcome, Step
from detector.sensitivity import ALARM_SCORES, DEFAULT_SENSITIVITY
from detector.weights import shipped_version
from smokeweb import runtime
from smokeweb.analysis import lessons
from smokeweb.analysis.footage import JOBS
from smokeweb.analysis.messages import StoredCase
from smokeweb.analysis.site_classifier import site_classifier
from smokeweb.learning import versions
from smokeweb.learning.models import ModelState, SiteModel
from smokeweb.leases import LeaseLost, lapsed, new_lease, renewal
from smokeweb.outages import DATABASE_AWAY

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 3
STALL_S_A_LABEL = 0.2
"""The gate replays every smoke label without a word."""
READING_SHARE = 0.4
REPORT_EVERY_S = 0.4
NO_LABELS = "Rejected, because no event is labelled as smoke or as a false alarm. Label some first."
UNCHANGED = "The model in use has not changed."


def waiting() -> QuerySet[SiteModel]:
    """A site's retrainings run in turn, so that each is gated against the outcome of the last."""
    training = SiteModel.objects.filter(state=ModelState.TRAINING)
    earlier = training.filter(site=OuterRef("site"), pk__lt=OuterRef("pk"))
    return training.filter(lapsed(), ~Exists(earlier))


def claim_next() -> SiteModel | None:
    while model := waiting().last():
        base = shipped_version(model.detector)
        fresh = {"attempts": model.attempts + 1, "base_model": base, **new_lease()}
        if model.change(Q(lapsed(), state=ModelState.TRAINING), **fresh):
            return model
    return None


def retrain(model: SiteModel) -> None:
    try:
        if model.attempts > MOST_ATTEMPTS:
            raise InputError(f"It was interrupted {MOST_ATTEMPTS} times.")
        _conclude(model, *_Progress(model).run())
    except LeaseLost:
        model.change(_held(model), lease=None)
    except DATABASE_AWAY:
        pass  # It is taken up again once the lease has lapsed.
    except InputError as error:
        # A signal to the whole process group ends the child first.
        if runtime.stopping.wait(0.2):
            model.change(_held(model), lease=None)
        _end(model, ModelState.FAILED, {"summary": f"Failed. {error} {UNCHANGED}"})
    except Exception as error:
        logger.exception("Retraining %s failed", model.pk)
        cause = f"An internal error ({type(error).__name__}). See the log."
        _end(model, ModelState.FAILED, {"summary": f"Failed. {cause} {UNCHANGED}"})


class _Progress:
    def __init__(self, model: SiteModel) -> None:
        self._model, self._due_s = model, 0.0

    def run(self) -> tuple[Outcome, int]:
        """The outcome, and how many labels could not be used."""
        if not (labels := lessons.labels_of(self._model.site_id, self._model.detector)):
            return Outcome(None, [NO_LABELS]), 0
        cases = list(lessons.cases_of(labels, self._reading))
        return self._fit(cases[::-1]), len(labels) - len(cases)

    def _fit(self, cases: list[StoredCase]) -> Outcome:
        site, detector, step = self._model.site, self._model.detector, Step(0, "Starting")
        cameras = site.cameras.present().filter(detector=detector)
        used = {DEFAULT_SENSITIVITY, *cameras.values_list("sensitivity", flat=True)}
        scores = sorted(
            {ALARM_SCORES[detector][name] for name in used} | {c.alarm_score for c in cases}
        )
        arguments = detector, cases, site_classifier(site.pk, detector), scores
        stall_s = STALL_S + STALL_S_A_LABEL * len(cases)
        with closing(isolated(f"{JOBS}.retraining:run", *arguments, stall_s=stall_s)) as job:
            for message in job:
                if isinstance(message, Outcome):
                    return message
                step = message or step
                self._report(READING_SHARE + (1 - READING_SHARE) * step.progress, step.doing)
        raise InputError("It ended without an outcome.")

    def _reading(self, share: float) -> None:
        self._report(READING_SHARE * share, "Reading labelled footage")

    def _report(self, progress: float, doing: str) -> None:
        model = self._model
        if doing == model.doing and time.monotonic() < self._due_s:
            return
        self._due_s = time.monotonic() + REPORT_EVERY_S
        news = {"progress": progress, "doing": doing, **renewal()}
        if runtime.stopping.is_set() or not model.change(_held(model), **news):
            raise LeaseLost


@transaction.atomic
def _conclude(model: SiteModel, outcome: Outcome, unusable: int) -> None:
    gone = [f"Labels left out, as their footage is gone or too short: {unusable}."] * bool(unusable)
    report = {
        "summary": " ".join(outcome.sentences + gone),
        "changes": outcome.changes,
        "estimate": outcome.estimate and outcome.estimate._asdict(),
    }
    if not outcome.classifier:
        _end(model, ModelState.REJECTED, report)
        return
    version = hashlib.sha256(model.base_model.encode() + outcome.classifier).hexdigest()[:12]
    if _end(model, ModelState.RETIRED, report, classifier=outcome.classifier, version=version):
        versions.switch_to(model.site, model.detector, model)


def _end(model: SiteModel, state: str, report: object, **more: object) -> bool:
    return model.change(_held(model), state=state, report=report, progress=1, lease=None, **more)


def _held(model: SiteModel) -> Q:
    return Q(state=ModelState.TRAINING, lease=model.lease, lease__isnull=False)
