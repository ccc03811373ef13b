from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector.sampling import Sampler
from detector.sources.clock import Clock


def times(stamps, duration_s=1):
    clock = Clock(0, longest_gap_s=10)
    return [clock.tick(stamp, duration_s) for stamp in stamps]


@pytest.mark.parametrize(
    ("stamps", "expected"),
    [
        ([], []),
        ([500, 501, 505], [0, 1, 5]),
        ([None, None, None], [0, 1, 2]),
        ([7, 7, 7], [0, 1, 2]),
        ([100, 101, 0, 1], [0, 1, 2, 3]),
        ([0, 1, 9000, 2, 3], [0, 1, 2, 3, 4]),
        ([0, None, 2], [0, 1, 2]),
    ],
)
def test_stamps_become_seconds_from_the_first_frame(stamps, expected):
    assert times(stamps) == pytest.approx(expected)


@given(st.lists(st.none() | st.floats(-1e5, 1e5)), st.floats(0.01, 60))
def test_time_always_rises(stamps, duration_s):
    assert all(earlier < later for earlier, later in pairwise(times(stamps, duration_s)))


@given(st.sampled_from([1, 2, 5, 7.5, 12, 23.976, 25, 29.97, 60, 240]))
def test_looks_come_five_times_a_second_at_any_frame_rate(fps):
    sampler = Sampler()
    looks = sum(sampler.is_due(index / fps) for index in range(int(fps * 20)))
    assert looks == pytest.approx(min(fps, 5) * 20, abs=1)
