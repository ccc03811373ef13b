import re

from playwright.sync_api import expect

from tests.chromium import expect_loaded, open_live
from tests.server import wait_for


def analysed(server, site, clip, sensitivity="normal"):
    server.ended(upload := server.upload(site, clip, sensitivity))
    return upload


def verdicts(server, site):
    return [event["verdict"] for event in server.events(f"site={site}")]


def test_a_false_alarm_is_labelled_learnt_gone_and_back_after_a_rollback(
    page, server, false_alarm_clip
):
    site = server.add_site()
    result = f"{server.url}/uploads/{analysed(server, site, false_alarm_clip, 'high')}/"
    open_live(page, f"{server.url}/sites/{site}/review/")
    expect_loaded(page.locator("#bench .vci"))
    page.wait_for_function("() => document.querySelector('#bench video').videoWidth > 0")
    page.keyboard.press("1")
    expect(page.locator("#queue")).to_contain_text("False alarm (cloud), by owner")

    open_live(page, f"{server.url}/sites/{site}/models/")
    page.get_by_role("button", name="Retrain now").click()
    expect(page.locator(".model .state")).to_have_text("In use")
    expect(page.locator(".model")).to_contain_text("It quiets 1 of 1")
    expect_loaded(page.locator(".model img"))

    open_live(page, result)
    page.get_by_role("button", name="Analyse again").click()
    expect(page.locator(".summary")).to_contain_text("No smoke found")
    expect(page.locator(".event")).to_have_count(0)
    expect(page.locator(".summary")).to_contain_text("A false alarm that is no longer raised")

    open_live(page, f"{server.url}/sites/{site}/models/")
    page.get_by_role("button", name="Roll back").click()
    expect(page.locator("#standing")).to_contain_text("In use: the shipped model")
    open_live(page, result)
    page.get_by_role("button", name="Analyse again").click()
    expect(page.locator(".summary")).to_contain_text("Smoke found")
    expect(page.locator(".event")).to_contain_text("False alarm (cloud), by owner")


def test_the_queue_moves_on_undoes_and_labels_in_bulk(page, server, smoke_clip):
    site = server.add_site()
    for _ in range(3):
        analysed(server, site, smoke_clip)
    open_live(page, f"{server.url}/sites/{site}/review/")
    for keys, expected, place in (
        ("se", ["smoke", "expected", None], 3),
        ("u", ["smoke", None, None], 2),
        ("xjxf", ["smoke", "false_alarm", "false_alarm"], 3),
        ("u", ["smoke", None, None], 2),
    ):
        page.keyboard.type(keys)
        wait_for(lambda expected=expected: verdicts(server, site) == expected)
        expect(page.locator("#bench-title")).to_have_text(re.compile(f"^{place} of 3"))


def test_missed_smoke_is_marked_with_a_dragged_box(page, server, clear_clip):
    site = server.add_site()
    open_live(page, f"{server.url}/uploads/{analysed(server, site, clear_clip)}/")
    page.wait_for_function("() => document.querySelector('video').videoWidth > 0")
    page.get_by_role("button", name="Mark missed smoke").click()
    sheet = page.locator(".sheet").bounding_box()
    for share, act in (0.75, page.mouse.down), (0.25, page.mouse.up):
        page.mouse.move(sheet["x"] + share * sheet["width"], sheet["y"] + share * sheet["height"])
        act()
    page.get_by_label("From, in seconds").fill("2")
    page.get_by_role("button", name="Save missed smoke").click()
    expect(page.locator(".summary")).to_contain_text("Missed smoke, 0:02")
    [label] = server.call("GET", f"/sites/{site}/labels")["items"]
    assert (label["end_s"], [round(edge, 2) for edge in label["box"]]) == (
        6,
        [0.25, 0.25, 0.75, 0.75],
    )
