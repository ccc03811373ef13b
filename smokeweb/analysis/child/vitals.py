"""Decides what a camera's status is, from what has lately come through it."""

import time
from collections import deque

from detector.live.faults import FeedError, Trouble
from detector.live.feed import Feed
from detector.sources.frames import Frame
from detector.watcher import Look
from smokeweb.analysis.messages import Status

UNJUDGED_S, SPARE_SNAPSHOTS = 12, 2
"""Frames may go without a verdict for this long, past the detector's history, before a fault."""
RATE_LOOKS = 10


class Vitals:
    def __init__(self, interval_s: float | None, history_looks: int) -> None:
        self.frame: Frame | None = None
        self.frame_at: float | None = None
        self.look: Look | None = None
        self.feed: Feed | None = None
        self._interval_s = interval_s
        self._patience_s = max(UNJUDGED_S, (history_looks + SPARE_SNAPSHOTS) * (interval_s or 0))
        self._error: FeedError | None = None
        self._judged_s: deque[float] = deque(maxlen=RATE_LOOKS)
        self._hopeful_until_s = 0.0

    def connected(self, feed: Feed) -> None:
        self.feed = feed
        self._hope()

    def disconnected(self, error: FeedError) -> None:
        self.feed, self.look, self._error = None, None, error
        self._judged_s.clear()

    def saw(self, frame: Frame, look: Look | None) -> None:
        if self.feed and not frame.damaged:
            self.frame, self.frame_at = frame, time.time() - self.feed.lag_s
        # A stream that gives a frame and drops again has not recovered.
        if look or self._interval_s:
            self._error = None
        if look:
            self.look = look
            self._judged_s.append(frame.time_s)
            self._hope()

    def status(self, picture_trouble: Trouble | None) -> Status:
        stalled = self.feed is not None and time.monotonic() > self._hopeful_until_s
        trouble: Trouble | None
        if self._error and not stalled:
            trouble, cause = self._error.trouble, str(self._error)
        elif self.feed and self.feed.is_behind:
            trouble, cause = Trouble.BEHIND, ""
        else:
            trouble, cause = picture_trouble or (Trouble.DAMAGED if stalled else None), ""
        span_s = self._judged_s[-1] - self._judged_s[0] if self._judged_s else 0
        return Status(
            trouble=trouble,
            cause=cause,
            is_analysing=bool(self._judged_s),
            frame_at=self.frame_at,
            lag_s=round(self.feed.lag_s, 3) if self.feed else 0,
            looks_per_s=(len(self._judged_s) - 1) / span_s if span_s else 0,
            description=self.feed.description if self.feed and self.frame else "",
        )

    def _hope(self) -> None:
        self._hopeful_until_s = time.monotonic() + self._patience_s
