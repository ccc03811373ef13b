import sys

import psutil
import pytest

from detector.errors import InputError
from detector.isolation import JobDied, isolated


def messages(job, *arguments, **options):
    stream = isolated(f"tests.detector.jobs:{job}", *arguments, **options)
    return [message for message in stream if message is not None]


def test_messages_arrive_in_order():
    assert messages("count", 4) == [0, 1, 2, 3]


def test_bad_input_keeps_its_cause():
    with pytest.raises(InputError, match=r"^The cause\.$"):
        messages("refuse")


def test_a_crash_costs_its_own_job_only():
    with pytest.raises(JobDied, match="crashed"):
        messages("crash")
    assert messages("count", 1) == [0]


def test_a_hang_is_ended():
    with pytest.raises(JobDied, match="stopped responding"):
        messages("hang", stall_s=1)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the memory cap.")
def test_memory_is_capped():
    with pytest.raises(JobDied, match="more than 2 GB"):
        messages("hoard")


def test_giving_up_kills_the_child():
    stream = isolated("tests.detector.jobs:hang")
    child = psutil.Process(next(filter(None, stream)))
    stream.close()
    assert not child.is_running()
