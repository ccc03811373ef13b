import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connection, connections

from smokeweb import lending


@pytest.fixture(autouse=True)
def _close_those_kept(transactional_db):
    yield
    while lending._idle:
        lending._idle.pop().close()


def borrow(meeting=None):
    with lending.borrowed_connection():
        connection.cursor().execute("SELECT 1")
        if meeting:
            meeting.wait(30)
        return connections["default"]


def test_many_cameras_share_a_few_connections(monkeypatch):
    monkeypatch.setattr(lending, "PATIENCE_S", 60)
    with ThreadPoolExecutor(100) as pool:
        assert len(set(pool.map(borrow, [None] * 300))) <= lending.KEPT


def test_nobody_waits_long_for_those_that_hang():
    meeting = threading.Barrier(count := lending.KEPT + 3)
    with ThreadPoolExecutor(count) as pool:
        assert len(set(pool.map(borrow, [meeting] * count))) == count
    assert len(lending._idle) == lending.KEPT


def test_after_an_outage_none_is_used_again():
    before = borrow()
    with pytest.raises(OperationalError), lending.borrowed_connection():
        raise OperationalError
    assert borrow() is not before
