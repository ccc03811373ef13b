from django.db.models import Max, OuterRef, QuerySet, Subquery

from smokeweb.events.models import Event
from smokeweb.sites.models import Site


def narrowed_to_newest(
    events: QuerySet[Event], sites: QuerySet[Site], count: int
) -> QuerySet[Event]:
    """The sites' events, less older ones that cannot be among the newest `count`.

    An index gives each site's in order, but a database would sort all to merge several sites'.
    """
    last = events.filter(site=OuterRef("pk")).values("started_at")[count - 1 : count]
    floor = sites.aggregate(floor=Max(Subquery(last)))["floor"]
    own = events.filter(site__in=sites)
    return own.filter(started_at__gte=floor) if floor else own
