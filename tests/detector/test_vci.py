import numpy as np
import pytest

from detector.vci import DIFFERENCES, VCI_SIZE, ChangeHistory, is_cut

SHAPE = VCI_SIZE[::-1]


def history_of(greys):
    history = ChangeHistory(greys[0])
    for grey in greys[1:]:
        history.add(grey)
    return history


def flat(level, patch=None):
    grey = np.full(SHAPE, level, np.uint8)
    grey[:12, :12] = level if patch is None else patch
    return grey


def test_the_vci_is_the_mean_absolute_change():
    vci = history_of([flat(100), flat(100, 110), flat(100, 104)]).vci()
    assert (vci[:12, :12] == 8).all()
    assert vci.sum() == 8 * 144


def test_a_change_of_exposure_leaves_no_trace():
    assert not history_of([flat(100), flat(108), flat(95)]).vci().any()


def test_old_change_is_forgotten():
    assert not history_of([flat(100, 200)] + [flat(100)] * (DIFFERENCES + 1)).vci().any()


@pytest.mark.parametrize(
    ("after", "cut"), [(flat(40), True), (flat(110), False), (flat(100, 0), False)]
)
def test_only_a_large_change_of_most_of_the_picture_is_a_cut(after, cut):
    assert is_cut(flat(100), after) == cut
