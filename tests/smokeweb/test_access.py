"""Every URL, from a list made from the URL configuration, against everyone who must be kept out."""

import json
import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from smokeweb.events import labels
from smokeweb.events.models import Event
from smokeweb.sites.models import Token

PUBLIC = {"/login/", "/logout/", "/setup/x/", "/admin/login/", "/metrics"}
PUBLIC |= {"/password/reset/", "/password/reset/x/x/"}
ADMIN_PAGE = re.compile(r"^/[a-z-]+/\d+/(settings|members|cameras|edit|alert-rules)/")
METHODS = "GET", "POST", "PUT", "PATCH", "DELETE"


def routes(patterns=None, prefix="/"):
    for pattern in patterns or get_resolver().url_patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        elif "(" not in route:
            yield route


@pytest.fixture(params=["an upload's event", "a camera's event"])
def urls(request, site, analysed, smoke_clip, camera, alarm, add_rule):
    """Each URL with this site's ids in it, and whether it has any."""
    upload = analysed(smoke_clip)
    event = Event.objects.get() if "upload" in request.param else alarm(camera, clip=smoke_clip)
    labels.give(event, upload.created_by, "smoke", "")
    values = {"number": 0, "window": 0, "key": "x", "uidb64": "x", "token": "x"} | {
        "site_id": site.pk,
        "member_id": site.memberships.first().pk,
        "camera_id": camera.pk,
        "area_id": camera.areas.create(blocks=[0]).pk,
        "upload_id": upload.pk,
        "event_id": event.pk,
        "run_id": event.run_id,
        "recording_id": event.run.recording_id,
        "label_id": event.labels.get().pk,
        "rule_id": add_rule(url="http://127.0.0.1:9/hook").json()["id"],
        "mute_id": site.mutes.create(until=timezone.now() + timedelta(days=1)).pk,
        "model_id": site.site_models.create(state="rejected").pk,
    }

    def fill(route):
        default = camera.pk if route.startswith("/admin/") else None
        return re.sub(r"<(?:\w+:)?(\w+)>", lambda name: str(default or values[name[1]]), route)

    return {fill(route): "_id>" in route and "/admin/" not in route for route in routes()}


def send(client, method, url, **more):
    body = {"name": "n", "size": 1, "kind": "demo", "verdict": "smoke", "blocks": []}
    body |= {
        "url": "x",
        "minutes": 1,
        "events": [],
        "start_s": 0,
        "end_s": 1,
        "box": [0, 0, 1, 1],
    } | more
    headers = {"Content-Range": "x"}
    return client.generic(method, url, json.dumps(body), "application/json", headers=headers)


def test_a_stranger_gets_nothing_but_the_login(urls):
    assert len(urls) > 70
    stranger = Client()
    for url in urls.keys() - PUBLIC:
        for method in METHODS:
            response = send(stranger, method, url)
            if url.startswith(("/api/", "/media/")) and url != "/api/v1/docs":
                assert response.status_code == 401, (method, url)
            else:
                assert "/login/" in response.headers.get("Location", ""), (method, url)


def test_to_an_outsider_the_site_does_not_exist(urls, outsider, site):
    for url, is_ours in urls.items():
        if is_ours:
            statuses = {send(outsider, method, url).status_code for method in METHODS}
            assert statuses - {405} == {404}, url
        else:
            assert not re.search(r"Yard|Gate|smoke\.mp4|vci\.jpg", outsider.get(url).text), url
    for name in "uploads", "cameras", "events":
        assert outsider.get(f"/api/v1/{name}?site={site.pk}").status_code == 404
        assert send(outsider, "POST", f"/api/v1/{name}", site=site.pk).status_code in (404, 405)


def test_a_viewer_sees_no_address_and_changes_nothing(urls, viewer, site):
    for url, is_ours in urls.items():
        response = viewer.get(url, follow=True)
        assert response.streaming or b"127.0.0.1:9" not in response.content, url
        if is_ours:
            assert response.status_code in ((403, 405) if ADMIN_PAGE.search(url) else (200, 405)), (
                url
            )
            for method in METHODS[1:]:
                assert send(viewer, method, url).status_code in (403, 405), (method, url)
    for name in "uploads", "cameras", "sites":
        assert send(viewer, "POST", f"/api/v1/{name}", site=site.pk).status_code == 403


def test_an_operator_manages_no_cameras_members_or_rules(urls, operator, camera):
    for url in filter(ADMIN_PAGE.search, urls):
        assert {send(operator, method, url).status_code for method in METHODS} <= {403, 404, 405}, (
            url
        )
    for method, path in ("PATCH", ""), ("DELETE", ""), ("POST", "/pause"), ("PUT", "/painted-area"):
        assert send(operator, method, f"/api/v1/cameras/{camera.pk}{path}").status_code == 403
    rule = f"/api/v1/alert-rules/{camera.site.alert_rules.get().pk}"
    rules = f"/api/v1/sites/{camera.site_id}/alert-rules"
    for method, url in ("POST", rules), ("PATCH", rule), ("DELETE", rule):
        assert send(operator, method, url).status_code == 403


def test_staff_see_only_their_own_sites_in_the_django_admin(outsider, camera):
    outsider.user.is_staff = True
    outsider.user.save()
    outsider.user.user_permissions.set(Permission.objects.all())
    for path in (
        "cameras/camera/",
        f"cameras/camera/{camera.pk}/change/",
        "cameras/camera/add/",
        "sites/site/",
    ):
        response = outsider.get(f"/admin/{path}", follow=True)
        assert (response.status_code, re.search("Yard|Gate|127.0.0.1", response.text)) == (
            200,
            None,
        )


def test_a_token_opens_the_api_and_media_but_no_page(viewer, analysed, smoke_clip):
    analysed(smoke_clip)
    secret = Token.issue(viewer.user)
    program = Client(headers={"Authorization": f"Bearer {secret}"})
    [event] = program.get("/api/v1/events").json()["items"]
    assert [program.get(url).status_code for url in (event["vci_url"], "/")] == [200, 302]
    assert secret not in str(list(Token.objects.values()))
    viewer.user.is_active = False
    viewer.user.save()
    assert program.get("/api/v1/events").status_code == 401


def test_a_session_needs_the_csrf_token_and_a_wrong_token_does_not_lift_that(operator, site):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(operator.user)
    call = "/api/v1/uploads", {"site": site.pk, "name": "a.mp4", "size": 1}, "application/json"
    assert browser.post(*call).status_code == 403
    assert browser.post(*call, headers={"Authorization": "Bearer wrong"}).status_code == 401
