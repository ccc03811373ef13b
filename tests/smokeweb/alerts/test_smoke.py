"""When smoke alerts, and that nothing which holds an alert back ever swallows it."""

import uuid
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from smokeweb import storage
from smokeweb.alerts.models import Alert
from smokeweb.analysis import alarms
from smokeweb.cameras.models import Camera
from smokeweb.events.models import Event
from tests.smokeweb.calls import call

ELSEWHERE = 0.7, 0.6, 0.9, 0.9


def test_a_plume_of_ten_minutes_sends_one_alert(add_rule, camera, alarm, deliver, webhooks, wait):
    add_rule()
    event = alarm(camera)
    for end_s in range(10, 601, 10):
        wait(seconds=10)
        alarm(camera, of=event, end_s=end_s, box=(0, 0, 0.4 + end_s / 1000, 0.5))
        deliver()
    assert webhooks.types() == ["smoke.detected"]


def test_an_event_and_its_alerts_are_written_together_or_not_at_all(
    add_rule, camera, alarm, monkeypatch
):
    def fail(*_, **__):
        raise OperationalError

    add_rule()
    monkeypatch.setattr(Alert, "save", fail)
    with pytest.raises(OperationalError):
        alarm(camera)
    assert not Event.objects.exists()


def test_a_full_disk_keeps_neither_the_alert_nor_its_picture_back(
    add_rule, camera, alarm, monkeypatch
):
    add_rule()
    monkeypatch.setattr(storage, "RESERVE_BYTES", 10**18)
    assert (bool(alarm(camera).frame), bytes(Alert.objects.get().picture)) == (False, b"frame")


def test_a_rule_hears_only_of_what_it_covers(
    add_rule, add_camera, camera, alarm, analysed, smoke_clip
):
    other = add_camera(name="Other").json()["id"]
    for changes in {"cameras": [other]}, {"smoke": False}, {"enabled": False}:
        add_rule(**changes)
    own = add_rule(cameras=[camera.pk]).json()["id"]
    alarm(camera)
    analysed(smoke_clip)
    assert [alert.rule_id for alert in Alert.objects.all()] == [own]


@pytest.mark.parametrize("is_still_open", [True, False])
@pytest.mark.parametrize("holder", ["mute", "off-hour", "cool-down"])
def test_an_event_that_outlasts_what_held_it_back_alerts_then(
    holder, is_still_open, add_rule, operator, site, camera, alarm, deliver, wait
):
    start = (timezone.now() + timedelta(minutes=10)).astimezone(site.zone)
    schedule = f"{start:%H:%M}-{start + timedelta(hours=2):%H:%M}" * (holder == "off-hour")
    add_rule(schedule=schedule, cooldown_s=600 * (holder == "cool-down"))
    if holder == "mute":
        call(operator, "post", f"/sites/{site.pk}/mutes", minutes=10)
    elif holder == "cool-down":
        alarm(camera, of=alarm(camera), is_open=False)
    event = alarm(camera, of=alarm(camera), is_open=is_still_open)
    deliver()
    assert not event.alerts.exists()
    wait(minutes=11)
    deliver()
    assert [bytes(alert.picture) for alert in event.alerts.all()] == [b""] * is_still_open
    assert event.alerts.filter(state="sent").count() == is_still_open


def test_a_second_plume_elsewhere_alerts_during_a_cool_down(add_rule, camera, alarm):
    add_rule(cooldown_s=600)
    alarm(camera)
    assert alarm(camera, box=ELSEWHERE).alerts.count() == 1


def test_a_mute_shows_covers_its_camera_alone_and_can_be_ended(
    add_rule, add_camera, operator, viewer, site, camera, alarm, deliver
):
    add_rule()
    other = Camera.objects.get(pk=add_camera(name="Other").json()["id"])
    mute = call(operator, "post", f"/sites/{site.pk}/mutes", minutes=60, camera=camera.pk).json()
    muted, heard = alarm(camera), alarm(other)
    assert (muted.alerts.count(), heard.alerts.count()) == (0, 1)
    assert "muted the alerts of Gate" in viewer.get(f"/sites/{site.pk}/").text
    call(operator, "delete", f"/mutes/{mute['id']}")
    deliver()
    assert muted.alerts.count() == 1


def test_reminders_go_on_until_someone_acknowledges(
    add_rule, operator, camera, alarm, deliver, webhooks, wait
):
    add_rule(remind_s=300)
    event = alarm(camera, of=alarm(camera), is_open=False)
    for minute in range(20):
        deliver()
        wait(seconds=61)
        if minute == 12:
            call(operator, "post", f"/events/{event.pk}/acknowledge")
    assert webhooks.types() == ["smoke.detected", "smoke.reminder", "smoke.reminder"]


def test_an_acknowledged_event_alerts_again_each_time_it_grows_markedly(
    add_rule, operator, camera, alarm, deliver, webhooks
):
    add_rule()
    event = alarm(camera, box=(0, 0, 0.2, 0.5))
    call(operator, "post", f"/events/{event.pk}/acknowledge")
    counts = []
    for width in 0.3, 0.45, 0.5, 0.95:
        alarm(camera, of=event, box=(0, 0, width, 0.5))
        deliver()
        counts.append(webhooks.types().count("smoke.grown"))
    assert counts == [0, 1, 1, 2]


def test_a_worker_that_takes_over_goes_on_with_the_plume(add_rule, camera, alarm, wait):
    add_rule()
    event, successor = alarm(camera), uuid.uuid4()
    wait(seconds=25)
    assert alarm(camera, watch=successor) is None
    assert alarm(camera, watch=successor, box=ELSEWHERE)
    event.refresh_from_db()
    assert ((event.ended_at - event.started_at).seconds, Alert.objects.count()) == (30, 2)


def test_a_worker_that_hung_does_not_double_the_plume_with_its_late_news(camera, alarm):
    start = timezone.now()
    alarm(camera, at=start + timedelta(seconds=15))
    assert alarm(camera, at=start, watch=uuid.uuid4()) is None


def test_smoke_after_an_event_has_ended_is_a_new_event(camera, alarm, wait):
    alarm(camera, of=alarm(camera), is_open=False)
    wait(seconds=20)
    abandoned = alarm(camera, watch=uuid.uuid4())
    wait(seconds=130)
    alarms.close_abandoned()
    assert (bool(abandoned), Event.objects.filter(is_open=True).exists()) == (True, False)


def test_smoke_that_ended_before_it_could_be_written_still_alerts(add_rule, camera, alarm):
    add_rule()
    assert alarm(camera, is_open=False).alerts.count() == 1
