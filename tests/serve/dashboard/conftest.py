from contextlib import closing
from threading import Thread

import pytest

from eidos.cli.viewing import viewer
from eidos.config.home import find_home
from eidos.serve.dashboard.server import Dashboard
from eidos.store.log import Store
from tests.serve.dashboard.serving import ABSENT, Served, chromium, find_chromium


@pytest.fixture
def store():
    """The one that the commands open."""
    with closing(Store(find_home().store)) as opened:
        yield opened


@pytest.fixture(scope="module")
def served():
    """One server in this process. It opens the store anew for each request, so it serves each test's own."""
    dashboard = Dashboard(viewer(examples=False), 0)
    (thread := Thread(target=dashboard.run)).start()
    yield Served(dashboard.address)
    dashboard._server.should_exit = True
    thread.join()


@pytest.fixture
def visit(page, served):
    def visit(path="review"):
        assert page.goto(served.url(path)).ok

    return visit


@pytest.fixture
def press(page):
    def press(button, row=""):
        """Wait for the page that follows, and return what it says was done."""
        within = page.locator(".toast") if button == "Undo" else page.locator("[data-row]", has_text=row)
        with page.expect_navigation():
            within.get_by_role("button", name=button, exact=True).click()
        return page.locator(".toast span").inner_text()

    return press


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running in this thread, so it must end before other modules' tests start."""
    if not find_chromium():
        pytest.skip(ABSENT)
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def tab(browser):
    """Starting a tab's process takes longer than most tests do, so they share one."""
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture
def page(tab):
    """It fails the test if a script throws, a dialog opens, the policy blocks something, or another host is asked."""
    faults, asked = [], []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
        "console": lambda message: "Content Security Policy" in message.text and faults.append(message.text),
        "request": lambda request: asked.append(request.url),
    }
    tab.set_viewport_size({"width": 1280, "height": 800})
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    tab.evaluate("try { localStorage.clear(), sessionStorage.clear() } catch {}")
    assert faults == []
    assert len({url.split("/")[2] for url in asked if not url.startswith(("file:", "data:"))}) <= 1, asked
