import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from detector.analysis import Analysis
from detector.evidence import EvidenceKeeper
from detector.methods.registry import load_method
from detector.results import Result, SiteClassifier
from detector.sensitivity import ALARM_SCORES
from detector.sources.video import Video
from detector.synthetic.sample import write_sample
from smokeweb.analysis.child.pieces import open_pieces
from smokeweb.analysis.child.scores import ScoreKeeper
from smokeweb.analysis.messages import Piece, Report, Setup

REPORT_EVERY_S = 0.4
NICENESS = 10


def analyse(
    pieces: Sequence[Piece], detector: str, sensitivity: str, own: SiteClassifier | None
) -> Iterator[Report]:
    """Reports at once on a new event, and otherwise at intervals. The last holds the result."""
    os.nice(NICENESS)
    method = load_method(detector)
    method.use(own)
    analysis = Analysis(Video(open_pieces(pieces)), method, sensitivity)
    alarm_score = ALARM_SCORES[detector][sensitivity]
    setup = Setup(detector, method.version, method.base_version, alarm_score)
    scores, evidence = ScoreKeeper(), EvidenceKeeper()

    def report(result: Result | None = None) -> Report:
        progress = 1.0 if result else analysis.source.progress
        news = evidence.news(analysis.open_numbers)
        return Report(setup, progress, scores.take(), news, result)

    due = time.monotonic() + REPORT_EVERY_S
    for frame, look in analysis.steps():
        scores.add(frame, look)
        if (look and evidence.add(look)) or time.monotonic() >= due:
            yield report()
            due = time.monotonic() + REPORT_EVERY_S
    yield report(analysis.result(""))


def probe(pieces: Sequence[Piece]) -> Iterator[float]:
    """Raises InputError unless a first frame can be decoded."""
    yield next(Video(open_pieces(pieces)).frames()).time_s


def render_sample() -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        write_sample(path := Path(folder, "sample.mp4"))
        content = path.read_bytes()
    yield content
