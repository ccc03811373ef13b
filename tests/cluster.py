"""A production installation as plain processes, started with the compose file's commands."""

import re
import subprocess
from contextlib import ExitStack

import psycopg

from tests.corpus import CHECKOUT
from tests.server import SMOKEWEB, Server, wait_for
from tests.services import S3, Postgres, Redis

SECRET_KEY = "0123456789abcdef" * 4


def compose_command(name):
    """The words after `smokeweb`, with loopback for the container's interface."""
    text = (CHECKOUT / "docker/compose.yaml").read_text()
    words = re.search(rf"command: \[smokeweb, ({name}.*)\]", text)[1].replace(
        "0.0.0.0", "127.0.0.1"
    )
    return re.sub(r'"\$\{\w+:-(\w+)\}"', r"\1", words).split(", ")


class Worker(Server):
    def __init__(self, folder, environment, *words):
        folder.mkdir()
        super().__init__(folder)
        self.environment, self._words = environment, [*compose_command("worker"), *words]

    def start(self):
        with (self.folder / "server.log").open("a") as log:
            starts = self.log.count("The worker")
            self.process = subprocess.Popen(
                [*SMOKEWEB, *self._words], env=self.environment, stdout=log, stderr=log
            )
        wait_for(lambda: self.process.poll() or self.log.count("The worker") > starts)
        assert self.process.poll() is None, self.log
        self.name = re.findall(r"The worker (\S+)", self.log)[-1]
        return self


class Cluster(ExitStack):
    """With S3, no two of its processes share a folder."""

    def __init__(self, folder, has_s3=True):
        super().__init__()
        self.folder, self._has_s3, self.workers = folder, has_s3, []
        self.web = Server(folder, words=compose_command("serve"))

    def __enter__(self):
        with ExitStack() as stack:
            self.postgres, self.redis = map(stack.enter_context, (Postgres(), Redis()))
            self.s3 = stack.enter_context(S3()) if self._has_s3 else None
            self.push(stack.pop_all())
        self.callback(self.web.stop)
        self.web.environment |= (self.s3.variables if self.s3 else {}) | {
            "DATABASE_URL": self.postgres.url,
            "REDIS_URL": self.redis.url,
            "SMOKEWEB_SECRET_KEY": SECRET_KEY,
        }
        return self

    def add_worker(self, *words):
        folder = self.folder / f"worker-{len(self.workers)}"
        own = {"SMOKEWEB_DATA_DIR": str(folder / "data")} if self.s3 else {}
        self.workers.append(worker := Worker(folder, self.web.environment | own, *words))
        self.callback(worker.stop)
        return worker.start()

    def rows(self, query):
        with psycopg.connect(self.postgres.url) as connection:
            return connection.execute(query).fetchall()
