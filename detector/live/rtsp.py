"""RTSP over TCP, and RTSPS."""

import ssl
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import certifi

from detector.live import tls
from detector.live.address import Address
from detector.live.demuxing import demuxed
from detector.live.faults import UNREACHABLE, FeedError, Untrusted
from detector.live.stream import StreamFeed

OPTIONS = {
    "rtsp_transport": "tcp",  # Packets that UDP loses leave moving grey smears.
    "allowed_media_types": "video",
    "protocol_whitelist": "tcp,tls",
    "tls_verify": "1",
}


@contextmanager
def open_rtsp(address: Address, start_s: float) -> Iterator[StreamFeed]:
    with ExitStack() as stack:
        trust = {"ca_file": certifi.where()}
        if address.certificate:
            pinned = stack.enter_context(tempfile.NamedTemporaryFile("w", suffix=".pem"))
            print(address.certificate, file=pinned, flush=True)
            trust = {"ca_file": pinned.name, "verifyhost": tls.name_in(address.certificate)}
        try:
            source = demuxed(address.url_with_login(), OPTIONS | trust, start_s, format="rtsp")
            feed = stack.enter_context(source)
        except FeedError as error:
            if address.parts.scheme == "rtsps" and str(error) == UNREACHABLE:
                _blame_certificate(address)
            raise
        yield feed


def _blame_certificate(address: Address) -> None:
    """FFmpeg reports a certificate that it rejects as any other failure of the network."""
    with suppress(OSError):
        try:
            tls.connect_securely(address).close()
        except ssl.SSLCertVerificationError:
            raise Untrusted from None
        raise FeedError("The camera's certificate has expired or names no host. Renew it there.")
