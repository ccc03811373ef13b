"""Which certificate a camera may show: one that an authority signed, or the one that is pinned."""

import hashlib
import socket
import ssl
from functools import lru_cache

import certifi
from cryptography import x509

from detector.live.address import Address

TIMEOUT_S = 3
NO_CHECK_TIME = 0x200000
"""OpenSSL's flag. Cameras keep their factory certificate long after it expires."""


@lru_cache(64)
def tls_context(pinned: str) -> ssl.SSLContext:
    """The authorities take 20 ms and a megabyte to load, so cameras share them."""
    if not pinned:
        return ssl.create_default_context(cafile=certifi.where())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(cadata=pinned)
    context.check_hostname = False
    context.verify_flags = ssl.VerifyFlags(ssl.VERIFY_X509_PARTIAL_CHAIN | NO_CHECK_TIME)
    return context


def connect_securely(address: Address) -> ssl.SSLSocket:
    with socket.create_connection(address.endpoint, TIMEOUT_S) as plain:
        return tls_context(address.certificate).wrap_socket(
            plain, server_hostname=address.endpoint[0]
        )


def shown_certificate(address: Address) -> str:
    """In PEM, unverified: for a person to compare and then pin."""
    return ssl.get_server_certificate(address.endpoint, timeout=TIMEOUT_S)


def fingerprint(certificate: str) -> str:
    return hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate)).digest().hex(":").upper()


def name_in(certificate: str) -> str:
    """A host name that the certificate is valid for. A camera's own seldom names its address."""
    parsed = x509.load_pem_x509_certificate(certificate.encode())
    names: list[object] = [
        name.value
        for extension in parsed.extensions
        if isinstance(extension.value, x509.SubjectAlternativeName)
        for name in extension.value
        if isinstance(name, x509.DNSName | x509.IPAddress)
    ]
    names += [
        name.value for name in parsed.subject.get_attributes_for_oid(x509.NameOID.COMMON_NAME)
    ]
    return str(next(iter(names), ""))
