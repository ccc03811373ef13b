"""One pass over footage that has an end, and the result that it comes to."""

from collections.abc import Iterator

from detector.coverage import Coverage, unusable
from detector.methods.method import Method
from detector.results import Event, Outcome, Reason, Result, Span
from detector.sampling import EVERY_FRAME
from detector.sensitivity import DEFAULT_SENSITIVITY
from detector.sources.frames import Frame, Source
from detector.watcher import Look, Watcher

LONGEST_GAP_S = 1


class Analysis:
    def __init__(
        self, source: Source, method: Method, sensitivity: str = DEFAULT_SENSITIVITY
    ) -> None:
        self.source = source
        self.seconds = 0.0
        self._watcher = Watcher(method, sensitivity)
        self._coverage = Coverage()
        self._events: dict[int, Event] = {}
        self._frames = 0
        self._unusable: Reason | None = None
        self._reason: Reason | None = None
        """Why the latest frame could not be judged."""

    @property
    def open_numbers(self) -> set[int]:
        return self._watcher.tracker.open_numbers

    def steps(self, every_frame: bool = False) -> Iterator[tuple[Frame, Look | None]]:
        """Each frame that is decoded, with its look if it was judged."""
        per_s = EVERY_FRAME if every_frame else self._watcher.method.proposer.looks_per_s
        for frame in self.source.frames(looks_per_s=per_s):
            look = None
            if self._watcher.is_due(frame):
                self._unusable = unusable(frame.grey)
                look = self._watcher.judge(frame)
            if look:
                self._events.update((seen.number, seen.event) for seen in look.sightings)
            self._account_for(frame)
            yield frame, look

    def result(self, name: str) -> Result:
        """Call it after the last step."""
        seconds, method = round(self.seconds, 3), self._watcher.method
        spans = self._coverage.spans()
        if not self._watcher.tracker.could_alarm and not self._events and not self._mostly(spans):
            spans = [Span(0, seconds, "too short")]
        outcome: Outcome = "unjudged" if self._mostly(spans) else "clear"
        if missing_s := self.source.missing_s:
            spans.append(Span(seconds, round(seconds + missing_s, 3), "missing"))
        events = list(self._events.values())
        outcome = "smoke" if events else outcome
        frames = self._frames + self.source.skipped
        return Result(
            name, method.name, method.version, seconds, frames, outcome, spans, None, events
        )

    def _account_for(self, frame: Frame) -> None:
        end_s = frame.time_s + frame.duration_s
        if frame.time_s - self.seconds >= LONGEST_GAP_S:
            self._coverage.miss(self.seconds, frame.time_s, "missing")
        elif self._reason:  # It holds for the frames that were left out since.
            self._coverage.miss(self.seconds, frame.time_s, self._reason)
        self._reason = "damaged" if frame.damaged else self._unusable
        if self._reason:
            self._coverage.miss(frame.time_s, end_s, self._reason)
        self._frames, self.seconds = self._frames + 1, end_s

    def _mostly(self, spans: list[Span]) -> bool:
        """Whether the spans cover at least half of the frames that exist."""
        missing_s = sum(s.end_s - s.start_s for s in spans if s.reason == "missing")
        unusable_s = sum(s.end_s - s.start_s for s in spans) - missing_s
        return unusable_s > 0 and unusable_s >= (self.seconds - missing_s) / 2 - 0.001
