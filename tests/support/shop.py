"""A real project, with sessions in which every source predicts something and learns how it went."""

import copy
import shutil
import tempfile
from pathlib import Path

from eidos.config.project import project_id
from eidos.config.settings import Config
from eidos.core.steps import Session
from eidos.sources.changes.git import Repository
from eidos.sources.changes.history.mainline import walk_mainline
from eidos.sources.changes.settings import change_settings
from tests.support import work
from tests.support.histories import history
from tests.support.repositories import Repo, module
from tests.support.transcripts import START, story

_TEST = "def test_total():\n    assert total([1, 2]) == 3\n"
_SKIP = ("def test_total", "@pytest.mark.skip\ndef test_total")


class Shop:
    """Its working tree holds what the sessions left: a skipped test, not yet committed."""

    config = Config({"rewrites": {"presets": "uv"}, "advice": {"holdout": 0.01}, "checkpoints": {"steps": 5}})

    def __init__(self, folder):
        self.repo = Repo(folder)
        self.repo.at = int(START) - 7200
        self.repo.git("remote", "add", "origin", "https://example.org/shop.git")
        rules = "- Always run `pytest` before you commit.\n"
        self.repo.commit("Start", {"AGENTS.md": rules, "test_cart.py": _TEST, "cart.py": module("cart")})
        (folder / "test_cart.py").write_text(_TEST.replace(*_SKIP))
        self.folder, self.project = str(folder), project_id(str(folder))
        self.sessions = history(5, sessions=5, apart=3600)
        for number in range(5, 9):
            self.sessions[f"cart-{number}"] = story(*self._work_on_the_cart(number), start=START + 3600 * number)

    def session(self, harness, id):
        return Session(harness, id, self.project, self.folder, "builder")

    def merge_and_fix(self, store):
        """Show a store a later history, in which the skip was committed and then put right."""
        with tempfile.TemporaryDirectory() as folder:
            later = copy.copy(self.repo)
            later.folder = Path(shutil.copytree(self.folder, f"{folder}/shop"))
            later.commit("Tidy the tests", {"README.md": "Shop\n"}, days=1)
            later.commit("Fix the total, and test it again", {"test_cart.py": _SKIP[::-1]})
            store.clock = lambda: later.at + 60.0
            repository = Repository(str(later.folder))
            walk_mainline(store, change_settings(self.config), repository, "main", None, lambda *_: None)

    def _work_on_the_cart(self, number):
        cart, red = f"{self.folder}/cart.py", work.shell("pytest", work.FAILED, 1)
        skip = work.edit(f"{self.folder}/test_cart.py")
        skip = skip._replace(input={**skip.input, "old_string": _SKIP[0], "new_string": _SKIP[1]})
        return [
            "Correct the rounding of the basket's total",
            *(work.shell("pip install httpx", "Installed 1 package"), work.read(cart), work.edit(cart)),
            *([red] * 7 + [skip] if number == 8 else []),
            *(work.shell("pytest", work.PASSED), work.shell("git commit -am Round", "[main 1a2b3c4] Round")),
            "All tests pass.",
        ]
