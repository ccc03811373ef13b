"""Encrypts camera addresses with a key that is derived from the secret key."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from detector.live.faults import LoginRefused


def seal(text: str) -> str:
    return _fernet().encrypt(text.encode()).decode()


def unseal(sealed: str) -> str:
    try:
        return _fernet().decrypt(sealed).decode()
    except InvalidToken:
        raise LoginRefused(
            "The server's secret key has changed. Enter the camera's address and password again."
        ) from None


def _fernet() -> Fernet:
    key = salted_hmac("smokeweb.cameras", "address", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
