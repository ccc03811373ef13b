import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from detector.isolation import warm_up
from detector.requests import ANNOTATED_CLIP, Request
from detector.results import Result
from detector.sources.folders import videos_in
from detector.wording import REASONS, clock, headline


def run(arguments: Namespace) -> int:
    warm_up()
    from smokeweb.cli.progress import detect_with_bar  # Loads while the fork server does.

    failed = False
    for result in detect_with_bar(list(_requests(arguments)), arguments.jobs):
        text = json.dumps(result.to_dict()) if arguments.json else "\n".join(_describe(result))
        sys.stdout.buffer.write(f"{text}\n".encode(sys.stdout.encoding, "backslashreplace"))
        sys.stdout.buffer.flush()
        failed |= result.outcome == "failed"
    return int(failed)


def _requests(arguments: Namespace) -> Iterator[Request]:
    taken: set[str] = set()
    for path in _paths(arguments):
        out = arguments.out and arguments.out / _unused(Path(path).resolve().stem, taken)
        yield Request(
            path,
            arguments.detector,
            arguments.interval,
            arguments.weights,
            out,
            arguments.sensitivity,
        )


def _paths(arguments: Namespace) -> Iterator[str]:
    for given in arguments.inputs:
        videos = videos_in(Path(given)) if arguments.interval is None else []
        # The annotated clips of an earlier run are output, and not to be analysed in their turn.
        out = arguments.out.resolve() if arguments.out else None
        videos = [v for v in videos if (v.name, v.resolve().parent.parent) != (ANNOTATED_CLIP, out)]
        yield from map(str, videos or [given])


def _unused(name: str, taken: set[str]) -> str:
    candidate, count = name, 1
    while candidate.casefold() in taken:
        count += 1
        candidate = f"{name}-{count}"
    taken.add(candidate.casefold())
    return candidate


def _describe(result: Result) -> Iterator[str]:
    if result.error:
        yield f"{result.source}: Failed. {result.error}"
        return
    verdict = headline(result.outcome, result.unjudged)
    yield f"{result.source}: {verdict} (read {clock(result.seconds)}, {result.frames} frames)"
    for event in result.events:
        box = ", ".join(f"{corner:.2f}" for corner in event.box)
        yield (
            f"  smoke {clock(event.start_s)} to {clock(event.end_s)}, "
            f"alarm at {clock(event.alarm_s)}, score {event.score:.2f}, box [{box}]"
        )
    for span in result.unjudged:
        yield f"  not judged {clock(span.start_s)} to {clock(span.end_s)}: {REASONS[span.reason]}"
