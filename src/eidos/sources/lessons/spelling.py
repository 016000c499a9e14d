"""Writing a command down for another session: without this one's paths, ids and secrets."""

import re
import shlex
from collections.abc import Sequence

from eidos.core.secrets.randomness import MASK, mask_random
from eidos.core.text import REDACTED
from eidos.evidence.roles import role_of
from eidos.evidence.shell.commands import is_assignment
from eidos.sources.lessons.shell_operations import INCIDENTAL, ShellOperation

_LONGEST_VALUE = 80


def usual_form(operation: ShellOperation) -> str:
    """How an operation is launched, without what it works on: "cd web && npm run test"."""
    head = list(operation.head)
    while head and head[0] in INCIDENTAL:
        head = head[next((at for at, word in enumerate(head) if at and not word[0].isdigit() and word[0] != "-"), 1) :]
    if "-C" in head and head[0] == "git":
        del head[head.index("-C") : head.index("-C") + 2]
    return " && ".join(filter(None, (_change_of_folder(operation), operation.activation, spelt(head))))


def as_typed(operation: ShellOperation, whole: bool = True) -> str:
    """A command without its redirections. Unless it is wanted `whole`, the files that it names are left out too."""
    if operation.text.startswith("$env:"):
        return mask_random(operation.text)
    rest = [word for word in operation.rest if whole or word == "." or not ("/" in word or "." in word)]
    needs_files = len(rest) < len(operation.rest) and not any(word == "." for word in rest)
    head = spelt(operation.head) if operation.name in ("source", ".") else usual_form(operation)
    return " ".join(filter(None, (head, spelt(rest), "FILES" * needs_files)))


def spelt(words: Sequence[str]) -> str:
    """Words as a shell would take them, with a placeholder for each value that holds only in one session."""
    return " ".join(map(_word, words))


def _word(word: str) -> str:
    name, equals, value = (
        word.partition("=") if word[:1] == "-" or (is_assignment(word) and word[0].isupper()) else ("", "", word)
    )
    if name == "PATH" and ":" in value:
        value = f"{value.partition(':')[0]}:$PATH"
    value = re.sub(r"^/(?:Users|home)/[^/]+/", "~/", value)
    one_off = REDACTED in value or re.search(r"\d{6}", value) or mask_random(value) != value
    if one_off or len(value) > _LONGEST_VALUE or (value.startswith("/") and role_of(value) == "scratch"):
        value = MASK
    elif re.search(r"[\s;&|()*?\[<>]", value) and "$(" not in value:
        value = shlex.quote(value)
    return f"{name}{equals}{value}"


def _change_of_folder(operation: ShellOperation) -> str:
    folder = operation.folder_in_project
    return f"cd {spelt([folder])}" if folder else ""
