import numpy as np
import pytest

from detector.sampling import LOOKS_PER_S, looks_in
from detector.sources.video import Video
from tests.clips import encode

X265 = "log-level=none:"
UNEVEN_S = np.cumsum(np.random.default_rng(0).uniform(0.01, 0.12, 90)).tolist()
CLIPS = {
    "camera.mp4": ({"options": {"bf": "0"}}, 9),
    "camera.ts": ({"options": {"bf": "0"}}, 9),
    "b-frames.mp4": ({}, 20),
    "b-frames.ts": ({}, 20),
    "short-groups.mp4": ({"options": {"g": "4"}}, 0),
    "ntsc.mkv": ({"fps": 29}, 20),
    "uneven.mp4": ({"times_s": UNEVEN_S}, 10),
    "open-groups.mp4": ({"options": {"x264-params": "open-gop=1"}}, 20),
    "refreshing.mp4": ({"options": {"bf": "0", "x264-params": "intra-refresh=1"}}, 0),
    "interlaced.ts": ({"options": {"flags": "+ildct+ilme"}}, 0),
    "camera.mov": ({"codec": "libx265", "options": {"x265-params": X265 + "open-gop=0"}}, 5),
    "open-groups.mov": ({"codec": "libx265"}, 0),
    "other.webm": ({"codec": "libvpx"}, 0),
    "no-times.h264": ({}, 0),
}


@pytest.mark.parametrize("name", CLIPS)
def test_leaving_frames_out_changes_no_look(tmp_path, burning_yard, name):
    def read(**rate):
        with path.open("rb") as file:
            frames = list((video := Video(file)).frames(**rate))
        looks = [(look.time_s, look.seek_point, look.grey.tobytes()) for look in looks_in(frames)]
        return video.skipped, len(frames) + video.skipped, frames[-1].time_s, looks

    how, fewest_skipped = CLIPS[name]
    path = encode(tmp_path / name, (picture[::2, ::2] for picture in burning_yard[:90]), **how)
    (none, *whole), (skipped, *thinned) = read(), read(looks_per_s=LOOKS_PER_S)
    assert thinned == whole
    assert (none, skipped >= fewest_skipped) == (0, True)
