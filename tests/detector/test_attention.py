import numpy as np

from detector.attention import HABIT_S, Attention, Level
from detector.blocks import COLUMNS, ROWS
from detector.vci import VCI_SIZE

CLEAR = np.full((ROWS, COLUMNS), -3.0)
STAMP, ROAD, ROOF = np.s_[:12, :24], np.s_[120:, :], np.s_[60:64, 60:64]


def level_after(*spells, onset=CLEAR, second=CLEAR):
    """Each spell is its seconds, and the places that change during it."""
    attention, time_s = Attention(0), 0
    for seconds, *places in spells:
        drift = np.zeros(VCI_SIZE[::-1], np.int16)
        for place in places:
            drift[place] = -6
        for _ in range(round(seconds / 0.4)):
            attention.update(time_s := time_s + 0.4, drift, onset, second)
    return attention.level


def test_a_time_stamp_is_still_and_a_road_is_routine():
    assert level_after((2, STAMP)) == Level.ALERT
    assert level_after((5, STAMP)) == Level.STILL
    assert level_after((5, STAMP, ROAD), (10,), (0.4, ROAD)) == Level.ROUTINE


def test_faint_change_in_one_new_place_alerts_at_once():
    assert level_after((5, ROAD), (0.4, ROAD, ROOF)) == Level.ALERT
    assert level_after((5, ROOF), (HABIT_S + 1,), (0.4, ROOF)) == Level.ALERT


def test_it_stays_alert_while_a_network_suspects_smoke():
    smoky = CLEAR + 6 * np.eye(ROWS, COLUMNS)
    assert level_after((100,), onset=smoky) == level_after((100,), second=smoky) == Level.ALERT


def test_snapshots_are_always_watched_closely():
    attention = Attention(0)
    for time_s in range(10, 100, 10):
        attention.update(time_s, np.zeros(VCI_SIZE[::-1], np.int16), CLEAR, CLEAR)
    assert attention.level == Level.ALERT
