"""What the environment variables and the data folder say about this installation."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, cast
from urllib.parse import SplitResult, unquote, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

DEFAULT_PORTS = {"http": 80, "https": 443}
MAIL_PORTS = {"smtp": 587, "smtps": 465}
SQLITE = "django.db.backends.sqlite3"


def data_dir() -> Path:
    folder = Path(os.environ.get("SMOKEWEB_DATA_DIR") or user_data_path("smokeweb"))
    folder = folder.expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"The data folder {folder}: {error.strerror}.") from error
    return folder


def secret_key(folder: Path) -> str:
    if given := os.environ.get("SMOKEWEB_SECRET_KEY"):
        return given
    path = folder / "secret_key"
    if not path.exists():
        # A link appears whole or not at all, so two first starts agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()


def public_url() -> SplitResult | None:
    """SMOKEWEB_URL as a browser would send it for an origin: lower case, no default port."""
    if not (given := os.environ.get("SMOKEWEB_URL", "").strip()):
        return None
    with suppress(ValueError):
        url = urlsplit(given.lower().rstrip("/"))
        if url.scheme in DEFAULT_PORTS and url.hostname and not (url.path or url.username):
            default = url.port == DEFAULT_PORTS[url.scheme]
            return url._replace(netloc=url.netloc.rpartition(":")[0]) if default else url
    raise ImproperlyConfigured(
        f"SMOKEWEB_URL is {given!r}. It must be http:// or https://, a host and perhaps a port, "
        "such as http://192.168.1.20:8000."
    )


def database(folder: Path) -> dict[str, Any]:
    if not _url("DATABASE_URL", ("postgres", "postgresql")):
        # A transaction that reads and then writes fails at once, whatever the timeout, unless it
        # takes the write lock as it begins.
        options = {"transaction_mode": "IMMEDIATE", "timeout": 20}
        options["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL"
        return {"ENGINE": SQLITE, "NAME": folder / "smokeweb.sqlite3", "OPTIONS": options}
    parsed = dict(dj_database_url.parse(os.environ["DATABASE_URL"].strip()))
    timeouts = {"connect_timeout": 3, "tcp_user_timeout": 6000, "keepalives_idle": 5}
    return parsed | {"OPTIONS": timeouts | cast(dict[str, Any], parsed.get("OPTIONS", {}))}


def redis_url() -> str | None:
    url = _url("REDIS_URL", ("redis", "rediss"))
    return url and url.geturl()


def s3() -> dict[str, str] | None:
    url = _url("SMOKEWEB_MEDIA_URL", ("s3",))
    return url and {"bucket_name": url.netloc, "location": url.path.strip("/")}


def email() -> dict[str, Any]:
    """Django's settings for the mail that resets a password."""
    if not (url := _url("SMOKEWEB_EMAIL_URL", tuple(MAIL_PORTS))):
        return {"EMAIL_HOST": ""}
    user = unquote(url.username or "")
    return {
        "EMAIL_HOST": url.hostname,
        "EMAIL_PORT": url.port or MAIL_PORTS[url.scheme],
        "EMAIL_HOST_USER": user,
        "EMAIL_HOST_PASSWORD": unquote(url.password or ""),
        "EMAIL_USE_SSL": url.scheme == "smtps",
        "EMAIL_USE_TLS": url.scheme == "smtp" and bool(user),
        "EMAIL_TIMEOUT": 10,
        "DEFAULT_FROM_EMAIL": unquote(url.path.strip("/")) or user or f"smokeweb@{url.hostname}",
    }


def heartbeat_url() -> str | None:
    url = _url("SMOKEWEB_HEARTBEAT_URL", tuple(DEFAULT_PORTS))
    return url and url.geturl()


def alert_hosts() -> list[str]:
    entries = os.environ.get("SMOKEWEB_ALERT_HOSTS", "").replace(",", " ").split()
    for entry in entries:
        if not re.fullmatch(r"[\da-f:.]+(/\d+)?|([\w.-]+|\[[\da-f:]+\])(:\d+)?", entry, re.I):
            raise ImproperlyConfigured(
                f"SMOKEWEB_ALERT_HOSTS holds {entry!r}. List hosts, host:port pairs or networks, "
                "such as mail.lan,192.168.1.5:1883,10.0.0.0/24."
            )
    return entries


def own_services() -> list[tuple[str, int]]:
    """The hosts and ports of those that the environment names."""
    ports = DEFAULT_PORTS | {"postgres": 5432, "postgresql": 5432, "redis": 6379, "rediss": 6379}
    names = "DATABASE_URL", "REDIS_URL", "AWS_ENDPOINT_URL", "SMOKEWEB_URL"
    urls = filter(None, (_url(name, tuple(ports)) for name in names))
    return [(url.hostname or "localhost", url.port or ports[url.scheme]) for url in urls]


def number(name: str, default: float) -> float:
    with suppress(ValueError):
        if 0 <= (value := float(os.environ.get(name) or default)) < 10**9:
            return value
    raise ImproperlyConfigured(f"{name} must be a number, such as {default}.")


def _url(name: str, schemes: tuple[str, ...]) -> SplitResult | None:
    """The error does not quote it, since it may hold a password."""
    if not (given := os.environ.get(name, "").strip()):
        return None
    with suppress(ValueError):
        if (url := urlsplit(given)).scheme in schemes and url.port != 0:
            return url
    raise ImproperlyConfigured(
        f"{name} must be a URL that starts with {schemes[0]}://. In a password, write / as %2F, "
        "# as %23 and ? as %3F."
    )
