"""Real PostgreSQL, Redis, S3, MQTT and proxy servers, each a process on loopback."""

import glob
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import boto3
import httpx
import psycopg
import pytest

from tests.corpus import CHECKOUT
from tests.server import free_port, wait_for

IS_ROOT = os.geteuid() == 0


def program(name):
    folders = [os.environ["PATH"], "/usr/sbin", *sorted(glob.glob("/usr/lib/postgresql/*/bin"))]
    return shutil.which(name, path=os.pathsep.join(folders)) or pytest.skip(
        f"Needs the program {name} on the PATH."
    )


class Service:
    user, ending = None, signal.SIGKILL

    def __init__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="smokeweb-service-")), free_port()
        self.environment, self.process = {}, None

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                self.command(), stdout=log, stderr=log, cwd=self.folder, user=self.user,
                env=os.environ | {"HOME": str(self.folder)} | self.environment,
            )  # fmt: skip
        wait_for(self._is_up)
        return self

    def stop(self):
        if self.process:
            self.process.send_signal(self.ending)
            self.process.wait()

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _is_up(self):
        assert self.process.poll() is None, self.log
        return self.is_ready()


class Postgres(Service):
    user, ending = "postgres" if IS_ROOT else None, signal.SIGQUIT

    def __init__(self):
        super().__init__()
        self.url = f"postgres://smokeweb@127.0.0.1:{self.port}/postgres"
        if self.user:
            shutil.chown(self.folder, self.user)
        words = program("initdb"), "data", "--auth=trust", "-E", "UTF8", "-U", "smokeweb", "-N"
        subprocess.run(words, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def command(self):
        where = "-h", "127.0.0.1", "-p", str(self.port), "-k", self.folder
        return program("postgres"), "-D", "data", *where, "-F"

    def is_ready(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Service):
    @property
    def url(self):
        return f"redis://:secret@127.0.0.1:{self.port}"

    def command(self):
        where = "--bind", "127.0.0.1", "--port", str(self.port)
        return program("redis-server"), *where, "--save", "", "--requirepass", "secret"


class S3(Service):
    def __init__(self):
        super().__init__()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {"MINIO_BROWSER": "off", "MINIO_UPDATE": "off"}
        self.environment |= {"MINIO_ROOT_USER": "smokeweb", "MINIO_ROOT_PASSWORD": "a-test-secret"}
        self.variables = {
            "SMOKEWEB_MEDIA_URL": "s3://media/own",
            "AWS_ENDPOINT_URL": self.url,
            "AWS_ACCESS_KEY_ID": "smokeweb",
            "AWS_SECRET_ACCESS_KEY": "a-test-secret",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "NO_PROXY": "127.0.0.1",
        }
        (self.folder / "data/media").mkdir(parents=True)

    def command(self):
        return program("minio"), "server", "--quiet", "--address", f"127.0.0.1:{self.port}", "data"

    def is_ready(self):
        health = f"{self.url}/minio/health/cluster"
        return super().is_ready() and httpx.get(health, trust_env=False).is_success

    def files(self):
        keys = {"aws_access_key_id": "smokeweb", "aws_secret_access_key": "a-test-secret"}
        s3 = boto3.resource("s3", "us-east-1", endpoint_url=self.url, **keys)
        objects = s3.Bucket("media").objects.all()
        return {own.key.removeprefix("own/"): own.get()["Body"].read() for own in objects}


class Mosquitto(Service):
    def command(self):
        (self.folder / "conf").write_text(f"listener {self.port} 127.0.0.1\nallow_anonymous true\n")
        return program("mosquitto"), "-c", "conf"


class Proxy(Service):
    """Caddy, on the configuration that the compose file mounts."""

    def __init__(self, upstream_port):
        super().__init__()
        self.url = f"https://localhost:{self.port}"
        self.environment = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.folder)) | {
            "SMOKEWEB_URL": self.url,
            "PROXY_BIND": "127.0.0.1",
            "PROXY_HTTP_PORT": str(free_port()),
            "PROXY_UPSTREAM": f"127.0.0.1:{upstream_port}",
        }

    def command(self):
        return program("caddy"), "run", "--config", CHECKOUT / "docker/Caddyfile"

    def is_ready(self):
        return super().is_ready() and "certificate obtained" in self.log
