"""Encrypts the addresses of cameras and alert rules, with a key derived from the secret key."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


def seal(text: str) -> str:
    return _fernet().encrypt(text.encode()).decode()


def unseal(sealed: str, secret_key: str | None = None) -> str | None:
    """None if it was sealed with another key."""
    try:
        return _fernet(secret_key).decrypt(sealed).decode()
    except InvalidToken:
        return None


def _fernet(secret_key: str | None = None) -> Fernet:
    key = salted_hmac("smokeweb.cameras", "address", secret_key, algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
