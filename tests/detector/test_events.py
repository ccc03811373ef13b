import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector.blocks import COLUMNS, ROWS
from detector.events import HOLD_SCORE, PERSISTENCE, QUIET_S, EventTracker

ALARM_SCORE = 0.94
STEP_S = 0.4
NOTHING = np.zeros((ROWS, COLUMNS), np.float32)


def smoke(row, column, score=1.0, size=3):
    grid = NOTHING.copy()
    grid[row : row + size, column : column + size] = score
    return grid


def events_of(grids, step_s=STEP_S):
    tracker, events = EventTracker(ALARM_SCORE), {}
    for index, grid in enumerate(grids):
        events |= {seen.number: seen.event for seen in tracker.update(index * step_s, grid)}
    return list(events.values())


def test_lasting_smoke_is_one_event_with_its_times_and_box():
    [event] = events_of([NOTHING] * 10 + [smoke(3, 6)] * 100)
    assert event.start_s == pytest.approx(4)
    assert 4 < event.alarm_s <= 6.5
    assert event.end_s == pytest.approx(109 * STEP_S)
    assert event.box == pytest.approx((6 / 15, 3 / 12, 9 / 15, 6 / 12), abs=1e-4)


@pytest.mark.parametrize(
    "grids",
    [[], [NOTHING] * 50, [smoke(3, 6)] * 2 + [NOTHING] * 20],
    ids=["no looks", "clear", "a puff"],
)
def test_these_raise_nothing(grids):
    assert events_of(grids) == []


def test_a_clip_counts_as_judged_only_if_thick_smoke_could_have_alarmed():
    assert events_of([smoke(3, 6, score=0.99)] * PERSISTENCE)


def test_a_score_that_cannot_raise_an_event_still_holds_one():
    weak = smoke(3, 6, score=(ALARM_SCORE + HOLD_SCORE) / 2)
    assert events_of([weak] * 100) == []
    [event] = events_of([smoke(3, 6)] * 10 + [weak] * 100)
    assert event.end_s == pytest.approx(109 * STEP_S)


@pytest.mark.parametrize(("pause_s", "count"), [(QUIET_S - 5, 1), (QUIET_S + 5, 2)])
def test_only_a_long_pause_ends_an_event(pause_s, count):
    burst = [smoke(3, 6)] * 15
    assert len(events_of(burst + [NOTHING] * int(pause_s / STEP_S) + burst)) == count


def test_snapshots_minutes_apart_keep_one_event_across_a_missed_picture():
    burst = [smoke(3, 6)] * 8
    assert len(events_of(burst + [NOTHING] * 5 + burst, step_s=60)) == 1


@pytest.mark.parametrize(("step_s", "count"), [(1, 0), (10, 1), (120, 1)])
def test_three_snapshots_of_one_block_are_enough_but_three_seconds_are_not(step_s, count):
    assert len(events_of([NOTHING] * 5 + [smoke(3, 6, size=1)] * 3, step_s)) == count


def test_a_drifting_plume_stays_one_event():
    assert len(events_of([smoke(3, column) for column in range(12) for _ in range(8)])) == 1


def test_a_second_plume_elsewhere_is_a_second_event():
    first, second = events_of([smoke(1, 0)] * 20 + [smoke(1, 0) + smoke(8, 11)] * 20)
    assert (first.box.x0, second.box.x0) == pytest.approx((0, 11 / 15), abs=1e-4)
    assert second.alarm_s > 8


bursts = st.lists(
    st.tuples(
        st.integers(0, ROWS - 1), st.integers(0, COLUMNS - 1), st.floats(0, 1), st.integers(1, 25)
    ),
    max_size=8,
).map(lambda rows: [smoke(row, column, score) for row, column, score, n in rows for _ in range(n)])


@given(bursts)
def test_events_are_well_formed(grids):
    for event in events_of(grids):
        assert event.start_s <= event.alarm_s <= event.peak_s <= event.end_s
        assert ALARM_SCORE <= event.score <= 1
        assert 0 <= event.box.x0 < event.box.x1 <= 1
        assert 0 <= event.box.y0 < event.box.y1 <= 1


@given(bursts, st.integers(0, 200))
def test_cutting_the_end_off_changes_no_earlier_alarm(grids, cut):
    alarms = [event.alarm_s for event in events_of(grids) if event.alarm_s < cut * STEP_S]
    assert [event.alarm_s for event in events_of(grids[:cut])] == alarms
