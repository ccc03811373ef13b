import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cluster import SECRET_KEY, Cluster
from tests.corpus import CHECKOUT
from tests.server import SMOKEWEB, clean_environment
from tests.services import program

SCHEMATHESIS = """
generation = {{ max-examples = 8, database = "none" }}
phases = {{ stateful.enabled = false }}

[[operations]]
include-method = ["GET", "POST", "PUT", "PATCH"]

[operations.parameters]
event_id = "{event}"
recording_id = "{recording}"
site_id = 1
upload_id = 1
camera_id = 1
rule_id = 1

[[operations]]
include-path-regex = "sample"
phases = {{ coverage.enabled = false, fuzzing.generation.max-examples = 1 }}
"""


def compose(folder):
    words = program("docker-compose"), "config", "--format", "json"
    return subprocess.run(
        words, cwd=folder, env=clean_environment(), capture_output=True, text=True
    )


def test_the_compose_file_is_valid_and_has_no_secret_of_its_own(tmp_path):
    folder = shutil.copytree(CHECKOUT / "docker", tmp_path / "docker")
    example = (folder / "env.example").read_text()
    (folder / ".env").write_text(example)
    assert "in docker/.env" in compose(folder).stderr
    (folder / ".env").write_text(example.replace("=\n", "=given\n"))
    services = json.loads(compose(folder).stdout)["services"]
    assert sorted(services) == ["postgres", "proxy", "redis", "web", "worker"]
    assert {own["restart"] for own in services.values()} == {"unless-stopped"}
    assert [name for name, own in services.items() if "ports" in own] == ["proxy"]
    assert [name for name, own in services.items() if "healthcheck" not in own] == ["web"]
    assert "HEALTHCHECK" in (folder / "Dockerfile").read_text()


def test_djangos_deployment_check_is_clean(own_server):
    production = {"SMOKEWEB_URL": "https://smoke.example.org", "SMOKEWEB_SECRET_KEY": SECRET_KEY}
    report = own_server.run("check", "--deploy", "--fail-level=DEBUG", **production)
    assert report == "System check identified no issues (0 silenced)."


@pytest.mark.parametrize(
    ("words", "variables", "cause"),
    [
        (["worker"], {}, "needs REDIS_URL"),
        (["serve", "--web-only"], {}, "needs REDIS_URL"),
        (["check"], {"DATABASE_URL": "mysql://u:hidden@h/d"}, "starts with postgres://"),
        (["check"], {"REDIS_URL": "redis://:hid/den@h"}, "write / as %2F"),
        (["check"], {"SMOKEWEB_ALERT_HOSTS": "http://a/"}, "List hosts"),
    ],
)
def test_a_wrong_setting_is_one_line_without_its_password(words, variables, cause, own_server):
    environment = own_server.environment | variables
    said = subprocess.run(
        [*SMOKEWEB, *words], env=environment, capture_output=True, text=True
    ).stderr
    assert (cause in said, said.count("\n"), "hid" in said) == (True, 1, False), said


def test_schemathesis_finds_no_server_error(tmp_path, smoke_clip, webhooks):
    """No worker runs meanwhile, so nothing dials the addresses that it makes up."""
    with Cluster(tmp_path, has_s3=False) as cluster:
        (web := cluster.web).add_owner()
        site, worker = web.start().add_site(), cluster.add_worker()
        web.ended(web.upload(site, smoke_clip))
        worker.stop()
        web.add_rule(site, webhooks.url)
        web.call("POST", "/cameras", site=site, name="Demo", kind="demo")
        [event] = web.events("upload=1")
        (tmp_path / "schemathesis.toml").write_text(
            SCHEMATHESIS.format(event=event["id"], recording=event["recording"])
        )
        words = "run", f"{web.url}/api/v1/openapi.json", "--checks=not_a_server_error", "--seed=0"
        login = f"--header=Authorization: {web.api.headers['Authorization']}"
        command = Path(sys.executable).with_name("schemathesis"), *words, login
        process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + web.log
