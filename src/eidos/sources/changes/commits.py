"""A commit of the mainline, and what its message says that it is for."""

from typing import NamedTuple

from eidos.core.patterns import compiled
from eidos.evidence.diffs import Diff

_FIX = (
    r"(?i)\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|regression|crash\w*|repair\w*|broken?|defect|hotpatch)\b"
    r"|^(?:[\w/()-]+: )?(?:correct|unbreak)\b"
)
_COSMETIC = (
    r"(?i)^(?:feat|docs?|style|chore|refactor|build|ci)(?:\(.*\))?!?:|\bfixed[- ](?:size|width|point|length|seed)\b"
    r"|\b(?:typos?|spelling|lint\w*|formatting|whitespace|docs?|docstrings?|comments?|readme|changelog|wording)\b"
)
_REVERT = r"(?i)^(?:[\w/()-]+: )?(?:revert(?:s|ed|ing)?|roll(?:ed)? ?back|back(?:ed)? ?out|undo)\b"
_MOST_FILES = 50  # A sweep through more files than this fixes no line in particular.


class Commit(NamedTuple):
    """A commit and its diff. `whole` is False where it was too large to read, and `diff` is then empty."""

    id: str
    at: float
    parents: tuple[str, ...]
    message: str
    diff: Diff
    whole: bool = True
    author: str = ""

    @property
    def title(self) -> str:
        """The subject line, or for a merge the pull request's title below it."""
        lines = [line.strip()[:300] for line in self.message.split("\n", 4)[:4] if line.strip()] or [""]
        merges = len(self.parents) > 1 and lines[0].startswith("Merge")
        return lines[1] if merges and len(lines) > 1 else lines[0]

    @property
    def is_revert(self) -> bool:
        again = self.title.startswith(('Revert "Revert ', "Reapply "))
        return not again and bool(compiled(_REVERT).match(self.title) or "This reverts commit" in self.message)

    @property
    def is_fix(self) -> bool:
        title = self.title.replace("_", " ")
        fixes = compiled(_FIX).search(title) and not compiled(_COSMETIC).search(title)
        return len(self.diff) <= _MOST_FILES and bool(fixes or self.is_revert)

    @property
    def reverted(self) -> list[str]:
        """The commits that this one says it takes back: by id, and by title for when a rebase changed the id."""
        if not self.is_revert:
            return []
        ids = compiled(r"(?i)reverts? (?:commit )?([0-9a-f]{7,64})\b").findall(self.message)
        return [*(id[:7] for id in ids), *compiled(r'^Revert "(.*)"').findall(self.title)]
