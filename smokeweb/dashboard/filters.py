from datetime import datetime, timedelta
from html import escape

from django import template
from django.utils import timezone
from django.utils.safestring import SafeString

from detector.wording import REASONS, clock
from smokeweb.alerts.rules import cover_of, covers_of
from smokeweb.analysis.playback import clip_start_s
from smokeweb.cameras.evidence import last_day
from smokeweb.cameras.models import Camera
from smokeweb.dashboard.history.summaries import Bar
from smokeweb.dashboard.tiles import age_s_of, tile_of
from smokeweb.events.models import Event
from smokeweb.learning.pictured import changes_of
from smokeweb.learning.versions import standings_of

register = template.Library()
register.filter("clock", clock)
register.filter("changes", changes_of)
register.filter("covers", covers_of)
register.filter("cover", cover_of)
register.filter("age_s", age_s_of)
register.filter("tile", tile_of)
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
def outline(box: list[float]) -> SafeString:
    """As SVG, like the bars, since the security policy allows no inline style."""
    x0, y0, x1, y1 = box
    sides = f'x="{x0:.2%}" y="{y0:.2%}" width="{x1 - x0:.2%}" height="{y1 - y0:.2%}"'
    return SafeString(f'<svg aria-hidden="true"><rect {sides}/></svg>')


@register.filter
def bar(share: float) -> SafeString:
    return SafeString(f'<svg height="{2 + 26 * share:.0f}" aria-hidden="true"></svg>')


@register.simple_tag
def day_cells(bars: list[Bar], query: str, camera: Camera | None) -> SafeString:
    """A template would take as long over these hundreds of cells as over the rest of the page."""
    link = escape(f"?{query}&camera={camera.pk if camera else 'uploads'}")
    cells = (
        f'<a href="{link}&amp;since={own.day}&amp;until={own.day}">{own.count}{bar(own.height)}</a>'
        * bool(own.count)
        for own in bars
    )
    return SafeString("".join(f"<td>{cell}</td>" for cell in cells))


@register.filter
def lasted(span: timedelta) -> str:
    seconds = round(span.total_seconds())
    for unit, size, smaller, small_size in (
        ("d", 86400, "h", 3600),
        ("h", 3600, "min", 60),
        ("min", 60, "s", 1),
    ):
        if seconds >= size:
            rest = seconds % size // small_size
            return f"{seconds // size} {unit}" + f" {rest} {smaller}" * bool(rest)
    return f"{seconds} s"


@register.filter
def seconds(count: int) -> str:
    return lasted(timedelta(seconds=count))


@register.simple_tag
def mute_spans() -> list[tuple[int, str]]:
    return [(minutes, seconds(60 * minutes)) for minutes in (15, 60, 240, 720, 1440)]


@register.filter
def ago(moment: datetime) -> str:
    return lasted(timezone.now() - moment)


@register.filter
def until(start: datetime, end: datetime) -> timedelta:
    return end - start
