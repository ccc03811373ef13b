import av
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector.live import stream, tape
from detector.live.faults import FeedError
from detector.live.lag import LagMeter
from detector.live.tape import LEAD_S, TAIL_S, Chunk, Tape
from tests.clips import encode, marked_pictures


def read(seconds, work_s, camera_clock=1.0):
    """A reader that spends `work_s` on each of 25 frames a second."""
    meter, now_s = LagMeter(0), 0.0
    for index in range(seconds * 25):
        waited_s = max(0, index / 25 - now_s)
        meter.record(index / 25 * camera_clock, now_s := now_s + waited_s, waited_s)
        now_s += work_s
    return meter


def test_lag_is_the_backlog_and_not_the_cameras_clock():
    assert read(60, work_s=0.01).lag_s == pytest.approx(0, abs=0.001)
    slow_clock, overloaded = read(3600, 0.01, camera_clock=0.99), read(60, work_s=0.05)
    assert (slow_clock.lag_s < 0.4, slow_clock.is_behind) == (True, False)
    assert (overloaded.lag_s, overloaded.is_behind) == (pytest.approx(15, abs=0.1), True)


def test_a_slow_analysis_skips_to_the_live_picture(tmp_path, monkeypatch):
    now = {"s": 0.0}
    monkeypatch.setattr(stream.time, "monotonic", lambda: now["s"])

    def arriving(packets):
        for index, packet in enumerate(packets):
            now["s"] = max(now["s"], index / 25)
            yield packet

    with av.open(str(encode(tmp_path / "a.ts", marked_pictures(1500)))) as container:
        video = container.streams.video[0]
        feed, lags_s = stream.StreamFeed(video, arriving(container.demux(video)), 0), []
        with pytest.raises(FeedError):  # noqa: PT012
            for frame in filter(None, feed.frames(5)):
                now["s"] += 0.12
                lags_s.append(now["s"] - frame.time_s)
    assert (feed.is_behind, max(lags_s) < 4, 200 < len(lags_s) < 520) == (True, True, True)


@given(st.integers(1, 100), st.integers(1, 600))
def test_a_clip_starts_on_a_keyframe_before_its_lead_and_stops_by_itself(group, alarm):
    recorder = Tape(None)
    for index in range(alarm + 400):
        recorder.add(Chunk(b"x", index / 10, index / 10, index % group == 0))
        if index == alarm:
            clip = recorder.cut()
    assert (clip.chunks[0].is_key, clip.is_complete) == (True, True)
    assert alarm / 10 - LEAD_S - group / 10 - 1 < clip.start_s <= max(0, alarm / 10 - LEAD_S)
    assert clip.chunks[-1].show_s == pytest.approx(alarm / 10 + TAIL_S, abs=0.11)


def test_the_tape_is_bounded_even_if_no_keyframe_comes(monkeypatch):
    monkeypatch.setattr(tape, "MAX_BYTES", 1000)
    recorder = Tape(None)
    for index in range(50):
        recorder.add(Chunk(bytes(100), index, index, index == 0))
    assert recorder.cut() is None
