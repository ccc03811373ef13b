"""Which rules stand behind a camera, and whether anyone would hear of its smoke."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from smokeweb.alerts.models import Mute, Rule
from smokeweb.cameras.models import Camera
from smokeweb.sites.models import Site


class Cover(NamedTuple):
    site: Site
    unalerted: list[str]
    """The names of the cameras that no working rule covers for smoke."""
    is_bare: bool
    """That is all of the site's cameras."""
    mutes: list[Mute]


def rules_for(camera: Camera) -> list[Rule]:
    rules = Rule.objects.filter(site=camera.site_id, enabled=True).select_related("site")
    return [rule for rule in rules.prefetch_related("cameras") if rule.covers(camera.pk)]


def covers_of(sites: Iterable[Site]) -> Iterator[Cover]:
    """A rule works unless its latest attempt failed."""
    working = Rule.objects.filter(site__in=sites, enabled=True, smoke=True, error="")
    rules = list(working.prefetch_related("cameras"))
    mutes = list(
        Mute.objects.current().filter(site__in=sites).select_related("camera", "created_by")
    )
    cameras = defaultdict(list)
    for site_id, pk, name in (
        Camera.objects.active().filter(site__in=sites).values_list("site", "pk", "name")
    ):
        cameras[site_id].append((pk, name))
    for site in sites:
        own = [rule for rule in rules if rule.site_id == site.pk]
        unalerted = [name for pk, name in cameras[site.pk] if not any(r.covers(pk) for r in own)]
        is_bare = len(unalerted) == len(cameras[site.pk])
        yield Cover(site, unalerted, is_bare, [mute for mute in mutes if mute.site_id == site.pk])


def cover_of(site: Site) -> Cover:
    return next(covers_of([site]))
