import logging

import httpx
from celery import shared_task
from django.conf import settings

from smokeweb.operations import retention, vitals

logger = logging.getLogger(__name__)


@shared_task(name="tidy")
def tidy() -> None:
    retention.tidy()


@shared_task(name="send_heartbeat")
def send_heartbeat() -> None:
    if settings.HEARTBEAT_URL and vitals.detection_is_alive():
        try:
            httpx.get(settings.HEARTBEAT_URL, follow_redirects=True).raise_for_status()
        except httpx.HTTPError as error:  # Its text would quote the URL.
            logger.warning("The heartbeat did not get through: %s", type(error).__name__)
