import json
import shutil
import subprocess
import sys

import pytest

from tests.corpus import CHECKOUT
from tests.server import Server

UV = [sys.executable, "-m", "uv", "--quiet"]


def wheel(folder):
    subprocess.run([*UV, "build", CHECKOUT, "--out-dir", folder], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (shutil.which("git") and (CHECKOUT / ".git").exists()):
        pytest.skip("Needs git, and a clone.")
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_it_works_outside_the_checkout_without_tensorflow(tmp_path, smoke_clip, package):
    venv = tmp_path / "venv"
    subprocess.run([*UV, "venv", "--python", sys.executable, venv], check=True)
    pins = "--constraint", CHECKOUT / "requirements.txt"
    subprocess.run([*UV, "pip", "install", "--python", venv, *pins, package(tmp_path)], check=True)
    assert not list(venv.glob("lib/*/site-packages/tensorflow"))
    with Server(tmp_path, [venv / "bin/smokeweb"]) as server:
        assert json.loads(server.run("detect", smoke_clip, "--json"))["outcome"] == "smoke"
        server.add_owner()
        upload = server.call("POST", f"/sites/{server.add_site()}/sample")["id"]
        assert (server.ended(upload)["state"], len(server.events(f"upload={upload}"))) == (
            "done",
            1,
        )
        for path in "/login/", "/static/js/player.js", "/static/admin/css/base.css":
            assert server.api.get(server.url + path).status_code == 200
    shutil.rmtree(venv)
