from contextlib import closing

import pytest

from eidos.config.home import find_home
from eidos.store.log import Store
from tests.serve.dashboard.serving import ABSENT, chromium, find_chromium, serving


@pytest.fixture
def store():
    """The one that the commands open."""
    with closing(Store(find_home().store)) as opened:
        yield opened


@pytest.fixture
def served():
    with serving() as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running in this thread, so it must end before other modules' tests start."""
    if not find_chromium():
        pytest.skip(ABSENT)
    with chromium() as opened:
        yield opened


@pytest.fixture
def page(browser):
    """It fails the test if a script throws, a dialog opens, the policy blocks something, or another host is asked."""
    faults, asked = [], []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: asked.append(request.url))
        yield page
    assert faults == []
    assert len({url.split("/")[2] for url in asked if not url.startswith(("file:", "data:"))}) <= 1, asked
