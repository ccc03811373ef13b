import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.core.cache import cache
from django.test import Client
from django.utils import timezone

from smokeweb.sites.models import Token

PASSWORD = "a long test password"


@pytest.fixture
def user():
    return User.objects.create_user("guard", "guard@example.org", PASSWORD)


def log_in(password, address="127.0.0.1", **headers):
    form = {"username": "guard", "password": password}
    return Client(REMOTE_ADDR=address).post("/login/", form, headers=headers).status_code


def test_guessing_locks_out_that_address_for_a_while(user):
    assert [log_in("wrong") for _ in range(10)][-2:] == [200, 429]
    assert (log_in(PASSWORD), log_in(PASSWORD, "127.0.0.2")) == (429, 302)
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=11))
    assert log_in(PASSWORD) == 302


def test_behind_a_proxy_only_its_word_on_the_address_counts(user, settings):
    settings.SECURE_SSL_REDIRECT = True
    settings.SECURE_PROXY_SSL_HEADER = "HTTP_X_FORWARDED_PROTO", "https"
    for number in range(10):
        log_in("wrong", x_forwarded_for=f"192.0.2.{number}, 192.0.2.99")
    statuses = [log_in(PASSWORD, x_forwarded_for=own) for own in ("192.0.2.99", "192.0.2.1")]
    assert statuses == [429, 302]


def test_a_mailed_link_resets_the_password_once(user, settings, mailbox):
    cache.clear()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", mailbox.port
    client = Client()
    for address in "Guard@example.org", "guard@example.org", "nobody@example.org":
        assert "on its way" in client.post("/password/reset/", {"email": address}, follow=True).text
    [mail] = mailbox.mails
    link = re.search(r"http://127.0.0.1:8000(\S+)", mail.get_content())[1]
    new = dict.fromkeys(("new_password1", "new_password2"), "another long password")
    client.post(client.get(link).url, new)
    assert (log_in(PASSWORD), log_in("another long password")) == (200, 302)
    assert "has been used" in Client().get(link, follow=True).text


def test_without_mail_the_page_says_whom_to_ask():
    assert "sends no mail" in Client().get("/password/reset/").text


def test_changing_the_address_or_the_password_takes_the_password(user):
    (client := Client()).force_login(user)
    for password, expected in ("wrong", user.email), (PASSWORD, "new@example.org"):
        client.post("/account/", {"email": "new@example.org", "password": password})
        assert User.objects.get().email == expected
    new = dict.fromkeys(("new_password1", "new_password2"), "another long password")
    client.post("/password/", new | {"old_password": PASSWORD})
    assert log_in("another long password") == 302


def test_tokens_are_listed_and_revoked_by_their_owner_alone(viewer, outsider):
    secret = re.search(r"smw_[\w-]+", viewer.post("/account/", {"name": "Script"}).text)[0]
    program = Client(headers={"Authorization": f"Bearer {secret}"})
    [token] = program.get("/api/v1/tokens").json()["items"]
    assert (token["name"], bool(token["used_at"])) == ("Script", True)
    assert secret not in viewer.get("/account/").text
    outsider.post("/account/", {"revoke": token["id"]})
    assert outsider.delete(f"/api/v1/tokens/{token['id']}").status_code == 404
    viewer.post("/account/", {"revoke": Token.objects.get().pk})
    assert program.get("/api/v1/tokens").status_code == 401


def test_pages_allow_no_inline_or_foreign_code(viewer):
    policy = viewer.get("/").headers["Content-Security-Policy"]
    assert ("default-src 'none'" in policy, re.search(r"unsafe|\*|http", policy)) == (True, None)
