import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families

from smokeweb import runtime
from smokeweb.analysis import placement
from smokeweb.analysis.models import Worker
from smokeweb.cameras.models import Camera
from smokeweb.operations.tasks import send_heartbeat
from smokeweb.sites.models import Token


def scrape(token):
    return Client().get("/metrics", headers={"Authorization": f"Bearer {token}"})


def test_metrics_need_their_token_or_an_administrators(settings, admin, owner):
    assert scrape("").status_code == 401
    settings.METRICS_TOKEN = "sesame"
    tokens = "sesame", Token.issue(User.objects.get(username="owner")), Token.issue(admin.user), ""
    assert [scrape(token).status_code for token in tokens] == [200, 200, 401, 401]


def test_metrics_and_the_system_page_show_workers_and_queues(
    settings, owner, admin, camera, received
):
    settings.METRICS_TOKEN = "sesame"
    received(b"x")
    placement.claim_own()
    families = text_string_to_metric_families(scrape("sesame").text)
    values = {(own.name, *own.labels.values()): own.value for f in families for own in f.samples}
    assert values["smokeweb_queue_length", "uploads"] == values["smokeweb_cameras", "starting"] == 1
    assert values["smokeweb_worker_load", runtime.this_worker.name] == 1
    assert runtime.this_worker.name in owner.get("/system/").text
    assert admin.get("/system/").status_code == 403


@pytest.mark.parametrize(
    ("is_analysing", "silent_s", "beats"), [(True, 0, 1), (False, 0, 0), (True, 30, 0)]
)
def test_the_heartbeat_stops_with_detection(
    is_analysing, silent_s, beats, settings, webhooks, camera, wait
):
    settings.HEARTBEAT_URL = webhooks.url
    Camera.objects.update(is_analysing=is_analysing, reported_at=timezone.now())
    wait(seconds=silent_s)
    send_heartbeat()
    assert len(webhooks.calls) == beats


@hypothesis_settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(1, 12), max_size=4), st.integers(0, 40))
def test_cameras_fill_workers_evenly_and_never_past_their_capacity(capacities, count):
    workers = [Worker(str(number), capacity) for number, capacity in enumerate(capacities)]
    names = [name for _, name in placement.plan([Camera()] * count, [], workers)]
    assert names.count(None) == max(0, count - sum(capacities))
    fullest = max((names.count(own.name) / own.capacity for own in workers), default=0)
    assert all(fullest <= min(1, (names.count(own.name) + 1) / own.capacity) for own in workers)
