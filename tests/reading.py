"""Opens what the workflow made as a reader would: pages in Chromium, files with other tools."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from cipherbench.environments.install import run_in
from cipherbench.environments.spec import Environment

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def read_with(command, path):
    """What an independent reader prints, complaints included."""
    variables = {"PATH": os.environ["PATH"], "HOME": str(path.parent), "FILE": path.name}
    done = run_in([Environment.named("readers")], command, variables, path.parent)
    assert done.returncode == 0, done.stdout
    return done.stdout


def pdf_text(path):
    return read_with('XDG_CACHE_HOME=/nonexistent pdftotext -q -raw "$FILE" -', path)


@contextmanager
def opened(path, fragment=""):
    """The page with its explorer ready. Fails if it asks the network or logs anything."""
    browser = next(filter(None, map(shutil.which, BROWSERS)), None)
    assert browser, f"This test needs one of {', '.join(BROWSERS)} on PATH. Install Chromium."
    address, complaints = path.as_uri(), []

    def requested(request):
        if not request.url.startswith((address, "data:", "blob:")):
            complaints.append(f"request for {request.url}")

    with sync_playwright() as driver:
        context = driver.chromium.launch(executable_path=browser).new_context(offline=True)
        page = context.new_page()
        page.on("request", requested)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        page.goto(address + fragment)
        try:
            settle(page)
            yield page
            settle(page)
        finally:
            assert not complaints, complaints


def settle(page):
    page.wait_for_selector("#explorer[aria-busy=false]")


def downloaded(page, action):
    with page.expect_download() as download:
        action()
    return download.value.path().read_bytes()
