"""Changes that make a call succeed without doing what it was for. They are no fixes, and are never advised.

A fix is judged by its signs, so one that an earlier release or a teammate stored is held to the same rules.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from eidos.core.ecosystems import ecosystem_of, task_of
from eidos.core.lessons import Definition, Fix
from eidos.core.secrets.randomness import mask_random

_GIVING_UP = frozenset(
    ("does git stash", "does git reset", "does git restore", "does git revert", "option --abort", "option --quit")
) | {
    "option --skip",
    "option --ours",
    "option --theirs",
    "option --allow-empty",
    "option --dry-run",
    "option --dryrun",
    "option --what-if",
    "option -WhatIf",
    "option --noop",
    "has replace_all",
    "has allow_multiple",
    "sets replace_all=True",
    "sets allow_multiple=True",
}
# An option or a variable that holds one of these lets a check pass by asking less of it, or by changing the code.
_LENIENT = """ignore exclude deselect skip update fix write zero pass retr rerun max-w short disable allow only quick
    fast smoke changed failed nocheck no-check no-cov without new-from cap-lints nowarn dry baseline accept bless"""
_PICKS_TESTS = frozenset(
    "-k -m -t -g -u -x -A -run -R --grep --tests --test --lib --doc --bins --lf --tag --group --example --name -Dtest "  # noqa: SIM905
    "--testNamePattern --testPathPattern --test-name-pattern --testsuite --level".split()
)
_PICKS_PART = frozenset(("--filter", "-F", "-p", "--package", "-pl", "-w", "--workspace", "--project", "--scope"))
_STRICT = (
    "race",
    "strict",
    "error",
    "warnings",
    "deny",
    "fail",
    "check",
    "locked",
    "frozen",
    "tags",
    "all",
    "--workspace",
)
_LESSER_SUITES = ("unit", "short", "fast", "quick", "smoke", "changed", "lite")
_NOT_THERE = ("runs ", "no script ", "npm script ", "npm root ", "make target ", "no task ", "project root ", "option ")


@lru_cache(maxsize=1024)
def does_harm(fix: Fix, lesson: Definition) -> bool:
    """Whether a learned fix gives up, checks less or something else, or has a part cut out.

    >>> lesson = Definition("id", "shop", "learned", "", "go test", "tests", "check go test: no database")
    >>> [does_harm(Fix("Use it", ("does go test", sign)), lesson) for sign in ("option -short", "env DB_URL")]
    [True, False]
    """
    if "…" in fix.text or "[forgotten]" in fix.text or not _GIVING_UP.isdisjoint(fix.signs):
        return True
    if any(map(str.isdigit, fix.text)) and (re.search(r"`[^`]*\d{7}", fix.text) or mask_random(fix.text) != fix.text):
        return True  # It repeats one session's id.
    if fix.first:
        return False
    intent = next((sign[5:] for sign in fix.signs if sign.startswith("does ")), lesson.intent)
    if not (lesson.purpose or re.search(r"test|lint|check|spec|verify", lesson.intent)):
        return False
    if re.search(r"\b[A-Z_]*(?:FLAGS|OPTS|OPTIONS|ARGS)=[^`]*?(?:allow|skip|ignore|short|-A\b|-k\b|-w\b)", fix.text):
        return True
    return _asks_less(fix.signs, lesson) or (intent != lesson.intent and not _stands_in(intent, lesson))


def could_not_start(lesson: Definition) -> bool:
    """Whether a lesson's calls never got as far as checking, since the tool, the task or the option is not there."""
    return lesson.signature.startswith(_NOT_THERE)


def _asks_less(signs: Sequence[str], lesson: Definition) -> bool:
    not_there = could_not_start(lesson)
    must_pick = not_there or re.search(r"workspace|which|more than one|specify", lesson.signature)
    for sign in signs:
        kind, _, name = sign.rpartition(" ")
        if kind in ("option", "env") and any(word in name.lower() for word in _LENIENT.split()):
            return True
        if kind == "option" and (name in _PICKS_TESTS or (name in _PICKS_PART and not must_pick)):
            return True
        if kind == "no option" and not not_there and any(word in name.lower() for word in _STRICT):
            return True
    return False


def _stands_in(intent: str, lesson: Definition) -> bool:
    """Whether another check does the job of the one that failed."""
    ours, theirs = ecosystem_of(lesson.intent), ecosystem_of(intent)
    if ours and theirs and ours != theirs:
        return False
    if any(word in intent and word not in lesson.intent for word in _LESSER_SUITES) and "unittest" not in intent:
        return "phpunit" in intent
    if could_not_start(lesson) or not (task := task_of(lesson.intent)):
        return True
    return task == task_of(intent)  # The project's own task ran and failed. Only another runner of it is the same.
