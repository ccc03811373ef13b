"""Asking for a retraining, and choosing the model that a site runs."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.signals import post_save
from django.dispatch import receiver

from detector import methods
from detector.weights import shipped_version
from smokeweb.celery import enqueue
from smokeweb.events.models import Label, Verdict
from smokeweb.learning.models import ModelState, SiteModel
from smokeweb.signals import announce
from smokeweb.sites.models import Site
from smokeweb.uploads.transfer import Conflict

LABELS_TO_RETRAIN = 10


class Standing(NamedTuple):
    detector: str
    own: SiteModel | None
    is_outdated: bool
    """The site has a model of its own, which this release cannot use."""
    new_labels: int
    enough_labels: int = LABELS_TO_RETRAIN


def standings_of(site: Site) -> Iterator[Standing]:
    """Of the default detector, and of each other that the site has used."""
    for detector in methods.NAMES:
        users = site.site_models, site.cameras, site.uploads
        if detector == methods.DEFAULT or any(u.filter(detector=detector).exists() for u in users):
            active = site.site_models.filter(detector=detector, state=ModelState.ACTIVE).first()
            is_outdated = bool(active and active.is_outdated)
            own = None if is_outdated else active
            yield Standing(detector, own, is_outdated, new_labels(site, detector))


def teaching_labels(site_id: int, detector: str) -> QuerySet[Label]:
    """Expected smoke is real smoke, but nobody wants to hear of it, so it teaches neither way."""
    current = Label.objects.filter(site=site_id, detector=detector, is_current=True)
    return current.filter(verdict__in=(Verdict.SMOKE, Verdict.FALSE_ALARM))


def new_labels(site: Site, detector: str) -> int:
    """Since the last retraining."""
    labels = teaching_labels(site.pk, detector)
    last = site.site_models.filter(detector=detector).first()
    return (labels.filter(created_at__gt=last.created_at) if last else labels).count()


def in_use(site_id: int, detector: str) -> QuerySet[SiteModel]:
    """The site's own model, unless it runs the shipped one."""
    return SiteModel.objects.filter(
        site=site_id, state=ModelState.ACTIVE, base_model=shipped_version(detector)
    )


@transaction.atomic
def ask_for_retraining(site: Site, detector: str, user: User | None) -> SiteModel:
    """One that has not begun will see the same labels, so it serves for this request too."""
    _lock(site)
    waiting = site.site_models.filter(detector=detector, state=ModelState.TRAINING, attempts=0)
    model = waiting.first() or site.site_models.create(
        detector=detector, base_model=shipped_version(detector), created_by=user
    )
    announce(SiteModel, model.pk, site.pk)
    enqueue("retrain")
    return model


@transaction.atomic
def choose(site: Site, detector: str, model: SiteModel | None, user: User) -> None:
    """None stands for the shipped model."""
    if model and not model.version:
        raise Conflict(f"The model is {model.state}. Only one that passed the gate can be used.")
    if model and model.is_outdated:
        raise Conflict("The model was trained for an earlier release. Retrain instead.")
    switch_to(site, detector, model)
    site.log(user, f"Switched {detector} to the {f'model {model}' if model else 'shipped model'}")


def switch_to(site: Site, detector: str, model: SiteModel | None) -> None:
    _lock(site)
    for active in site.site_models.filter(detector=detector, state=ModelState.ACTIVE):
        active.change(Q(), state=ModelState.RETIRED)
    if model:
        model.change(Q(), state=ModelState.ACTIVE)
    site.switches.create(version=model.version if model else shipped_version(detector))


def renew_outdated() -> None:
    """After a release changes the features, each site with a model of its own retrains once."""
    current = SiteModel.objects.filter(base_model__in=map(shipped_version, methods.NAMES))
    renewed = current.filter(site=OuterRef("site"), detector=OuterRef("detector"))
    for model in SiteModel.objects.filter(~Exists(renewed), state=ModelState.ACTIVE):
        ask_for_retraining(model.site, model.detector, None)


@receiver(post_save, sender=Label)
def _retrain_after_enough_labels(instance: Label, created: bool, **_: Any) -> None:
    site = instance.site
    if created and new_labels(site, instance.detector) >= LABELS_TO_RETRAIN:
        ask_for_retraining(site, instance.detector, None)


def _lock(site: Site) -> None:
    Site.objects.select_for_update(no_key=True).get(pk=site.pk)
