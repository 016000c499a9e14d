"""Whether an agent or a person made a change, and a pattern's record for each."""

import os
from typing import Any, NamedTuple

from eidos.core.confidence import Record, record_of
from eidos.core.patterns import compiled
from eidos.core.predictions import Subject
from eidos.store.log import Store
from eidos.store.queries.changes import scores_by_author

_AGENTS = (
    r"(?:claude code|noreply@anthropic|codex|copilot|gemini|cursor ?agent|aider|devin-ai|opencode|openhands|jules\[)"
)
_SIGNATURE = rf"(?im)^\W*(?:(?:co-authored|assisted|generated)-by:|generated with) .{{0,80}}\b{_AGENTS}"
_SHELL_MARKS = ("CLAUDECODE", "CODEX_THREAD_ID", "GEMINI_CLI")  # Set in the shell that each agent runs commands in.


class AuthorRecords(NamedTuple):
    """A pattern's record on the changes known to be an agent's, and on all others."""

    agents: Record
    people: Record

    def describe(self) -> dict[str, Any]:
        fields = ("n", "accuracy", "low", "high")
        return {who: {name: getattr(one, name) for name in fields} for who, one in self._asdict().items()}


def author_records(store: Store, subject: Subject) -> AuthorRecords:
    return AuthorRecords(*(record_of(scores_by_author(store, subject, by_agent)) for by_agent in (True, False)))


def signed_by_agent(author: str, message: str) -> bool:
    """Whether a commit's author or a trailer names a coding agent.

    >>> signed_by_agent("Claude Roux <claude@example.org>", "Support the Gemini API")
    False
    >>> signed_by_agent("Claude Roux <claude@example.org>", "Add\\n\\nCo-Authored-By: Claude <noreply@anthropic.com>")
    True
    """
    return compiled(_SIGNATURE).search(f"Co-authored-by: {author}\n{message[-4000:]}") is not None


def run_by_agent() -> bool:
    """Whether an agent started this process, as when its commit runs a pre-commit hook."""
    return any(os.environ.get(name) for name in _SHELL_MARKS)
