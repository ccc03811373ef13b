import io
import stat

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.test import Client

from smokeweb import environment
from smokeweb.sites.setup import open_setup

PASSWORD = "a long test password"
FORM = {
    "username": "a",
    "password1": PASSWORD,
    "password2": PASSWORD,
    "name": "Y",
    "timezone": "UTC",
}


def test_the_setup_link_works_once_and_cannot_be_guessed(client):
    link = open_setup()
    assert client.post("/setup/guess/", FORM).status_code == 404
    assert (
        "too common"
        in client.post(link, FORM | {"password1": "password", "password2": "password"}).text
    )
    assert client.post(link, FORM, follow=True).status_code == 200
    Client().post(link, FORM | {"username": "b"})
    assert list(User.objects.values_list("username", "is_superuser")) == [("a", True)]
    assert open_setup() is None


def test_a_site_needs_a_real_time_zone(owner):
    def create(zone):
        return owner.post("/api/v1/sites", {"name": " Y ", "timezone": zone}, "application/json")

    assert "'Mars/Base' is not a time zone" in create("Mars/Base").text
    site = create("Asia/Tokyo").json()
    assert owner.get("/api/v1/sites").json() == {"items": [site], "count": 1}
    assert (site["name"], site["timezone"]) == ("Y", "Asia/Tokyo")


def test_the_api_page_loads_nothing_from_elsewhere(viewer):
    page = viewer.get("/api/v1/docs").text
    assert ("/static/ninja/" in page, "https://" in page) == (True, False)
    assert "/api/v1/events" in viewer.get("/api/v1/openapi.json").json()["paths"]


def test_the_migrations_match_the_models():
    call_command("makemigrations", check=True, dry_run=True, stdout=(output := io.StringIO()))
    assert "No changes" in output.getvalue()


def test_the_secret_key_is_made_once_and_private(tmp_path):
    key = environment.secret_key(tmp_path)
    assert (len(key) > 50, environment.secret_key(tmp_path)) == (True, key)
    assert stat.S_IMODE((tmp_path / "secret_key").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        (" http://Yard.LAN:8000/ ", "http://yard.lan:8000"),
        ("https://smoke.example.org:443", "https://smoke.example.org"),
        ("http://[fd00::1]:8000", "http://[fd00::1]:8000"),
    ],
)
def test_the_public_url_is_read_as_a_browser_sends_it(monkeypatch, given, origin):
    monkeypatch.setenv("SMOKEWEB_URL", given)
    assert environment.public_url().geturl() == origin


@pytest.mark.parametrize("given", ["yard.lan:8000", "http://yard.lan/smoke", "http://yard:port"])
def test_an_unusable_public_url_is_named(monkeypatch, given):
    monkeypatch.setenv("SMOKEWEB_URL", given)
    with pytest.raises(ImproperlyConfigured, match="SMOKEWEB_URL is"):
        environment.public_url()
