"""What is kept of an event: its best frame, its VCI, and the features that stage two saw."""

from collections import deque
from dataclasses import dataclass

import cv2

from detector.blocks import Image, blocks_in
from detector.methods.method import Verdict
from detector.results import Event, Evidence
from detector.sources.frames import fitted_size
from detector.traces import Suspects, Trace
from detector.vci import render_vci
from detector.watcher import Look

FRAME_PX, VCI_PX = 960, 480
LEAD_IN_VERDICTS = 20
TRACE_VERDICTS = 75
"""A trace ends here however long its event lasts, which bounds its size."""


@dataclass
class _Case:
    event: Event
    trace: list[Suspects]
    peak: Look | None = None
    has_news: bool = True
    trace_given: int = 0


class EvidenceKeeper:
    """Encodes only when asked, since an event's strongest moment moves many times as it grows."""

    def __init__(self) -> None:
        self._lead_in: deque[Suspects] = deque(maxlen=LEAD_IN_VERDICTS)
        self._cases: dict[int, _Case] = {}

    def add(self, look: Look) -> bool:
        """Returns whether the look raised a new event."""
        count = len(self._cases)
        for seen in look.sightings:
            case = self._cases.setdefault(seen.number, _Case(seen.event, list(self._lead_in)))
            case.event, case.has_news = seen.event, True
            if seen.event.peak_s == seen.event.end_s:
                case.peak = look
        if look.is_kept:
            self._trace(look.verdict)
        return len(self._cases) > count

    def _trace(self, verdict: Verdict) -> None:
        for case in self._cases.values():
            if len(case.trace) < TRACE_VERDICTS:
                ranks = verdict.scores + blocks_in(case.event.box)
                case.trace.append(verdict.suspects.to_keep(ranks))
        self._lead_in.append(verdict.suspects.to_keep(verdict.scores))

    def news(self, still_open: set[int]) -> list[Evidence]:
        """What changed since the last call. Events that are not `still_open` are then forgotten."""
        news = [_evidence(number, case) for number, case in self._cases.items() if case.has_news]
        self._cases = {n: case for n, case in self._cases.items() if n in still_open}
        return news


def _evidence(number: int, case: _Case) -> Evidence:
    frame = vci = trace = None
    if case.peak:
        frame, vci = to_jpeg(case.peak.frame.fitted(FRAME_PX)), vci_jpeg(case.peak)
    if len(case.trace) > case.trace_given:
        trace = Trace(case.trace).to_bytes()
    case.peak, case.has_news, case.trace_given = None, False, len(case.trace)
    return Evidence(number, case.event, frame, vci, trace)


def vci_jpeg(look: Look) -> bytes:
    return to_jpeg(render_vci(look.verdict.vci, fitted_size(look.frame.aspect, VCI_PX)))


def to_jpeg(picture: Image) -> bytes:
    bgr = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 82])[1].tobytes()
