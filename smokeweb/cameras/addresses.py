"""Camera URLs as people paste them, and as they may be shown again."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from django.core.exceptions import ValidationError

from detector.live.address import DEFAULT_PORTS

MASK = "***"
HARMLESS_KEYS = {
    *("action", "camera", "channel", "chn", "cmd", "compression", "fps", "profile", "proto"),
    *("quality", "resolution", "stream", "streamprofile", "subtype", "unicast", "videocodec"),
}
"""Cameras name their passwords in too many ways, so every other value in a query is hidden."""

_HOST = re.compile(
    r"(\[[0-9a-fA-F:.]+\]|[\w-]{1,63}(?:\.[\w-]{1,63})*\.?)(?::(\d{1,5}))?(?=[/?]|$)", re.ASCII
)
_ENCODED = re.compile(r"(?:[^%@/#? ]|%[0-9a-fA-F]{2})*")


class Pasted(NamedTuple):
    url: str
    username: str
    password: str


def split_login(text: str) -> Pasted:
    """Takes a login out of a URL, also where its password has a raw @, #, / or %."""
    scheme, _, rest = text.strip().partition("://")
    if not rest or (scheme := scheme.lower()) not in DEFAULT_PORTS:
        raise ValidationError("The address must start with rtsp://, rtsps://, http:// or https://.")
    starts = [0, *(at.end() for at in re.finditer("@", rest))]
    hosts = [host for start in starts if (host := _HOST.match(rest, start))]
    if len(hosts) > 1:  # An @ after the first reading's path has reached a "=" is part of a value.
        hosts = [host for host in hosts if "=" not in rest[hosts[0].end() : host.start()]]
    if len(hosts) > 1:
        raise ValidationError(
            "It is unclear where the login ends. Put the user name and password in their own "
            "fields, and write any other @ as %40."
        )
    if not hosts or not 0 < int(hosts[0][2] or 1) < 65536:
        raise ValidationError("The address has no usable host and port.")
    login, path = rest[: max(0, hosts[0].start() - 1)], rest[hosts[0].end() :]
    username, _, password = login.partition(":")
    path = quote(re.sub(r"%(?![0-9a-fA-F]{2})", "%25", path), safe="%/?:@!$&'()*+,;=[]{}")
    return Pasted(f"{scheme}://{hosts[0][0]}{path}", _decoded(username), _decoded(password))


def masked(url: str) -> str:
    """The URL without any value that might be a password."""
    split = re.fullmatch(r"(\w+://[^/?]*[^?=]*?)(\?|(?=\w+=))(.*)", url)
    if not split:
        return url
    return split[1] + split[2] + "&".join(map(_masked_pair, split[3].split("&")))


def _masked_pair(pair: str) -> str:
    key, equals, value = pair.partition("=")
    is_harmless = key.lower() in HARMLESS_KEYS and re.fullmatch(r"[\w.-]*", value)
    if is_harmless or value in ("{username}", "{password}"):
        return pair
    return f"{key}={MASK}" if equals else MASK


def _decoded(text: str) -> str:
    """Text that is not valid in a URL was pasted raw, and its % is a real one."""
    return unquote(text) if _ENCODED.fullmatch(text) else text
