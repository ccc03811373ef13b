"""A POST in the Standard Webhooks format."""

import base64
import hmac
import json
import secrets
import time

import httpx

from smokeweb.alerts.channels import TIMEOUT_S, WEBHOOK, payload_of
from smokeweb.alerts.models import Alert, Target, Undelivered

PREFIX = "whsec_"

_TRUST = httpx.create_ssl_context()


def new_secret() -> str:
    return PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def service_of(url: str) -> str:
    try:
        parts = httpx.URL(url)
    except (httpx.InvalidURL, ValueError):
        raise Undelivered("This is not a valid address.") from None
    if not parts.raw_host or not 0 < (parts.port or 80) < 2**16:
        raise Undelivered("The address needs a host, and any port must be from 1 to 65535.")
    return WEBHOOK


def send(target: Target, alert: Alert) -> None:
    body, timestamp = json.dumps(payload_of(alert)), int(time.time())
    key = base64.b64decode(target.secret.removeprefix(PREFIX))
    signature = hmac.digest(key, f"{alert.pk}.{timestamp}.{body}".encode(), "sha256")
    headers = {
        "Content-Type": "application/json",
        "webhook-id": str(alert.pk),
        "webhook-timestamp": str(timestamp),
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
    try:
        with (
            httpx.Client(verify=_TRUST, timeout=TIMEOUT_S, trust_env=False) as client,
            client.stream("POST", target.url, content=body, headers=headers) as response,
        ):
            if not response.is_success:
                raise Undelivered(f"The receiver answered {response.status_code}.")
    except httpx.TimeoutException:
        raise Undelivered(f"The receiver did not answer within {TIMEOUT_S} s.") from None
    except httpx.ConnectError as error:
        raise Undelivered(f"The receiver cannot be reached: {error}") from None
    except httpx.HTTPError:
        raise Undelivered("The connection broke off.") from None
