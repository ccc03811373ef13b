import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.corpus import CHECKOUT
from tests.server import wait_for

AXE = Path(os.environ.get("AXE", CHECKOUT / "build/axe/node_modules/axe-core/axe.min.js"))
SERIOUS = """async () => (await axe.run({ preload: false })).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html.slice(0, 120)).slice(0, 2)}`)"""


@pytest.fixture
def audit(blank_page):
    """Checks the page that is open. The test fails on any violation, or error in the console."""
    if not AXE.exists():
        pytest.skip("Needs axe-core: npm install --prefix build/axe axe-core")
    page, errors, violations = blank_page, [], {}

    def check():
        page.evaluate(AXE.read_text())
        for scheme in "light", "dark":
            page.emulate_media(color_scheme=scheme)
            if found := page.evaluate(SERIOUS):
                violations[page.url, scheme] = found

    def note(said):
        """A browser logs the status of an error page itself."""
        if said.type == "error" and not (
            said.location["url"] == page.url and "status" in said.text
        ):
            errors.append((page.url, said.text))

    page.on("console", note)
    yield check
    assert (violations, errors) == ({}, [])


def test_no_page_has_a_serious_violation_or_logs_an_error(
    page, audit, server, camera_site, smoke_clip, webhooks
):
    site = camera_site
    rule = server.add_rule(site, webhooks.url)["id"]
    camera = server.call("POST", "/cameras", site=site, name="Demo", kind="demo")["id"]
    server.ended(upload := server.upload(site, smoke_clip))
    [event] = wait_for(lambda: server.events(f"camera={camera}"))
    server.call("POST", f"/sites/{site}/mutes", minutes=5)
    server.retrained(site)
    own = "", "uploads/", "history/", "review/", "models/", "alerts/", "settings/"
    own += "cameras/new/", "cameras/import/", "alert-rules/new/"
    admin = "", "auth/user/", "auth/user/1/change/", "auth/group/add/", "cameras/camera/"
    admin += f"cameras/camera/{camera}/change/", f"sites/site/{site}/change/"
    paths = [f"/sites/{site}/{path}" for path in own] + [
        *("/", "/system/", "/account/", "/password/", "/password/reset/", "/login/", "/sites/new/"),
        *(f"/cameras/{camera}/", f"/cameras/{camera}/edit/", f"/alert-rules/{rule}/edit/"),
        *(f"/events/{event['id']}/", f"/uploads/{upload}/", "/no-such-page/"),
        *(f"/admin/{path}" for path in admin),
    ]
    for path in paths:
        page.goto(server.url + path)
        if page.locator("[data-live]").count():
            page.wait_for_selector("body[data-connected]")
        audit()


def test_the_api_page_can_try_a_call(page, audit, server):
    page.goto(f"{server.url}/api/v1/docs")
    page.get_by_role("button", name="post /api/v1/sites", exact=False).first.click()
    page.get_by_role("button", name="Try it out").click()
    page.locator("textarea").fill('{"name": "Tried", "timezone": "UTC"}')
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"name": "Tried"')
    audit()
