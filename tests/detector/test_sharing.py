import signal
from contextlib import ExitStack, closing

import psutil
import pytest

from detector import sharing
from detector.errors import InputError
from detector.isolation import JobDied
from tests.server import wait_for


@pytest.fixture
def start():
    """Gives a job's stream and its first message."""

    def started(job, *arguments, **options):
        stream = sharing.shared(f"tests.detector.jobs:{job}", *arguments, **options)
        return stream, next(filter(None, stack.enter_context(closing(stream))))

    with ExitStack() as stack:
        yield started


def test_jobs_fill_one_process_before_the_next_and_the_last_ends_it(start, monkeypatch):
    monkeypatch.setattr(sharing, "JOBS_A_HOST", 2)
    (first, pid), (second, same), (_, other) = (start("tick") for _ in range(3))
    assert pid == same != other
    threads = (host := psutil.Process(pid)).num_threads()
    first.close()
    wait_for(lambda: host.num_threads() < threads)
    second.close()
    assert not host.is_running()


def test_an_error_or_a_stall_spares_the_neighbours(start):
    neighbour, pid = start("tick")
    with pytest.raises(InputError, match="The cause"):
        list(start("refuse")[0])
    with pytest.raises(JobDied, match="stopped responding"):
        list(start("hang", stall_s=1)[0])
    assert [next(filter(None, neighbour)) for _ in range(80)] == [pid] * 80


def test_a_crash_ends_every_job_of_its_process_and_the_next_gets_another(start):
    neighbour, pid = start("tick")
    for stream in start("crash")[0], neighbour:
        with pytest.raises(JobDied, match="crashed"):
            list(stream)
    assert start("tick")[1] != pid


def test_a_frozen_process_holds_up_no_caller_however_large_the_arguments(start):
    psutil.Process(start("tick")[1]).send_signal(signal.SIGSTOP)
    with pytest.raises(JobDied, match="stopped responding"):
        start("count", bytes(10**6), stall_s=1)
