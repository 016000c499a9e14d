"""An obligation in a few words."""

from collections.abc import Sequence

from eidos.core.text import quoted
from eidos.evidence.obligations.obligation import Obligation

_DEADLINES = {
    "commit": "before a commit",
    "push": "before a push",
    "pr": "before a pull request",
    "turn": "after editing",
}
_UNNAMED = {"@tests": "the tests", "@lint": "the linter", "@types": "the type check", "@format": "the formatter"}
_UNNAMED |= {"@build": "the build"}
_FORMS = {
    "conventional": "commit subjects are `type(scope): text`",
    "not conventional": "commit subjects have no `type:`",
    "imperative": "commit subjects are imperative",
    "length": "commit subjects have at most {} characters",
    "no attribution": "commits do not credit the agent",
    "no emoji": "commits have no emoji",
    "no period": "commit subjects have no full stop",
    "one line": "commit messages have one line",
    "signed off": "commits are signed off",
    "labelled": "commit subjects are `area: text`",
    "bracketed": "commit subjects are `[area] text`",
    "capital": "commit subjects start with a capital",
    "lower case": "commit subjects start in lower case",
    "starts": "commit subjects start with {}",
    "ticket": "commits name a ticket",
    "trailer": "commits have the trailer {}",
    "prefix": "branch names start with {}",
    "not prefix": "branch names do not start with {}",
    "kebab-case": "branch names are kebab-case",
}


def gist(obligation: Obligation) -> str:
    """What Eidos takes a line to ask for.

    >>> gist(Obligation("check", "push", ("make test",), paths=("api/",)))
    'run `make test` before a push, for `api/`'
    """
    kind, when, wanted, unwanted, paths, branches, unless_asked, _ = obligation
    if kind == "check":
        about = " or ".join(quoted(f"*{one[1:].replace(' ', '*')}*" if one[0] == "~" else one) for one in paths[:3])
        return f"run {named(wanted[:1])} {_DEADLINES[when]}" + (f", for {about}" if paths else "")
    if kind == "form":
        return _FORMS[wanted[0]].format(" or ".join(wanted[1:]).replace("*/", "NAME/"))
    if when == "last":
        return f"put no option after {named(unwanted)}"
    if kind == "never":
        deed = f"{when} {named(paths)}" if paths else named(unwanted)
        return f"never {deed}" + (f" on {named(branches)}" if branches else "") + " unless asked" * unless_asked
    if when == "prefix":
        return f"put {named(wanted)} before each command" + (f" but {named(unwanted)}" if unwanted else "")
    return f"use {named(wanted)}, not {named(unwanted)}" if kind == "prefer" else f"lists {named(wanted)}"


def named(commands: Sequence[str]) -> str:
    """A few commands or paths, quoted."""
    words = [_UNNAMED.get(one, f"the {quoted(one[1:])} tool") if one[0] == "@" else quoted(one) for one in commands[:3]]
    return " or ".join(words + ["the like"] * (len(commands) > 3))
