from datetime import datetime, timedelta

from django import template
from django.utils import timezone

from detector.wording import REASONS, clock
from smokeweb.analysis.playback import clip_start_s
from smokeweb.cameras.evidence import last_day
from smokeweb.events.models import Event
from smokeweb.learning.pictured import changes_of
from smokeweb.learning.versions import standings_of

register = template.Library()
register.filter("clock", clock)
register.filter("changes", changes_of)
register.filter("last_day", last_day)
register.filter("standings", standings_of)


@register.filter
def start_in_clip(event: Event) -> float:
    return max(0.0, round(event.start_s - clip_start_s(event), 1))


@register.filter
def percent(share: float, decimals: int = 0) -> str:
    return f"{share:.{decimals}%}"


@register.filter
def explain(reason: str) -> str:
    return REASONS[reason]


@register.filter
def box_style(box: list[float]) -> str:
    x0, y0, x1, y1 = box
    return f"left:{x0:.2%};top:{y0:.2%};width:{x1 - x0:.2%};height:{y1 - y0:.2%}"


@register.filter
def age_s(moment: datetime | None) -> str:
    return f"{(timezone.now() - moment).total_seconds():.1f}" if moment else ""


@register.filter
def lasted(span: timedelta) -> str:
    seconds = round(span.total_seconds())
    for unit, size, smaller, small_size in (
        ("d", 86400, "h", 3600),
        ("h", 3600, "min", 60),
        ("min", 60, "s", 1),
    ):
        if seconds >= size:
            return f"{seconds // size} {unit} {seconds % size // small_size} {smaller}"
    return f"{seconds} s"


@register.filter
def until(start: datetime, end: datetime) -> timedelta:
    return end - start
