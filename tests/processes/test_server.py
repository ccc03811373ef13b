import json
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import detector
from smokeweb.dashboard.sockets import socket_patterns
from tests.clips import repeat
from tests.server import PIECE_BYTES, wait_for


def open_socket(server, site, cookie, origin=None):
    url = f"ws://127.0.0.1:{server.port}/ws/sites/" + (f"{site}/" if site else "")
    headers = {"Cookie": cookie}
    return connect(url, origin=origin or server.url, additional_headers=headers, proxy=None)


def decoders(server):
    """The fork server's children."""
    return [p for child in psutil.Process(server.process.pid).children() for p in child.children()]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_an_event_is_pushed_while_the_analysis_runs(server, long_clip):
    site = server.add_site()
    with open_socket(server, site, server.cookie()) as socket:
        upload = server.upload(site, long_clip)
        while "vci.jpg" not in json.loads(socket.recv(30)).get("html", ""):
            pass
    assert server.call("POST", f"/uploads/{upload}/cancel")["progress"] < 1
    wait_for(lambda: not decoders(server))


def test_a_socket_needs_a_member_and_our_own_origin(server):
    site, other = server.add_site(), server.add_site()
    server.add_member("member", site)
    cookie = server.cookie("member")
    refused = [
        (site, "", None),
        (None, "", None),
        (other, cookie, None),
        (site, cookie, "http://elsewhere.example"),
        (site, cookie, f"http://127.0.0.1:{server.port + 1}"),
    ]
    for attempt in refused:
        with pytest.raises(InvalidStatus, match="403"):
            open_socket(server, *attempt)
    with open_socket(server, site, cookie) as socket:
        server.shell("Session.objects.all().delete()")
        with pytest.raises(ConnectionClosed, match="4403"):
            [socket.recv(30) for _ in range(5)]


@pytest.mark.parametrize("every_site", [False, True])
def test_removing_a_member_closes_their_sockets(server, every_site):
    site, name = server.add_site(), f"leaver{every_site:d}"
    server.add_member(name, site)
    member = server.shell(f"print(Membership.objects.get(user__username={name!r}).pk)")
    cookie = server.cookie()
    headers = {"Cookie": cookie, "X-CSRFToken": re.search(r"csrf=(\w+)", cookie)[1]}
    with open_socket(server, None if every_site else site, server.cookie(name)) as socket:
        server.api.post(
            f"{server.url}/sites/{site}/members/{member}/", data={"remove": 1}, headers=headers
        )
        with pytest.raises(ConnectionClosed, match="4403"):
            socket.recv(30)


def test_every_socket_keeps_other_sites_news_from_an_outsider(server, clear_clip):
    site, other = server.add_site(), server.add_site()
    server.add_member("outsider", other)
    assert [str(route.pattern) for route in socket_patterns] == ["ws/sites/", "ws/sites/<int:pk>/"]
    cookie = server.cookie("outsider")
    with open_socket(server, None, cookie) as overview, open_socket(server, other, cookie) as own:
        server.ended(server.upload(site, clear_clip))
        theirs = server.call("POST", "/uploads", site=other, name="theirs.mp4", size=1)
        for socket in overview, own:
            first = next(filter(None, map(json.loads, socket)))
            assert f'id="upload-{theirs["id"]}"' in first["html"]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused_before_any_login(server, chunked):
    body = bytes(PIECE_BYTES + 1)
    response = httpx.post(
        f"{server.url}/login/", content=iter([body]) if chunked else body, trust_env=False
    )
    assert (response.status_code, "8 MiB" in response.text) == (413, True)


def test_it_listens_on_loopback_alone_and_a_second_copy_says_why_it_cannot(server):
    listening = [
        c.laddr
        for c in psutil.Process(server.process.pid).net_connections()
        if c.status == "LISTEN"
    ]
    assert set(listening) == {("127.0.0.1", server.port)}
    command = [*server.command, "serve", "--port", str(server.port)]
    second = subprocess.run(command, env=server.environment, capture_output=True, text=True)
    assert (second.returncode, "already in use" in second.stderr) == (1, True)


def test_it_stops_with_requests_under_way(own_server):
    def ask_until_refused(_):
        with suppress(httpx.TransportError), httpx.Client(trust_env=False) as client:
            for _ in range(2000):
                answers.append(client.get(f"{server.url}/login/"))

    server, answers = own_server.start(), []
    with ThreadPoolExecutor(8) as pool:
        pool.map(ask_until_refused, range(8))
        wait_for(lambda: len(answers) > 20)
        server.stop()
    assert server.process.returncode == 0


def test_a_crashed_decoder_fails_its_own_upload_only(server, long_clip, smoke_clip):
    site = server.add_site()
    doomed = server.upload(site, long_clip)
    wait_for(lambda: server.events(f"upload={doomed}") and len(decoders(server)) == 1)
    [decoder] = decoders(server)
    other = server.upload(site, smoke_clip)
    decoder.kill()
    assert server.ended(doomed)["error"] == "The decoder crashed."
    assert server.ended(other)["state"] == "done"


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=["kill -9", "Ctrl-C"])
def test_after_a_restart_every_upload_finishes_once(own_server, tmp_path, smoke_clip, how):
    long_clip = repeat(smoke_clip, tmp_path / "long.mp4", 12)
    server = own_server.start()
    server.add_owner()
    site = server.add_site()
    clips = [long_clip, long_clip, smoke_clip]
    uploads = [server.upload(site, clip) for clip in clips]
    [before] = wait_for(lambda: server.events(f"upload={uploads[0]}"))
    family = psutil.Process(server.process.pid).children(recursive=True)
    server.stop(how)
    wait_for(lambda: all(map(has_ended, family)))
    server.start()
    assert [server.ended(upload)["state"] for upload in uploads] == ["done"] * 3
    assert [len(server.events(f"upload={upload}")) for upload in uploads] == [1, 1, 1]
    [after] = server.events(f"upload={uploads[0]}")
    assert (after["id"], after["end_s"]) == (
        before["id"],
        detector.detect(long_clip).events[0].end_s,
    )
    assert "Traceback" not in server.log
