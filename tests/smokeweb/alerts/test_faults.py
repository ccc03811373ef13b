import pytest
from django.utils import timezone

from smokeweb.cameras.faults import set_fault
from smokeweb.cameras.models import Camera
from tests.smokeweb.calls import call


@pytest.fixture
def live(camera, wait, deliver, webhooks):
    """Keeps the camera in a state for a while. Returns the types of all alerts so far."""

    def spend(seconds, fault):
        set_fault(camera, fault)
        for _ in range(seconds // 10):
            wait(seconds=10)
            Camera.objects.update(reported_at=timezone.now(), is_analysing=fault != "offline")
            deliver()
        return webhooks.types()

    return spend


def test_one_notice_after_a_minute_and_one_on_recovery(add_rule, live, webhooks):
    add_rule()
    assert live(50, "offline") == []
    assert live(20, "wrong_password") == live(200, "offline") == ["camera.fault"]
    assert live(10, None) == live(100, "offline") == ["camera.fault"]
    assert live(60, None) == ["camera.fault", "camera.recovered"]
    assert webhooks.calls[0].json["data"]["title"] == "Gate: Wrong password (Yard)"


def test_short_faults_and_dusk_page_nobody(add_rule, live):
    add_rule()
    for seconds, fault in (40, "offline"), (30, None), (40, "blurred"), (300, "too_dark"):
        live(seconds, fault)
    assert live(30, "offline") == []


def test_darkness_alerts_where_the_rule_asks_for_it(add_rule, live):
    add_rule(darkness=True)
    assert live(70, "too_dark") == ["camera.fault"]


def test_a_fault_that_outlasts_a_mute_alerts_then(add_rule, live, operator, site):
    add_rule()
    call(operator, "post", f"/sites/{site.pk}/mutes", minutes=3)
    assert (live(170, "covered"), live(20, "covered")) == ([], ["camera.fault"])


def test_a_pause_is_no_fault_and_no_recovery(
    add_rule, live, admin, camera, deliver, wait, webhooks
):
    add_rule()
    live(70, "offline")
    call(admin, "post", f"/cameras/{camera.pk}/pause")
    for _ in range(3):
        wait(minutes=2)
        deliver()
    assert webhooks.types() == ["camera.fault"]


def test_a_recovery_never_overtakes_the_notice_of_its_fault(add_rule, live, webhooks):
    add_rule()
    webhooks.status = 500
    live(100, "offline")
    live(60, None)
    webhooks.status = 200
    assert live(60, None)[-2:] == ["camera.fault", "camera.recovered"]
    assert webhooks.types().count("camera.recovered") == 1
