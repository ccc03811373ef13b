"""Every address that is tried here is a receiver of the test's own."""

import pytest

from smokeweb.alerts.guard import OWN_SERVICE, PRIVATE, refusal_of
from smokeweb.alerts.models import Alert, Rule, Target
from tests.receivers import Webhooks


@pytest.fixture
def outcome(site, camera, alarm, deliver):
    """Of an alert through a rule that was stored unchecked, as if its name had led elsewhere."""

    def send(url):
        rule = Rule(site=site, service="Any")
        rule.seal(Target(url, "whsec_AAAA"))
        rule.save()
        alarm(camera)
        deliver()
        return Alert.objects.get().error

    return send


@pytest.mark.parametrize("scheme", ["http", "json", "mqtt", "mailto", "rsyslog"])
def test_loopback_is_refused_at_connection_time_in_every_protocol(
    scheme, settings, outcome, webhooks
):
    settings.ALERT_HOSTS = []
    error = outcome(f"{scheme}://localhost:{webhooks.port}/?from=a@example.org&to=b@example.org")
    assert (error.startswith((PRIVATE, "A rule cannot use")), webhooks.calls) == (True, [])


@pytest.mark.parametrize("scheme", ["http", "json"])
def test_a_redirect_leads_nowhere_else(scheme, settings, outcome, webhooks):
    with Webhooks() as other:
        settings.ALERT_HOSTS = [f"127.0.0.1:{webhooks.port}"]
        webhooks.status, webhooks.headers = 307, {"Location": other.url}
        assert outcome(f"{scheme}://127.0.0.1:{webhooks.port}/")
        assert (len(webhooks.calls), other.calls) == (1, [])


def test_the_servers_own_services_are_refused_even_on_an_allowed_host(settings, outcome, webhooks):
    settings.OWN_SERVICES = [("localhost", webhooks.port)]
    assert (outcome(webhooks.url), webhooks.calls) == (OWN_SERVICE, [])


def test_a_rule_cannot_send_one_of_the_servers_files(outcome, webhooks, tmp_path):
    (file := tmp_path / "private.json").write_text('{"text": "private"}')
    assert outcome(f"workflow://127.0.0.1:{webhooks.port}/abcdef/ghijkl?template={file}")
    assert webhooks.calls == []


@pytest.mark.parametrize("url", ["dbus://", "GNOME://", "syslog://", "macosx://", "windows://"])
def test_the_desktop_is_refused(url, add_rule):
    assert "own files, programs or desktop" in add_rule(url=url).text


def test_a_private_address_is_refused_as_it_is_entered(settings, add_rule):
    settings.ALERT_HOSTS = []
    assert "SMOKEWEB_ALERT_HOSTS" in add_rule().text


@pytest.mark.parametrize(
    ("address", "allowed", "refusal"),
    [
        ("93.184.215.14", [], None),
        ("10.1.2.3", [], PRIVATE),
        ("10.1.2.3", ["10.1.0.0/16"], None),
        ("10.1.2.3", ["10.1.2.3:25"], PRIVATE),
        ("10.1.2.3", ["10.1.2.3:80"], None),
        ("127.0.0.1", ["localhost"], None),
        *(
            (own, [], PRIVATE)
            for own in ("169.254.1.1", "100.64.0.1", "0.0.0.0", "::1", "fe80::1%1")
        ),
        *((own, [], PRIVATE) for own in ("::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::")),
    ],
)
def test_how_an_address_is_judged_without_connecting(address, allowed, refusal, settings):
    settings.ALERT_HOSTS = allowed
    assert refusal_of(address, 80) == refusal
