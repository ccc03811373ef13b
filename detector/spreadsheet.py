"""CSV that a spreadsheet opens as data."""

import csv
import io
from collections.abc import Iterable

from detector.results import Result

RESULT_COLUMNS = (
    *("source", "kind", "start_s", "alarm_s", "end_s", "score"),
    *("x0", "y0", "x1", "y1", "reason"),
)


def csv_header(names: Iterable[str]) -> str:
    """Starts with a byte order mark, without which Excel misreads UTF-8."""
    return "\ufeff" + csv_line(names)


def result_csv(result: Result) -> str:
    """A row for each event and for each span that could not be judged."""
    events = [
        (result.source, "smoke", e.start_s, e.alarm_s, e.end_s, e.score, *e.box, "")
        for e in result.events
    ]
    spans = [
        (result.source, "unjudged", s.start_s, "", s.end_s, *[""] * 5, s.reason)
        for s in result.unjudged
    ]
    return csv_header(RESULT_COLUMNS) + "".join(map(csv_line, [*events, *spans]))


def csv_line(cells: Iterable[object]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_inert, cells))
    return buffer.getvalue()


def _inert(cell: object) -> object:
    """A leading apostrophe keeps text from being run as a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return cell
