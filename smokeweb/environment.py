"""What the environment variables and the data folder say about this installation."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

DEFAULT_PORTS = {"http": 80, "https": 443}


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
