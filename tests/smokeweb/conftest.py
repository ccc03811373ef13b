import pytest
from django.contrib.auth.models import User
from django.test import Client

from smokeweb.analysis.tasks import analyse_uploads
from smokeweb.sites.models import Membership, Role, Site
from smokeweb.uploads import transfer


@pytest.fixture(autouse=True)
def _real_transactions_and_own_media(transactional_db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"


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
def outsider():
    """The admin of another site."""
    return logged_in("outsider", Site.objects.create(name="Other", timezone="UTC"), Role.ADMIN)


@pytest.fixture
def received(site, operator):
    """Makes an upload that waits for analysis. It arrives in several pieces."""

    def receive(content, name="clip.mp4"):
        upload = transfer.begin(site, operator.user, name, len(content))
        for offset in range(0, len(content), 100_003):
            transfer.receive(upload, offset, content[offset : offset + 100_003])
        return upload

    return receive


@pytest.fixture
def analysed(received):
    def analyse(path, name=None):
        upload = received(path.read_bytes(), name or path.name)
        analyse_uploads()
        upload.refresh_from_db()
        return upload

    return analyse


@pytest.fixture
def stored_files(settings):
    return lambda: [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]
