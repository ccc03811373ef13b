import uuid
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.test import Client
from django.utils import timezone

import detector
from detector.results import Evidence
from smokeweb.alerts.models import Rule
from smokeweb.alerts.tasks import deliver_alerts, review_alerts
from smokeweb.analysis.alarms import record_alarm, record_clip
from smokeweb.analysis.messages import Alarm, SavedClip, Scores, Setup
from smokeweb.analysis.tasks import analyse_uploads
from smokeweb.cameras.models import Camera
from smokeweb.events.models import Event
from smokeweb.sites.models import Membership, Role, Site
from smokeweb.uploads import transfer
from tests.rtsp import CAMERA_PASSWORD

WATCH = uuid.uuid4()


@pytest.fixture(autouse=True)
def _real_transactions_and_own_media(transactional_db, settings, tmp_path):
    settings.MEDIA_ROOT, settings.ALERT_HOSTS = tmp_path / "media", ["127.0.0.1"]


@pytest.fixture
def site():
    return Site.objects.create(name="Yard", timezone="Europe/Madrid")


def logged_in(name, site, role):
    client = Client()
    client.user = User.objects.create_user(name)
    Membership.objects.create(site=site, user=client.user, role=role)
    client.force_login(client.user)
    return client


@pytest.fixture
def viewer(site):
    return logged_in("viewer", site, Role.VIEWER)


@pytest.fixture
def operator(site):
    return logged_in("operator", site, Role.OPERATOR)


@pytest.fixture
def admin(site):
    return logged_in("admin", site, Role.ADMIN)


@pytest.fixture
def owner():
    """The server's administrator, who is a member of no site."""
    client = Client()
    client.force_login(User.objects.create_superuser("owner"))
    return client


@pytest.fixture
def outsider():
    """The admin of another site."""
    return logged_in("outsider", Site.objects.create(name="Other", timezone="UTC"), Role.ADMIN)


@pytest.fixture
def received(site, operator):
    """Makes an upload that waits for analysis. It arrives in several pieces."""

    def receive(content, name="clip.mp4", **more):
        upload = transfer.begin(site, operator.user, name, len(content), **more)
        for offset in range(0, len(content), 100_003):
            transfer.receive(upload, offset, ContentFile(content[offset : offset + 100_003]))
        return upload

    return receive


@pytest.fixture
def analysed(received):
    def analyse(path, name=None, **more):
        upload = received(path.read_bytes(), name or path.name, **more)
        analyse_uploads()
        upload.refresh_from_db()
        return upload

    return analyse


@pytest.fixture
def stored_files(settings):
    return lambda: [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


@pytest.fixture
def add_camera(admin, site):
    def add(**changes):
        body = {"site": site.pk, "name": "Gate", "kind": "stream", "url": "rtsp://127.0.0.1:9/a"}
        return admin.post("/api/v1/cameras", body | changes, "application/json")

    return add


@pytest.fixture
def camera(add_camera):
    return Camera.objects.get(
        pk=add_camera(username="admin", password=CAMERA_PASSWORD).json()["id"]
    )


@pytest.fixture
def alarm():
    """Records an event on a camera, as its worker would."""

    def record(camera, at=None, box=(0.2, 0.25, 0.4, 0.5), clip=None, of=None, **more):
        """With `of`, it is later news of that event."""
        found = detector.Event(0, 2, more.pop("end_s", 5), 0.95, detector.Box(*box), 3)
        evidence = Evidence(1, found, b"frame", b"vci", None)
        run_id = of.run_id if of else uuid.uuid4()
        started_at = (of.started_at if of else at or timezone.now()).timestamp()
        setup, more = Setup("tuned", "m", "m", 0.9), {"is_open": True, "watch": WATCH} | more
        record_alarm(camera, Alarm(run_id, setup, started_at, 1, evidence, **more))
        if clip:
            record_clip(SavedClip(run_id, clip.read_bytes(), Scores(0, 6)))
        return Event.objects.filter(run=run_id).first()

    return record


@pytest.fixture
def add_rule(admin, site, webhooks):
    def add(**changes):
        body = {"url": webhooks.url} | changes
        return admin.post(f"/api/v1/sites/{site.pk}/alert-rules", body, "application/json")

    return add


@pytest.fixture
def deliver():
    """Does what the workers do every second."""

    def run():
        review_alerts()
        for rule in Rule.objects.all():
            deliver_alerts(rule.pk)

    return run


@pytest.fixture
def wait(monkeypatch):
    """Moves Django's clock on."""
    real, ahead = timezone.now, [timedelta()]
    monkeypatch.setattr(timezone, "now", lambda: real() + ahead[0])

    def move(**span):
        ahead[0] += timedelta(**span)

    return move
