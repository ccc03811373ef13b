import re
import signal

import pytest
from playwright.sync_api import expect

from tests.chromium import LAN_NAME, expect_loaded, log_in, open_live
from tests.server import PASSWORD, PIECE_BYTES, wait_for


@pytest.fixture
def site(page, server):
    site = server.add_site()
    open_live(page, f"{server.url}/sites/{site}/uploads/")
    return site


def row(page, name):
    return page.locator(".upload", has_text=name)


def test_a_newcomer_on_another_machine_gets_to_a_detection(blank_page, own_server):
    page, url = blank_page, f"http://{LAN_NAME}:{own_server.port}"
    own_server.environment["SMOKEWEB_URL"] = url
    own_server.start()
    page.goto(wait_for(lambda: re.search(rf"{url}/setup/\S+", own_server.log))[0])
    assert not page.evaluate("isSecureContext")
    page.get_by_label("Username").fill("newcomer")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_role("button", name="Try a sample").click()
    expect(page.get_by_role("heading", name="sample.mp4 Synthetic")).to_be_visible()
    expect(page.locator(".state")).to_have_text("Smoke found")
    expect_loaded(page.locator(".event .vci"))


def test_real_smoke_and_its_vci_arrive_without_a_reload(page, site, corpus):
    smoke, clear = "yard-bonfire.mp4", "traffic-motorway-bend.mp4"
    page.set_input_files("#files", [corpus / "clips" / name for name in (smoke, clear)])
    expect_loaded(row(page, smoke).locator(".vci").first)
    expect(row(page, smoke).locator(".state")).to_have_text("Smoke found")
    expect(row(page, clear).locator(".state")).to_have_text("No smoke found")
    assert page.evaluate("window.neverReloaded")


def test_of_several_dropped_files_each_bad_one_fails_alone(page, site, clear_clip):
    files = {
        "good.mp4": list(clear_clip.read_bytes()),
        "notes.mp4": list(b"notes"),
        "empty.mp4": [],
    }
    dragged = page.evaluate_handle(
        """files => {
            const dragged = new DataTransfer();
            for (const name in files)
                dragged.items.add(new File([new Uint8Array(files[name])], name));
            return dragged;
        }""",
        files,
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dragged})
    expect(row(page, "good.mp4")).to_contain_text("No smoke found")
    expect(row(page, "notes.mp4")).to_contain_text("Failed: The file is not a video")
    expect(page.locator("#notices")).to_contain_text("empty.mp4: The file is empty.")


def test_a_folder_sends_its_videos_in_natural_order(page, server, clear_clip, tmp_path):
    (tmp_path / "day").mkdir()
    for name in "10.MP4", "day/2.mp4", "._2.mp4", "notes.txt":
        (tmp_path / name).write_bytes(clear_clip.read_bytes())
    open_live(page, f"{server.url}/sites/{server.add_site()}/uploads/")
    page.set_input_files("#folder", tmp_path)
    expect(page.locator(".upload .name")).to_have_text(["10.MP4", "2.mp4"])
    drag = {"items": [], "files": [str(tmp_path / "day")], "dragOperationsMask": 1}
    devtools = page.context.new_cdp_session(page)
    for step in "dragEnter", "dragOver", "drop":
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 150, "data": drag})
    expect(page.locator(".upload .state")).to_have_text(["No smoke found"] * 3)


def test_cancel_retry_and_delete(page, site, long_clip):
    page.set_input_files("#files", long_clip)
    upload = row(page, "long.mp4")
    expect(upload).to_contain_text("Analysing")
    upload.get_by_role("button", name="Cancel").click()
    expect(upload).to_contain_text("Cancelled")
    upload.get_by_role("button", name="Retry").click()
    expect(upload).to_contain_text("Analysing")
    upload.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Nothing has been uploaded yet")).to_be_visible()


def test_a_transfer_resumes_after_the_page_was_closed(page, server, site, tmp_path, smoke_clip):
    padding = (2 * PIECE_BYTES).to_bytes(4) + b"free" + bytes(2 * PIECE_BYTES - 8)
    (large := tmp_path / "large.mp4").write_bytes(smoke_clip.read_bytes() + padding)
    offsets, network = [], {"up": False}

    def relay(route):
        offset = int(re.search(r"\d+", route.request.headers["content-range"])[0])
        if offset and not network["up"]:
            return route.abort()
        offsets.append(offset)
        return route.continue_()

    page.route("**/content", relay)
    page.set_input_files("#files", large)
    expect(row(page, "large.mp4")).to_contain_text(re.compile(r"Received 4\d%"))
    open_live(page, page.url)
    network["up"] = True
    page.set_input_files("#files", large)
    expect(row(page, "large.mp4")).to_contain_text("Smoke found")
    assert offsets == [0, PIECE_BYTES, 2 * PIECE_BYTES]


def test_a_page_says_when_it_is_cut_off_and_then_catches_up(blank_page, own_server, smoke_clip):
    page, server = blank_page, own_server.start()
    server.add_owner()
    site = server.add_site()
    log_in(page, server)
    page.clock.install()
    open_live(page, f"{server.url}/sites/{site}/uploads/")
    server.process.send_signal(signal.SIGSTOP)  # The socket stays open, and only falls silent.
    page.clock.fast_forward(13_000)
    expect(page.locator("#disconnected")).to_be_visible()
    page.context.set_offline(True)
    server.stop()
    server.start()
    server.ended(server.upload(site, smoke_clip))
    page.context.set_offline(False)
    expect(row(page, "smoke.mp4")).to_contain_text("Smoke found")
    expect(page.locator("#disconnected")).to_be_hidden()
    assert page.evaluate("window.neverReloaded")
