from dataclasses import dataclass, field
from urllib.parse import SplitResult, quote, urlsplit

DEFAULT_PORTS = {"rtsp": 554, "rtsps": 322, "http": 80, "https": 443}


@dataclass(frozen=True)
class Address:
    """How to reach a camera."""

    kind: str
    """"stream", "snapshot" or "demo"."""
    url: str = field(default="", repr=False)
    """Has no login before its host. {username} and {password} in it stand for the next two."""
    username: str = ""
    password: str = field(default="", repr=False)
    interval_s: float | None = None
    """Between snapshots."""
    certificate: str = ""
    """In PEM. If given, it is the only one that the camera may show."""

    @property
    def parts(self) -> SplitResult:
        url = self.url.replace("{username}", quote(self.username, safe=""))
        return urlsplit(url.replace("{password}", quote(self.password, safe="")))

    @property
    def endpoint(self) -> tuple[str, int]:
        return self.parts.hostname or "", self.parts.port or DEFAULT_PORTS[self.parts.scheme]

    def url_with_login(self) -> str:
        login = f"{quote(self.username, safe='')}:{quote(self.password, safe='')}@"
        has_login = self.username or self.password
        return self.parts._replace(netloc=(login if has_login else "") + self.parts.netloc).geturl()


@dataclass(frozen=True)
class Trial:
    """What came of trying an address."""

    error: str | None
    jpeg: bytes = b""
    description: str = ""
    core_share: float = 0.0
    """The CPU that watching takes, as a share of one core."""
    certificate: str = ""
    """The one that the camera showed, if it was not trusted."""
    fingerprint: str = ""
