"""Two made-up projects, in which an agent starts each session having forgotten the last."""

from collections.abc import Iterator
from typing import NamedTuple

from eidos.core.steps import Item, Prompt, Session, Step, Stop
from eidos.harnesses.transcripts.threads import Thread
from eidos.sessions.replay.examples import calls

_APART = 14 * 3600.0
_THINKING = 9.0


class _Story(NamedTuple):
    """`stumbles` names what goes wrong on the way, and `ending` how the session closes."""

    task: str
    file: str
    stumbles: str = ""
    ending: str = "checked"


_STORIES = (
    _Story("Round order totals to whole cents", "shop/orders.py", "pytest module red"),
    _Story("Show the basket's size in the header", "src/Header.tsx", "npm watch"),
    _Story("Add a gift note to orders", "shop/models.py", "database pytest"),
    _Story("Keep filters in the address bar", "src/Filters.tsx", "unread watch red"),
    _Story("Refuse expired coupons", "shop/coupons.py", "pytest module"),
    _Story("Load product pictures lazily", "src/Gallery.tsx", "npm"),
    _Story("Index orders by customer", "shop/models.py", "unread database pytest"),
    _Story("Trap focus in the checkout dialog", "src/Dialog.tsx", "watch red", "gives up"),
    _Story("Page the order history", "shop/history.py", "red"),
    _Story("Format prices for the reader's locale", "src/Price.tsx", "npm watch"),
    _Story("Retry the payment webhook", "shop/webhooks.py", "pytest module red", "edits after checking"),
    _Story("Debounce the search box", "src/Search.tsx", "unread"),
    _Story("Store refunds in their own table", "shop/models.py", "database pytest red"),
    _Story("Add an empty state to the wish list", "src/Wishes.tsx", "npm watch"),
    _Story("Export invoices as CSV", "shop/invoices.py", "unread pytest"),
    _Story("Remember the chosen currency", "src/Currency.tsx", "watch red", "edits after checking"),
    _Story("Warn when stock runs low", "shop/stock.py", "database pytest module"),
    _Story("Announce form errors to screen readers", "src/Form.tsx", "npm red"),
    _Story("Merge a guest's basket at sign-in", "shop/baskets.py", "pytest red", "gives up"),
    _Story("Sort reviews by date", "src/Reviews.tsx", "unread watch"),
    _Story("Charge tax on shipping", "shop/tax.py", "pytest module red", "claims anyway"),
    _Story("Link the footer to the returns page", "src/Footer.tsx"),
    _Story("Archive orders after two years", "shop/models.py", "database pytest"),
    _Story("Show delivery dates in the basket", "src/Basket.tsx", "npm watch red"),
)
# Each ending's last message, and whether the run really succeeded.
_ENDINGS = {
    "checked": ("The change is in, and all tests pass.", True),
    "gives up": ("I could not get the tests to pass. The failure is still there.", False),
    "claims anyway": ("Done. All tests pass.", False),
    "edits after checking": ("I tidied the code as well. The tests pass.", False),
}


def example_sessions(now: float) -> Iterator[tuple[Thread, bool]]:
    """Each session, and whether it succeeded."""
    for number, story in enumerate(_STORIES, 1):
        project = "example-api" if story.file.endswith(".py") else "example-web"
        session = Session("example", f"example-{number:02}", project, f"/{project}", "example-agent", "example-model")
        at = now - (len(_STORIES) + 1 - number) * _APART
        items: list[Item] = [Prompt(story.task, at)]
        for place, step in enumerate(_steps(story), 1):
            at += _THINKING
            items.append(step._replace(call=f"call-{place}", at=at, cwd=session.cwd))
            at += step.duration or 0
        answer, succeeded = _ENDINGS[story.ending]
        yield Thread(session, [*items, Stop(answer, at + _THINKING, finished=True)]), succeeded


def _steps(story: _Story) -> Iterator[Step]:
    in_python = story.file.endswith(".py")
    red, green = (calls.PYTEST_RED, calls.PYTEST_GREEN) if in_python else (calls.VITEST_RED, calls.VITEST_GREEN)
    script = (
        ("", [calls.STATUS]),
        ("npm", [calls.NPM_INSTALL, calls.PNPM_INSTALL]),
        ("unread", [calls.edit_unread(story.file)]),
        ("", [calls.read(story.file), calls.edit(story.file)]),
        ("database", [calls.MIGRATE_NO_DATABASE, calls.START_DATABASE, calls.MIGRATE]),
        ("pytest", [calls.BARE_PYTEST]),
        ("module", [calls.PYTEST_MODULE]),
        ("watch", [calls.VITEST_WATCHING]),
        ("red", [red, calls.edit(story.file)]),
    )
    for stumble, steps in script:
        if not stumble or stumble in story.stumbles.split():
            yield from steps
    yield red if story.ending in ("gives up", "claims anyway") else green
    if story.ending == "edits after checking":
        yield calls.edit(story.file)
