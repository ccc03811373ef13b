"""Asking for a retraining, and choosing the model that a site runs."""

from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.signals import post_save
from django.dispatch import receiver

from detector.weights import shipped_version
from smokeweb.celery import enqueue
from smokeweb.events.models import Label, Verdict
from smokeweb.learning.models import ModelState, SiteModel
from smokeweb.signals import announce
from smokeweb.sites.models import Site
from smokeweb.uploads.transfer import Conflict

LABELS_TO_RETRAIN = 10


class Standing(NamedTuple):
    own: SiteModel | None
    is_outdated: bool
    """The site has a model of its own, which this release cannot use."""
    new_labels: int
    enough_labels: int = LABELS_TO_RETRAIN


def standing_of(site: Site) -> Standing:
    active = site.site_models.filter(state=ModelState.ACTIVE).first()
    is_outdated = bool(active and active.is_outdated)
    return Standing(None if is_outdated else active, is_outdated, new_labels(site))


def teaching_labels(site_id: int) -> QuerySet[Label]:
    """Expected smoke is real smoke, but nobody wants to hear of it, so it teaches neither way."""
    verdicts = Verdict.SMOKE, Verdict.FALSE_ALARM
    return Label.objects.filter(recording__site=site_id, is_current=True, verdict__in=verdicts)


def new_labels(site: Site) -> int:
    """Since the last retraining."""
    labels, last = teaching_labels(site.pk), site.site_models.first()
    return (labels.filter(created_at__gt=last.created_at) if last else labels).count()


def in_use(site_id: int) -> QuerySet[SiteModel]:
    """The site's own model, unless it runs the shipped one."""
    return SiteModel.objects.filter(
        site=site_id, state=ModelState.ACTIVE, base_model=shipped_version()
    )


@transaction.atomic
def ask_for_retraining(site: Site, user: User | None) -> SiteModel:
    """One that has not begun will see the same labels, so it serves for this request too."""
    _lock(site)
    waiting = site.site_models.filter(state=ModelState.TRAINING, attempts=0).first()
    model = waiting or site.site_models.create(base_model=shipped_version(), created_by=user)
    announce(SiteModel, model.pk, site.pk)
    enqueue("retrain")
    return model


@transaction.atomic
def choose(site: Site, model: SiteModel | None, user: User) -> None:
    """None stands for the shipped model."""
    if model and not model.version:
        raise Conflict(f"The model is {model.state}. Only one that passed the gate can be used.")
    if model and model.is_outdated:
        raise Conflict("The model was trained for an earlier release. Retrain instead.")
    switch_to(site, model)
    site.log(user, f"Switched to the model {model}" if model else "Switched to the shipped model")


def switch_to(site: Site, model: SiteModel | None) -> None:
    _lock(site)
    for active in site.site_models.filter(state=ModelState.ACTIVE):
        active.change(Q(), state=ModelState.RETIRED)
    if model:
        model.change(Q(), state=ModelState.ACTIVE)
    site.switches.create(version=model.version if model else shipped_version())


def renew_outdated() -> None:
    """After a release changes the features, each site with a model of its own retrains once."""
    renewed = SiteModel.objects.filter(site=OuterRef("site"), base_model=shipped_version())
    for model in SiteModel.objects.filter(~Exists(renewed), state=ModelState.ACTIVE):
        ask_for_retraining(model.site, None)


@receiver(post_save, sender=Label)
def _retrain_after_enough_labels(instance: Label, created: bool, **_: Any) -> None:
    if created and new_labels(site := instance.recording.site) >= LABELS_TO_RETRAIN:
        ask_for_retraining(site, None)


def _lock(site: Site) -> None:
    Site.objects.select_for_update(no_key=True).get(pk=site.pk)
