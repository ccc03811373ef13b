"""Which rules stand behind a camera, and whether anyone would hear of its smoke."""

from typing import NamedTuple

from smokeweb.alerts.models import Mute, Rule
from smokeweb.cameras.models import Camera
from smokeweb.sites.models import Site


class Cover(NamedTuple):
    unalerted: list[Camera]
    """Those that no working rule covers for smoke."""
    is_bare: bool
    """That is all of the site's cameras."""
    mutes: list[Mute]


def rules_for(camera: Camera) -> list[Rule]:
    rules = Rule.objects.filter(site=camera.site_id, enabled=True).select_related("site")
    return [rule for rule in rules.prefetch_related("cameras") if rule.covers(camera.pk)]


def cover_of(site: Site) -> Cover:
    """A rule works unless its latest attempt failed."""
    rules = site.alert_rules.filter(enabled=True, smoke=True, error="").prefetch_related("cameras")
    cameras = list(site.cameras.active().only("name", "site", "deleted_at"))
    unalerted = [one for one in cameras if not any(rule.covers(one.pk) for rule in rules)]
    mutes = list(site.mutes.current().select_related("camera", "created_by"))
    return Cover(unalerted, unalerted == cameras, mutes)
