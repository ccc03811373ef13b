"""False alarms for each camera and day, beside the days on which the model changed."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import Count
from django.db.models.functions import TruncDate

from smokeweb.events.models import Verdict
from smokeweb.sites.models import Site

DAYS = 30
DAY = timedelta(days=1)


@dataclass(frozen=True)
class Day:
    day: date
    rate: float
    height: float
    """Against the highest rate, 0..1."""
    versions: list[str]
    """Those that went into use on it."""


def false_alarms_by_day(site: Site, now: datetime) -> list[Day]:
    """A camera counts on each day on which it was present."""
    today = now.astimezone(site.zone).date()
    days = [today - back * DAY for back in reversed(range(DAYS))]
    start = datetime.combine(days[0], time.min, site.zone)
    events = site.events.filter(verdict=Verdict.FALSE_ALARM, started_at__gte=start).exclude(
        camera=None
    )
    by_day = events.values_list(TruncDate("started_at", tzinfo=site.zone)).order_by()
    counts, cameras = dict(by_day.annotate(Count("pk"))), Counter[date]()
    for added, deleted in site.cameras.values_list("created_at", "deleted_at"):
        first, last = (moment.astimezone(site.zone).date() for moment in (added, deleted or now))
        cameras.update(day for day in days if first <= day <= last)
    versions = defaultdict(list)
    for switch in site.switches.filter(made_at__gte=start).order_by("pk"):
        versions[switch.made_at.astimezone(site.zone).date()].append(switch.version)
    rates = {day: counts.get(day, 0) / max(1, cameras[day]) for day in days}
    highest = max(rates.values()) or 1
    return [Day(day, rate, rate / highest, versions[day]) for day, rate in rates.items()]
