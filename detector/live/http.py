"""Every HTTP request to a camera: its login, its certificate, its limits and its errors."""

import ssl
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager

import httpx

from detector.live import faults
from detector.live.address import Address
from detector.live.faults import FeedError, LoginRefused, Untrusted
from detector.live.tls import tls_context

TIMEOUT_S = 5
DOWNLOAD_S = 12
MAX_DOWNLOAD_BYTES = 48 * 1024**2


class _ChallengedLogin(httpx.Auth):
    """Basic or digest, as the camera asks, and never for another host."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._chosen: httpx.Auth | None = None

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        login = self._address.username, self._address.password
        if not self._is_the_camera(request.url) or not any(login):
            yield request
            return
        if not self._chosen:
            response = yield request
            if response.status_code != 401 or not self._is_the_camera(response.url):
                return
            is_digest = "digest" in response.headers.get("WWW-Authenticate", "").lower()
            self._chosen = httpx.DigestAuth(*login) if is_digest else httpx.BasicAuth(*login)
        yield from self._chosen.auth_flow(request)

    def _is_the_camera(self, url: httpx.URL) -> bool:
        ours = httpx.URL(self._address.parts.geturl())
        return (url.scheme, url.host, url.port) == (ours.scheme, ours.host, ours.port)


def camera_client(address: Address) -> httpx.Client:
    return httpx.Client(
        auth=_ChallengedLogin(address),
        verify=tls_context(address.certificate),
        timeout=TIMEOUT_S,
        follow_redirects=True,
        trust_env=False,
        headers={"Accept-Encoding": "identity", "Cache-Control": "no-cache"},
    )


@contextmanager
def get(client: httpx.Client, url: str) -> Iterator[httpx.Response]:
    """A response whose body is still to be read. Raises FeedError, also while reading it."""
    try:
        with client.stream("GET", url) as response:
            if response.status_code in (401, 403):
                raise LoginRefused
            if response.status_code == 404:
                raise FeedError(faults.NOT_FOUND)
            if not response.is_success:
                raise FeedError(f"The camera answered with HTTP status {response.status_code}.")
            yield response
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise explained(error) from None


def whole_body(chunks: Iterator[bytes]) -> bytes:
    body, deadline = bytearray(), time.monotonic() + DOWNLOAD_S
    for chunk in chunks:
        body += chunk
        if len(body) > MAX_DOWNLOAD_BYTES:
            raise FeedError(
                f"The camera's answer is past the limit of {MAX_DOWNLOAD_BYTES >> 20} MB."
            )
        if time.monotonic() > deadline:
            raise FeedError(f"The camera's answer took more than {DOWNLOAD_S} s.")
    return bytes(body)


def explained(error: BaseException) -> FeedError:
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return Untrusted()
        if isinstance(cause, ConnectionRefusedError):
            return FeedError(faults.REFUSED)
        cause = cause.__cause__ or cause.__context__
    if isinstance(error, httpx.TimeoutException):
        return FeedError(faults.NO_ANSWER)
    return FeedError(faults.UNREACHABLE if isinstance(error, httpx.ConnectError) else faults.ENDED)
