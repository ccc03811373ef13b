"""A camera's findings on their way into the database. They wait here while it is down."""

from collections.abc import Callable
from dataclasses import replace
from uuid import UUID

from smokeweb.analysis.messages import Alarm, SavedClip

MOST_CLIP_BYTES = 64 * 1024**2
"""Past it the oldest clips are dropped. Their alarms never are."""


class Backlog:
    def __init__(self) -> None:
        self._alarms: dict[UUID, Alarm] = {}
        self._clips: dict[UUID, SavedClip] = {}

    def __bool__(self) -> bool:
        return bool(self._alarms or self._clips)

    def add(self, news: Alarm | SavedClip) -> None:
        """Later news of an event replaces the earlier, but for files that it does not bring."""
        if isinstance(news, SavedClip):
            self._clips[news.run_id] = news
            while sum(len(clip.content) for clip in self._clips.values()) > MOST_CLIP_BYTES:
                if (oldest := next(iter(self._clips))) == news.run_id:
                    break
                del self._clips[oldest]
            return
        earlier = self._alarms.get(news.run_id, news).evidence
        kept = {
            name: getattr(earlier, name) for name, own in vars(news.evidence).items() if not own
        }
        self._alarms[news.run_id] = replace(news, evidence=replace(news.evidence, **kept))

    def drain(self, alarms: Callable[[Alarm], None], clips: Callable[[SavedClip], None]) -> None:
        """Each stays until it has been written."""
        for key in list(self._alarms):
            alarms(self._alarms[key])
            del self._alarms[key]
        for key in list(self._clips):
            clips(self._clips[key])
            del self._clips[key]
