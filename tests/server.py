"""A real `smokeweb serve` on loopback, and a client for its API."""

import os
import signal
import socket
import subprocess
import sys
import time

import httpx

PASSWORD = "a long test password"
PIECE_BYTES = 8 * 1024**2
SMOKEWEB = [sys.executable, "-m", "smokeweb"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, timeout_s=60, every_s=0.05):
    """The condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still false after {timeout_s} s"
        time.sleep(every_s)
    return value


def clean_environment(**more):
    ours = "SMOKEWEB_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "AWS_"
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)} | more


class Server:
    def __init__(self, folder, command=SMOKEWEB, words=("serve",)):
        self.folder, self.command, self.port = folder, command, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = clean_environment(SMOKEWEB_DATA_DIR=str(folder / "data"))
        self.environment["SMOKEWEB_ALERT_HOSTS"] = "127.0.0.1"
        self.process, self._words = None, words
        self.api = httpx.Client(base_url=f"{self.url}/api/v1", timeout=60, trust_env=False)

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()

    @property
    def log(self):
        return (self.folder / "server.log").read_text()

    def start(self):
        with (self.folder / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, *self._words, "--port", str(self.port)],
                env=self.environment, cwd=self.folder, stdout=log, stderr=log,
            )  # fmt: skip
        wait_for(self._is_healthy)
        return self

    def stop(self, how=signal.SIGTERM):
        if self.process:
            self.process.send_signal(signal.SIGCONT)
            self.process.send_signal(how)
            try:
                self.process.wait(30)
            finally:
                self.process.kill()

    def run(self, *words, **environment):
        return subprocess.run(
            [*self.command, *words], env=self.environment | environment, cwd=self.folder,
            stdout=subprocess.PIPE, text=True, check=True,
        ).stdout.strip()  # fmt: skip

    def shell(self, code):
        return self.run("shell", "-v0", "-c", code)

    def add_owner(self):
        words = "createsuperuser", "--noinput", "--username=owner", "--email=owner@example.org"
        self.run(*words, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
        self.api.headers["Authorization"] = f"Bearer {self.run('token', 'owner')}"

    def add_member(self, name, site, role=1):
        user = f"User.objects.create_user({name!r}, password={PASSWORD!r})"
        self.shell(f"{user}.memberships.create(site_id={site}, role={role})")

    def cookie(self, username="owner"):
        """A Cookie header for a fresh login."""
        with httpx.Client(base_url=self.url, trust_env=False) as client:
            token = client.get("/login/").cookies["smokeweb_csrf"]
            form = {"username": username, "password": PASSWORD, "csrfmiddlewaretoken": token}
            assert client.post("/login/", data=form).is_redirect
            return "; ".join(f"{name}={value}" for name, value in client.cookies.items())

    def call(self, method, path, **body):
        response = self.api.request(method, path, json=body or None)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def add_site(self, name="Yard"):
        return self.call("POST", "/sites", name=name, timezone="Europe/Madrid")["id"]

    def upload(self, site, path, sensitivity="normal"):
        size = path.stat().st_size
        body = {"site": site, "name": path.name, "size": size, "sensitivity": sensitivity}
        upload = self.call("POST", "/uploads", **body)["id"]
        with path.open("rb") as file:
            while piece := file.read(PIECE_BYTES):
                span = {
                    "Content-Range": f"bytes {file.tell() - len(piece)}-{file.tell() - 1}/{size}"
                }
                self.api.put(
                    f"/uploads/{upload}/content", content=piece, headers=span
                ).raise_for_status()
        return upload

    def ended(self, upload, timeout_s=120):
        def final_state():
            state = self.call("GET", f"/uploads/{upload}")
            return state if state["state"] in ("done", "failed", "cancelled") else None

        return wait_for(final_state, timeout_s)

    def retrained(self, site):
        path = f"/models/{self.call('POST', f'/sites/{site}/models')['id']}"
        wait_for(lambda: self.call("GET", path)["state"] != "training", every_s=0.2)
        return self.call("GET", path)

    def add_camera(self, site, url, password, **more):
        body = {"name": url, "kind": "stream", "username": "admin", "password": password} | more
        return self.call("POST", "/cameras", site=site, url=url, **body)["id"]

    def becomes(self, camera, state, fault=None, timeout_s=60):
        def has_become():
            now = self.call("GET", f"/cameras/{camera}")
            return (now["state"], now["fault"]) == (state, fault)

        wait_for(has_become, timeout_s, every_s=0.2)

    def add_rule(self, site, url, **more):
        return self.call("POST", f"/sites/{site}/alert-rules", url=url, **more)

    def faults(self, camera):
        """Oldest first: the kind of each, and whether it has ended."""
        faults = self.call("GET", f"/cameras/{camera}/faults")["items"]
        return [(fault["kind"], bool(fault["ended_at"])) for fault in reversed(faults)]

    def events(self, query):
        return self.call("GET", f"/events?{query}")["items"]

    def _is_healthy(self):
        assert self.process.poll() is None, self.log
        try:
            return self.api.get(f"{self.url}/healthz").is_success
        except httpx.TransportError:
            return False
