from django import template

from detector.wording import REASONS, clock

register = template.Library()
register.filter("clock", clock)


@register.filter
def percent(share: float) -> str:
    return f"{share:.0%}"


@register.filter
def explain(reason: str) -> str:
    return REASONS[reason]


@register.filter
def box_style(box: list[float]) -> str:
    x0, y0, x1, y1 = box
    return f"left:{x0:.2%};top:{y0:.2%};width:{x1 - x0:.2%};height:{y1 - y0:.2%}"
