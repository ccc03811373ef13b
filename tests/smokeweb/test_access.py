"""Every URL, from a list made from the URL configuration, against everyone who must be kept out."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from smokeweb.events.models import Event
from smokeweb.sites.models import Token

PUBLIC = {"/login/", "/logout/", "/setup/x/", "/admin/login/"}
METHODS = "GET", "POST", "PUT", "PATCH", "DELETE"


def routes(patterns=None, prefix="/"):
    for pattern in patterns or get_resolver().url_patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        elif "(" not in route:
            yield route


@pytest.fixture
def urls(site, analysed, smoke_clip):
    """Each URL with this site's ids in it, and whether it has any."""
    upload = analysed(smoke_clip)
    event = Event.objects.get()
    ours = {
        "site_id": site.pk,
        "upload_id": upload.pk,
        "event_id": event.pk,
        "run_id": event.run_id,
    }
    values = ours | {"number": 0, "window": 0, "key": "x"}

    def fill(route):
        default = 1 if route.startswith("/admin/") else None
        return re.sub(r"<(?:\w+:)?(\w+)>", lambda name: str(default or values[name[1]]), route)

    return {fill(route): "_id>" in route and "/admin/" not in route for route in routes()}


def send(client, method, url):
    body = '{"name": "n", "size": 1}'
    return client.generic(method, url, body, "application/json", headers={"Content-Range": "x"})


def test_a_stranger_gets_nothing_but_the_login(urls):
    assert len(urls) > 40
    for url in urls.keys() - PUBLIC:
        for method in METHODS:
            response = send(Client(), method, url)
            if url.startswith(("/api/", "/media/")) and url != "/api/v1/docs":
                assert response.status_code == 401, (method, url)
            else:
                assert "/login/" in response.headers.get("Location", ""), (method, url)


def test_to_an_outsider_the_site_does_not_exist(urls, outsider, site):
    for url in (url for url, is_ours in urls.items() if is_ours):
        statuses = {send(outsider, method, url).status_code for method in METHODS}
        assert statuses - {405} == {404}, url
    for url in "/", "/api/v1/sites", "/api/v1/uploads", "/api/v1/events":
        assert not re.search("Yard|smoke.mp4|vci", outsider.get(url).text)
    body = {"site": site.pk, "name": "a.mp4", "size": 1}
    assert outsider.post("/api/v1/uploads", body, "application/json").status_code == 404


def test_a_viewer_reads_and_changes_nothing(urls, viewer, site):
    for url in (url for url, is_ours in urls.items() if is_ours):
        assert viewer.get(url).status_code in (200, 405), url
        for method in METHODS[1:]:
            assert send(viewer, method, url).status_code in (403, 405), (method, url)
    for url in "/api/v1/uploads", "/api/v1/sites":
        body = {"site": site.pk, "name": "a.mp4", "size": 1}
        assert viewer.post(url, body, "application/json").status_code == 403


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
