import os
import signal

import pytest
from hypothesis import settings

from detector.synthetic.sample import write_sample
from tests.clips import pictures_of, repeat
from tests.corpus import FALSE_ALARMS, find_corpus
from tests.receivers import Mailbox, Subscriber, Webhooks
from tests.rtsp import RtspServer
from tests.server import Server
from tests.services import Mosquitto

# Started in the background, pytest would pass a deafness to Ctrl-C on to the servers it tests.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI a skip fails: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def corpus():
    if not (folder := find_corpus()):
        pytest.skip("Needs real footage: set SMOKEWEB_CORPUS to the corpus's folder.")
    return folder


@pytest.fixture(scope="session")
def false_alarm_clip(corpus):
    return corpus / "clips" / FALSE_ALARMS[0]


@pytest.fixture(scope="session")
def smoke_clip(tmp_path_factory):
    """The synthetic sample: 16 s, with smoke from 3 s."""
    write_sample(path := tmp_path_factory.mktemp("clips") / "smoke.mp4")
    return path


@pytest.fixture(scope="session")
def clear_clip(tmp_path_factory):
    write_sample(path := tmp_path_factory.mktemp("clips") / "clear.mp4", plumes=[], seconds=6)
    return path


@pytest.fixture(scope="session")
def long_clip(tmp_path_factory, smoke_clip):
    """Long enough to interrupt: the sample, 40 times over."""
    return repeat(smoke_clip, tmp_path_factory.mktemp("clips") / "long.mp4", 40)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A running `smokeweb serve` that tests share, each on a site of its own."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        running.add_owner()
        yield running


@pytest.fixture
def camera_site(server):
    """A site on the common server. Its cameras stop with the test."""
    yield (site := server.add_site())
    for camera in server.call("GET", f"/cameras?site={site}")["items"]:
        server.call("DELETE", f"/cameras/{camera['id']}")


@pytest.fixture
def own_server(tmp_path):
    """A server that has never been started, for tests that set it up or kill it."""
    server = Server(tmp_path)
    yield server
    server.stop()


@pytest.fixture(scope="session")
def yard(clear_clip):
    """Six seconds of pictures of the sample's yard, at 15 a second."""
    return pictures_of(clear_clip)


@pytest.fixture(scope="session")
def burning_yard(smoke_clip):
    """The same yard, with smoke from the first picture."""
    return pictures_of(smoke_clip)[75:]


@pytest.fixture
def webhooks():
    with Webhooks() as receiver:
        yield receiver


@pytest.fixture
def mailbox():
    with Mailbox() as receiver:
        yield receiver


@pytest.fixture
def subscriber():
    with Mosquitto() as broker, Subscriber(broker) as receiver:
        yield receiver


@pytest.fixture
def rtsp(tmp_path):
    with RtspServer(tmp_path / "rtsp") as running:
        yield running
