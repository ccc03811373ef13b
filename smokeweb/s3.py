from functools import cached_property
from typing import Any

from botocore.config import Config
from storages.backends.s3 import S3Storage

SIGNED_FOR_S = 3 * 86_400
"""Longer than any analysis."""


class Bucket(S3Storage):
    def __init__(self, **options: Any) -> None:
        config = Config(
            signature_version="s3v4",
            connect_timeout=2,
            read_timeout=8,
            retries={"total_max_attempts": 2},
            max_pool_connections=50,
        )
        super().__init__(client_config=config, querystring_expire=SIGNED_FOR_S, **options)

    @cached_property
    def connection(self) -> Any:
        """One for all threads. Each request has a new thread, and making one takes 0.1 s."""
        return super().connection
