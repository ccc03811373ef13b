import io

import av
import pytest

from smokeweb.events.models import Event, Excerpt, Run
from tests.clips import encode, marked_pictures
from tests.detector.test_video import FORMATS


def greys_and_times(content):
    with av.open(io.BytesIO(content)) as container:
        assert container.streams.video[0].codec_context.name == "h264"
        frames = container.decode(video=0)
        return [(f.to_ndarray(format="rgb24")[-9, 9].mean(), f.time) for f in frames]


@pytest.mark.parametrize("name", ["a.mov", "a.webm", "b-frames.avi", "a.mpg", "a.hevc", "a.ts"])
def test_a_segment_holds_its_own_seconds_whatever_the_codec(viewer, analysed, tmp_path, name):
    analysed(encode(tmp_path / name, marked_pictures(95), **FORMATS[name]))
    assert not Excerpt.objects.exists()
    url = f"/media/runs/{Run.objects.get().pk}/segments"
    greys, times = zip(*greys_and_times(viewer.get(f"{url}/1.mp4").content), strict=True)
    assert greys == pytest.approx([40 + 2 * index for index in range(75, 95)], abs=5)
    assert times == pytest.approx([index / 25 for index in range(20)])
    assert list(Excerpt.objects.values_list("start_s", "end_s")) == [(3, 6)]
    assert viewer.get(f"{url}/2.mp4").status_code == 404


def test_a_pause_in_the_recording_holds_the_last_picture(viewer, analysed, tmp_path):
    analysed(encode(tmp_path / "a.mkv", marked_pictures(4), times_s=[0, 1, 20, 21]))
    frames = greys_and_times(
        viewer.get(f"/media/runs/{Run.objects.get().pk}/segments/3.mp4").content
    )
    assert frames[-1][1] > 2.7
    assert [grey for grey, _ in frames] == pytest.approx([42] * len(frames), abs=3)


def test_an_events_clip_answers_ranges(viewer, analysed, smoke_clip):
    analysed(smoke_clip)
    url = Event.objects.get().clip_url
    whole = viewer.get(url).content
    assert (len(greys_and_times(whole)), whole.index(b"moov") < whole.index(b"mdat")) == (240, True)
    for header, part in ("10-19", whole[10:20]), ("-5", whole[-5:]), ("100-", whole[100:]):
        response = viewer.get(url, headers={"Range": f"bytes={header}"})
        assert (response.status_code, response.content) == (206, part)
    assert viewer.get(url, headers={"Range": f"bytes={len(whole)}-"}).status_code == 416


def test_the_player_gets_scores_that_agree_with_the_event(viewer, analysed, smoke_clip):
    analysed(smoke_clip)
    event = Event.objects.get()
    timeline = viewer.get(f"/media/runs/{event.run_id}/timeline.json").json()
    above = [time_s for time_s, score in timeline["peaks"] if score >= timeline["alarm_score"]]
    assert above[0] == pytest.approx(event.alarm_s, abs=0.41)
    looks = viewer.get(f"/media/runs/{event.run_id}/looks/0.json").json()["looks"]
    assert [boxes for time_s, _, boxes in looks if time_s == event.peak_s] == [[event.box]]


def test_a_short_clip_is_kept_apart_from_its_one_segment(viewer, camera, alarm, clear_clip):
    event = alarm(camera, clip=clear_clip)
    Run.objects.update(seconds=2)
    urls = event.clip_url, f"/media/runs/{event.run_id}/segments/0.mp4"
    assert [b"moof" in viewer.get(url).content for url in urls] == [False, True]
