import subprocess

from tests.cluster import Cluster
from tests.rtsp import CAMERA_PASSWORD
from tests.server import Server

EVERY_ROW = """
import hashlib, json
from django.apps import apps
from smokeweb.alerts.models import Rule
from smokeweb.cameras.models import Camera

def plain(value):
    is_binary = isinstance(value, bytes | memoryview)
    return hashlib.sha256(value).hexdigest() if is_binary else str(value)

for model in apps.get_models(include_auto_created=True):
    rows = (row | {"sealed": ""} for row in model._base_manager.values())
    print(model._meta.label, sorted(json.dumps(row, sort_keys=True, default=plain) for row in rows))
print([vars(own.address) for own in Camera.objects.all()], [r.target for r in Rule.objects.all()])
"""


def rows_of(server):
    return server.shell(f"exec({EVERY_ROW!r}, {{}})").splitlines()


def files_of(server):
    media = server.folder / "data/media"
    return {str(p.relative_to(media)): p.read_bytes() for p in media.rglob("*") if p.is_file()}


def empty(folder):
    folder.mkdir()
    return Server(folder)


def refusal(server, *words):
    process = subprocess.run([*server.command, *words], env=server.environment, capture_output=True)
    assert process.returncode == 1
    return process.stderr.decode()


def test_every_row_file_and_secret_moves_to_postgresql_and_s3_and_back(
    own_server, false_alarm_clip, webhooks, tmp_path
):
    old = own_server
    old.add_owner()
    site = old.start().add_site("Süd")
    old.ended(upload := old.upload(site, false_alarm_clip, "high"))
    [event] = old.events(f"upload={upload}")
    old.call("PUT", f"/events/{event['id']}/label", verdict="false_alarm")
    model = old.retrained(site)
    camera = old.add_camera(site, f"http://127.0.0.1:{webhooks.port}/a", CAMERA_PASSWORD)
    old.call(
        "POST", f"/alert-rules/{old.add_rule(site, webhooks.url, cameras=[camera])['id']}/test"
    )
    assert "holds the database" in old.run("backup", "while-running.zip")
    old.stop()
    old.run("backup", "embedded.zip")
    rows, files = rows_of(old), files_of(old)
    assert (model["state"], CAMERA_PASSWORD in rows[-1], len(files) > 5) == ("active", True, True)
    assert "users or sites already" in refusal(old, "restore", tmp_path / "embedded.zip")

    with Cluster(empty(tmp_path / "production").folder) as cluster:
        new = cluster.web
        new.run("restore", tmp_path / "embedded.zip")
        assert (rows_of(new), cluster.s3.files()) == (rows, files)
        new.run("backup", tmp_path / "production.zip")
        new.api.headers = old.api.headers
        assert new.start().add_site() == site + 1
        assert new.call("GET", f"/models/{model['id']}") == model

    again = empty(tmp_path / "again")
    again.run("restore", tmp_path / "production.zip")
    assert (rows_of(again), files_of(again)) == (rows, files)


def test_a_backup_that_was_cut_short_is_refused(own_server, tmp_path):
    own_server.run("backup", path := tmp_path / "a.zip")
    path.write_bytes(path.read_bytes()[:-99])
    assert "or is damaged" in refusal(own_server, "restore", path)
