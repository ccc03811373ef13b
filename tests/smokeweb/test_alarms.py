import av
import pytest

from detector.live.faults import FeedError
from detector.live.monitor import Monitor
from detector.live.stream import StreamFeed
from detector.methods.registry import load_method
from smokeweb.analysis import alarms
from smokeweb.analysis.child import alarms as child
from smokeweb.analysis.messages import Alarm
from smokeweb.events.models import Event
from tests.clips import encode, read_frames, repeat


def watch(camera, path):
    """Runs a file through a camera's loop and recorder, as fast as it can be read."""
    monitor = Monitor(load_method(), None, is_stream=True)
    keeper, messages = child.AlarmKeeper(monitor.watcher), []
    with av.open(str(path)) as container:
        feed = StreamFeed(container.streams.video[0], container.demux(video=0), 0)
        with pytest.raises(FeedError, match="closed the stream"):  # noqa: PT012
            for frame in filter(None, feed.frames(5)):
                look = monitor.see(frame)
                messages += [*(keeper.add(look, feed) if look else []), *keeper.news()]
    for message in messages:
        if isinstance(message, Alarm):
            alarms.record_alarm(camera, message)
        else:
            alarms.record_clip(message)
    return [message for message in messages if isinstance(message, Alarm)]


@pytest.fixture(autouse=True)
def _news_at_every_look(monkeypatch):
    monkeypatch.setattr(child, "NEWS_EVERY_S", 0)


def test_a_long_fire_is_one_event_with_bounded_storage(camera, smoke_clip, tmp_path, stored_files):
    watch(camera, repeat(smoke_clip, tmp_path / "long.mp4", 10))
    event = Event.objects.get()
    assert event.end_s == pytest.approx(160, abs=1)
    assert sorted(file.suffix for file in stored_files()) == [".jpg", ".jpg", ".npz", ".nut"]
    [clip] = (file for file in stored_files() if file.suffix == ".nut")
    assert read_frames(clip)[-1].time_s == pytest.approx(event.alarm_s + 10, abs=0.2)


def test_the_clip_starts_ten_seconds_early_and_the_event_ends(camera, yard, burning_yard, tmp_path):
    pictures = yard * 4 + burning_yard[:90] + yard * 4
    news = watch(camera, encode(tmp_path / "a.ts", pictures, fps=15, options={"bf": "2"}))
    event = Event.objects.get()
    assert 10 <= event.alarm_s < 12
    assert (event.ended_at - event.started_at).total_seconds() == pytest.approx(6.5, abs=1.5)
    assert [alarm.is_open for alarm in news[-2:]] == [True, False]
