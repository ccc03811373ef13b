import os
from pathlib import Path

import pytest

from tests.corpus import CHECKOUT
from tests.server import wait_for

AXE = Path(os.environ.get("AXE", CHECKOUT / "build/axe/node_modules/axe-core/axe.min.js"))
SERIOUS = """async () => (await axe.run()).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html.slice(0, 120)).slice(0, 2)}`)"""


def test_no_page_has_a_serious_violation_or_logs_an_error(
    page, server, camera_site, smoke_clip, webhooks
):
    if not AXE.exists():
        pytest.skip("Needs axe-core: npm install --prefix build/axe axe-core")
    site, errors, violations = camera_site, [], {}
    rule = server.add_rule(site, webhooks.url)["id"]
    camera = server.call("POST", "/cameras", site=site, name="Demo", kind="demo")["id"]
    server.ended(upload := server.upload(site, smoke_clip))
    [event] = wait_for(lambda: server.events(f"camera={camera}"))
    server.call("POST", f"/sites/{site}/mutes", minutes=5)
    server.retrained(site)
    own = "", "uploads/", "history/", "review/", "models/", "alerts/", "settings/"
    own += "cameras/new/", "cameras/import/", "alert-rules/new/"
    paths = [f"/sites/{site}/{path}" for path in own] + [
        *("/", "/system/", "/account/", "/password/", "/password/reset/", "/login/", "/sites/new/"),
        *(f"/cameras/{camera}/", f"/cameras/{camera}/edit/", f"/alert-rules/{rule}/edit/"),
        *(f"/events/{event['id']}/", f"/uploads/{upload}/"),
    ]
    page.on("console", lambda said: said.type == "error" and errors.append((page.url, said.text)))
    for path in paths:
        page.goto(server.url + path)
        if page.locator("[data-live]").count():
            page.wait_for_selector("body[data-connected]")
        page.evaluate(AXE.read_text())
        for scheme in "light", "dark":
            page.emulate_media(color_scheme=scheme)
            if found := page.evaluate(SERIOUS):
                violations[path, scheme] = found
    page.goto(f"{server.url}/api/v1/docs")
    page.get_by_text("/api/v1/cameras").first.click()
    assert (violations, errors) == ({}, [])
