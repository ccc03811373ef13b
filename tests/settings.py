"""The real settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["SMOKEWEB_DATA_DIR"] = tempfile.mkdtemp(prefix="smokeweb-tests-")
atexit.register(shutil.rmtree, os.environ["SMOKEWEB_DATA_DIR"], ignore_errors=True)
for name in (
    "DATABASE_URL",
    "SMOKEWEB_URL",
    "SMOKEWEB_SECRET_KEY",
    "SMOKEWEB_MEDIA_URL",
    "REDIS_URL",
    "SMOKEWEB_ALERT_HOSTS",
    "SMOKEWEB_EMAIL_URL",
    "SMOKEWEB_HEARTBEAT_URL",
):
    os.environ.pop(name, None)
if database := os.environ.get("TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = database

from smokeweb.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
