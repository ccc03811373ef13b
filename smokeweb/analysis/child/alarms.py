"""Turns a camera's looks into alarms, each with a clip that starts before it."""

import sys
import time
import uuid
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import av

from detector.evidence import EvidenceKeeper
from detector.live.feed import Feed
from detector.live.tape import Clip
from detector.results import Evidence
from detector.watcher import Look, Watcher
from smokeweb.analysis.child.scores import LookScores, add_look, look_scores
from smokeweb.analysis.messages import Alarm, SavedClip, Scores, Setup

NEWS_EVERY_S = 5
LOOKS_KEPT = 200


@dataclass
class _Case:
    clip: Clip | None
    origin_s: float
    """The time of the clip's first frame."""
    started_at: float
    pace: float
    run_id: uuid.UUID = field(default_factory=uuid.uuid4)
    latest: Alarm | None = None

    def on_clip(self, time_s: float) -> float:
        return round(max(0.0, time_s - self.origin_s) / self.pace, 3)


class AlarmKeeper:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._evidence = EvidenceKeeper()
        self._looks: deque[LookScores] = deque(maxlen=LOOKS_KEPT)
        self._cases: dict[int, _Case] = {}
        self._due_s = 0.0
        self._watch = uuid.uuid4()

    def add(self, look: Look, feed: Feed) -> Iterator[Alarm | SavedClip]:
        """A new alarm goes out first, and then the clip so far."""
        if look.is_kept:
            self._looks.append(look_scores(look))
        if self._evidence.add(look):
            new = {
                s.number: _open_case(look, feed)
                for s in look.sightings
                if s.number not in self._cases
            }
            self._cases |= new
            yield from self._alarms()
            for case in new.values():
                yield from self._saved(case)

    def news(self, disconnecting: bool = False) -> Iterator[Alarm | SavedClip]:
        for case in self._cases.values():
            if case.clip and (case.clip.is_complete or disconnecting):
                yield from self._saved(case)
                case.clip = None
        if self._cases and time.monotonic() >= self._due_s:
            yield from self._alarms()

    def _alarms(self) -> Iterator[Alarm]:
        self._due_s = time.monotonic() + NEWS_EVERY_S
        still_open = self._watcher.tracker.open_numbers
        for evidence in self._evidence.news(still_open):
            case = self._cases[evidence.number]
            case.latest = self._alarm(case, evidence)
            yield case.latest
        for number, case in list(self._cases.items()):
            if number not in still_open and case.latest:
                no_files = Evidence(1, case.latest.evidence.event, None, None, None)
                yield replace(case.latest, evidence=no_files, is_open=False)
                case.latest = None
            if not (case.latest or case.clip):
                del self._cases[number]

    def _alarm(self, case: _Case, evidence: Evidence) -> Alarm:
        found, method = evidence.event, self._watcher.method
        on_clip = replace(
            found,
            start_s=case.on_clip(found.start_s),
            alarm_s=case.on_clip(found.alarm_s),
            end_s=case.on_clip(found.end_s),
            peak_s=case.on_clip(found.peak_s),
        )
        setup = Setup(
            method.name, method.version, method.base_version, self._watcher.tracker.alarm_score
        )
        evidence = replace(evidence, number=1, event=on_clip)
        return Alarm(case.run_id, setup, case.started_at, case.pace, evidence, True, self._watch)

    def _saved(self, case: _Case) -> Iterator[SavedClip]:
        if case.clip is None:
            return
        scores = Scores(0, round(case.clip.seconds, 3))
        for look in self._looks:
            if look.time_s >= case.origin_s - 0.01:
                add_look(scores, look._replace(time_s=case.on_clip(look.time_s)))
        try:
            yield SavedClip(case.run_id, case.clip.to_nut(), scores)
        except (av.FFmpegError, ValueError) as error:  # The alarm stands without its clip.
            print(f"A clip could not be written: {error}", file=sys.stderr)


def _open_case(look: Look, feed: Feed) -> _Case:
    clip = feed.tape.cut()
    origin_s = clip.start_s * feed.pace if clip else look.frame.time_s
    started_at = time.time() - feed.lag_s - (look.frame.time_s - origin_s)
    return _Case(clip, origin_s, started_at, feed.pace)
