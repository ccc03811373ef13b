"""The system's Chromium, able to reach nothing but loopback."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

LAN_NAME = "yard.test"
"""Chromium resolves it to loopback, yet treats it as any plain HTTP host: not a secure context."""
ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1, MAP localhost 127.0.0.1, "
    "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium():
    names = os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Needs Chromium: put it on the PATH, or set CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=ARGUMENTS)


def log_in(page, server, username="owner"):
    pairs = (pair.split("=") for pair in server.cookie(username).split("; "))
    page.context.add_cookies(
        [{"name": name, "value": value, "url": server.url} for name, value in pairs]
    )


def open_live(page, url):
    """Opens a page, waits for its websocket, and marks it so that a reload would show."""
    page.goto(url)
    page.wait_for_selector("body[data-connected]")
    page.evaluate("window.neverReloaded = true")


def expect_loaded(image):
    expect(image).to_be_visible()
    image.page.wait_for_function("image => image.naturalWidth > 0", arg=image.element_handle())
