"""An evaluation as one page, which needs no server and no script."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from string import Template

from detector.evaluation.manifests import Row
from detector.evaluation.metrics import Evaluation, Rate, evaluate
from detector.evaluation.study import Study, levels_of
from detector.results import Result
from detector.sensitivity import ALARM_SCORES

PAGE = Path(__file__).with_name("report.html")
PLOT_WIDTH, PLOT_HEIGHT = 480, 300


def write_report(folder: Path, rows: Sequence[Row], results: Sequence[Result], note: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    evaluation = evaluate(rows, results)
    names = {level: name for name, level in ALARM_SCORES[results[0].detector].items()}
    curve = {
        level: evaluate(rows, [_at(level, result) for result in results])
        for level in levels_of(results[0].detector)
    }
    page = Template(PAGE.read_text()).substitute(
        note=escape(note),
        found=evaluation.found,
        false_alarms=evaluation.false_alarms,
        curve=_plot(curve, names),
        levels=_rows(
            (
                f"{level} {names.get(level, '')}",
                e.found,
                e.false_alarms,
                _s(e.median_delay_s),
            )
            for level, e in curve.items()
        ),
        kinds=_rows(_by_kind(evaluation)),
        delays=_rows(_delays(rows, evaluation)),
        gallery="".join(_gallery(folder, evaluation, results)) or "<p>There are none.</p>",
    )
    (path := folder / "index.html").write_text(page, encoding="utf-8", errors="replace")
    return path


def _at(level: float, result: Result) -> Result:
    return replace(result, events=result.events_at[level]) if isinstance(result, Study) else result


def _by_kind(evaluation: Evaluation) -> Iterator[tuple[str, str, Rate]]:
    yield from ((kind, "found", rate) for kind, rate in evaluation.found_by_kind.items())
    yield from ((kind, "alarming", rate) for kind, rate in evaluation.false_alarms_by_kind.items())


def _delays(rows: Sequence[Row], evaluation: Evaluation) -> Iterator[tuple[str, str, str]]:
    found = [
        (c.delay_s, row)
        for row, c in zip(rows, evaluation.clips, strict=True)
        if c.delay_s is not None
    ]
    for delay_s, row in sorted(found, key=lambda pair: -pair[0]):
        yield (
            row.file.name,
            "begins in the clip" if row.has_onset else "from the start",
            _s(delay_s),
        )


def _gallery(folder: Path, evaluation: Evaluation, results: Sequence[Result]) -> Iterator[str]:
    for number, (clip, result) in enumerate(zip(evaluation.clips, results, strict=True)):
        if not (fault := clip.fault):
            continue
        picture = ""
        if isinstance(result, Study) and result.jpeg:
            (folder / f"clip-{number}.jpg").write_bytes(result.jpeg)
            picture = f'<img src="clip-{number}.jpg" alt="Its highest scoring look, and its VCI">'
        caption = escape(f"{fault.capitalize()}: {Path(clip.file).name} {clip.error or ''}")
        yield f"<figure>{picture}<figcaption>{caption}</figcaption></figure>"


def _plot(curve: dict[float, Evaluation], names: dict[float, str]) -> str:
    """Counts of clips on both axes, with a dot for each alarm level."""
    most_false = max(1, *(e.false_alarms.count for e in curve.values()))
    smoke_clips = max(1, *(e.found.of for e in curve.values()))
    points = {
        level: (
            round(e.false_alarms.count / most_false * PLOT_WIDTH),
            round((1 - e.found.count / smoke_clips) * PLOT_HEIGHT),
        )
        for level, e in curve.items()
    }
    marks = [
        f'<circle cx="{x}" cy="{y}" r="{6 if level in names else 3}">'
        f"<title>{level} {names.get(level, '')}</title></circle>"
        for level, (x, y) in points.items()
    ]
    return (
        f'<polyline points="{" ".join(f"{x},{y}" for x, y in points.values())}"/>{"".join(marks)}'
        f'<text x="-24" y="5">{smoke_clips}</text>'
        f'<text x="{PLOT_WIDTH}" y="322">{most_false}</text>'
    )


def _rows(rows: Iterable[Iterable[object]]) -> str:
    cells = ("".join(f"<td>{escape(str(cell))}</td>" for cell in row) for row in rows)
    return "\n".join(f"<tr>{row}</tr>" for row in cells)


def _s(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds:g} s"
