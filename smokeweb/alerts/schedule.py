"""A weekly schedule as people write it, such as "Mon-Fri 18:00-07:00; Sat, Sun"."""

import re
import unicodedata
from datetime import datetime
from typing import NamedTuple

from django.core.exceptions import ValidationError

DAYS = "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"
DAY_MIN = 24 * 60
EXAMPLE = "Mon-Fri 18:00-07:00"

_TIME = r"(\d\d?)(?:[:.](\d\d))? ?([ap]m)?"
_WINDOW = re.compile(rf"([a-z ,-]*?) ?(?:{_TIME}-{_TIME})?")


class Window(NamedTuple):
    """One that does not end after it starts runs on into the next day."""

    days: frozenset[int]
    start_min: int
    end_min: int

    def holds(self, local: datetime) -> bool:
        length = (self.end_min - self.start_min) % DAY_MIN or DAY_MIN
        now = local.weekday() * DAY_MIN + local.hour * 60 + local.minute
        since = ((now - day * DAY_MIN - self.start_min) % (7 * DAY_MIN) for day in self.days)
        return min(since) < length


def covers(schedule: str, local: datetime) -> bool:
    """By the clock on the wall. An empty schedule covers all hours."""
    windows = windows_in(schedule)
    return not windows or any(window.holds(local) for window in windows)


def validate(schedule: str) -> None:
    windows_in(schedule)


def windows_in(schedule: str) -> list[Window]:
    lines = re.split(r"[;\r\n]", unicodedata.normalize("NFKC", schedule).lstrip("\ufeff"))
    return [_window(line) for line in map(str.strip, lines) if line]


def _window(line: str) -> Window:
    plain = re.sub(r" ?(?:[-\u2010-\u2015\u2212]|\bto\b) ?", "-", " ".join(line.lower().split()))
    if not (match := _WINDOW.fullmatch(plain)):
        raise ValidationError(f'"{line}" is not days and hours. Write it as {EXAMPLE}.')
    days = frozenset(day for part in re.findall(r"[^ ,]+", match[1]) for day in _days(part))
    if not (days or match[2]):
        raise ValidationError(f'"{line}" names no day and no hour.')
    if bool(match[4]) != bool(match[7]):
        raise ValidationError(f'In "{line}", give am or pm for both times, or use 24 hours.')
    if match[2] and not (match[3] or match[6] or match[4]):
        raise ValidationError(f'In "{line}", write the times in full, as in {EXAMPLE}.')
    start, end = (_minutes(*match.group(n, n + 1, n + 2)) for n in (2, 5))
    return Window(days or frozenset(range(7)), start, end)


def _days(part: str) -> list[int]:
    names = part.split("-")
    found = [n for name in names for n, day in enumerate(DAYS) if day.startswith(name)]
    if len(found) != len(names) or len(names) > 2:
        raise ValidationError(f'"{part}" is not a day, or a range of days such as Mon-Fri.')
    return [(found[0] + step) % 7 for step in range((found[-1] - found[0]) % 7 + 1)]


def _minutes(hour: str | None, minute: str | None, half: str | None) -> int:
    hours, minutes = int(hour or 0), int(minute or 0)
    if minutes > 59 or hours * 60 + minutes > DAY_MIN or (half and not 1 <= hours <= 12):
        raise ValidationError(f"{hours}:{minutes:02}{half or ''} is not a time of day.")
    return ((hours % 12 + 12 * (half == "pm")) if half else hours) * 60 + minutes
