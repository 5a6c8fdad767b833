import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.llm.conftest import server as chat_server  # noqa: F401


@pytest.fixture(scope="package")
def browser():
    binary = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not binary:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium: apt-get install chromium")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=binary) as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens a server's page in a new tab. The test fails on a script's error, or on a request to anywhere else."""
    faults = []
    with browser.new_context(viewport={"width": 1400, "height": 1000}) as context:
        context.set_default_timeout(20_000)
        context.grant_permissions(["clipboard-read", "clipboard-write"])

        def open_page(client, path="/"):
            page = context.new_page()
            own = (f"{client.url}/", f"blob:{client.url}/")
            page.on("pageerror", faults.append)
            page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
            page.on("response", lambda reply: reply.status == 500 and faults.append(reply.url))
            page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
            page.goto(client.url + path)
            return page

        yield open_page
    assert not faults


@pytest.fixture
def page(visit, plain):
    return visit(plain)
