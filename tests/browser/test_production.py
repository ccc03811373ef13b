from playwright.sync_api import expect

from tests.chromium import expect_loaded, open_live
from tests.cluster import Cluster
from tests.rtsp import CAMERA_PASSWORD, Reel
from tests.server import PASSWORD, wait_for
from tests.services import Proxy


def test_an_upload_and_a_camera_reach_the_browser_through_every_part(
    browser, tmp_path, rtsp, smoke_clip, yard, burning_yard, webhooks
):
    """Daphne behind Caddy, two workers, Redis, PostgreSQL and S3."""
    with Cluster(tmp_path) as cluster, Proxy(cluster.web.port) as proxy:
        web = cluster.web
        web.environment["SMOKEWEB_URL"] = proxy.url
        web.add_owner()
        site = web.start().add_site()
        workers = [cluster.add_worker("--cameras", "1") for _ in range(2)]
        page = browser.new_context(ignore_https_errors=True).new_page()
        page.goto(f"{proxy.url}/sites/{site}/uploads/")
        page.get_by_label("Username").fill("owner")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        page.wait_for_selector("body[data-connected]")
        page.locator("#files").set_input_files(smoke_clip)
        expect_loaded(page.locator("#uploads img").first)
        assert web.ended(1)["state"] == "done"
        [event] = web.events("upload=1")
        assert web.api.get(event["clip_url"]).headers["Content-Type"] == "video/mp4"

        source = rtsp.camera(Reel.of(tmp_path / "clear", yard))
        cameras = [web.add_camera(site, source.url, CAMERA_PASSWORD, name=n) for n in "ABC"]
        web.becomes(cameras[0], "watching")
        web.becomes(cameras[1], "watching")
        web.becomes(cameras[2], "fault", "no_worker")
        held = cluster.rows("SELECT worker FROM cameras_camera WHERE lease IS NOT NULL")
        assert sorted(held) == sorted((worker.name,) for worker in workers)
        open_live(page, f"{proxy.url}/sites/{site}/")
        expect(page.get_by_text("Nobody will be alerted")).to_be_visible()
        web.add_rule(site, webhooks.url)
        expect(page.get_by_text("Nobody will be alerted")).to_be_hidden()
        expect_loaded(page.locator(f"#camera-{cameras[0]} img"))

        cluster.redis.stop()
        source.reel = Reel.of(tmp_path / "smoke", burning_yard)
        wait_for(lambda: len(webhooks.calls) == 2)
        cluster.redis.start()
        expect(page.locator(".alarm")).to_have_count(2)
        assert page.evaluate("window.neverReloaded")
        page.goto(webhooks.calls[0].json["data"]["link"])
        expect_loaded(page.locator("#events img").first)
        page.context.close()
        assert not list(tmp_path.rglob("media/*"))
