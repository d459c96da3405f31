"""Headless Chromium, for tests of the report and the console."""

import shutil
from contextlib import contextmanager

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--disable-quic", "--disable-background-networking", "--enable-unsafe-swiftshader"]
PATIENCE = 240_000  # ms, for a loaded machine

needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")


@contextmanager
def open_page(address, width=900, height=600):
    """Fails if a script throws, a dialog opens, or the page asks for anything from elsewhere."""
    playwright = pytest.importorskip("playwright.sync_api")
    faults, home = [], "/".join(address.split("/")[:3])
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS, timeout=PATIENCE)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url.startswith(home) or faults.append(sent.url))
        try:
            page.goto(address)
            while not (faults or page.locator("body[data-ready]").count()):
                page.wait_for_timeout(100)
            assert not faults
            yield page
        finally:
            browser.close()
    assert not faults
