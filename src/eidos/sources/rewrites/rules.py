"""What a rule is. An exception is a rule with no replacement."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from eidos.core.errors import BadInput
from eidos.core.events import Event, key_of
from eidos.core.predictions import Subject
from eidos.core.text import REDACTED, redact
from eidos.evidence.shell.commands import is_assignment
from eidos.sources.rewrites.grammar import parse
from eidos.store.projections.entries import Entry, entry_event

KIND = "rule"
SOURCE = "hook"
LONGEST = 300
FROM_FILES = ("config", "project")

RuleState = Literal["on", "waiting", "proposed", "review", "muted", "removed"]


class Rule(NamedTuple):
    """A rule, or with an empty `replacement` an exception.

    origin  "user", "preset", "config" (the user's file), "project" (its file), "lesson", "learned", "import",
            or "team" for one that was written on another machine.
    since   The time of the last score that it had when the user turned it on. Review looks only at later ones.
    trusted False for one in a project's config that the user has not run `eidos trust` on.
    """

    pattern: str
    replacement: str
    scope: str
    origin: str = "user"
    reason: str = ""
    state: RuleState = "on"
    since: float = 0.0
    trusted: bool = True

    @property
    def fingerprint(self) -> str:
        """A hash of all that the rule does.

        Approval is tied to this, so any change to what a rule does makes it another rule.
        """
        return key_of(KIND, self.scope, self.pattern, self.replacement)

    @property
    def id(self) -> str:
        return self.fingerprint[:8]

    @property
    def subject(self) -> Subject:
        return Subject(SOURCE, f"rewrite:{self.id}", self.scope)

    @property
    def program(self) -> str:
        return self.pattern.partition(" ")[0]

    @property
    def title(self) -> str:
        return f"{self.pattern} -> {self.replacement}" if self.replacement else f"except {self.pattern}"


def noted_rule(noted: Sequence[str]) -> Rule:
    """The rule that a session's notes name by its pattern, replacement and scope."""
    return Rule(noted[0], noted[1], noted[2])


def checked_rule(pattern: str, replacement: str | None, scope: str, origin: str = "user", reason: str = "") -> Rule:
    """A rule from text that someone wrote; with None for `replacement`, an exception."""
    pattern = _checked_words("pattern", pattern)
    if is_assignment(pattern.partition(" ")[0]):
        raise BadInput(f"the pattern {pattern!r} must start with a program's name")
    replacement = "" if replacement is None else _checked_words("replacement", replacement)
    if pattern == replacement:
        raise BadInput(f"{pattern!r} would be replaced by itself")
    return Rule(pattern, replacement, scope, origin, reason)


def rule_event(cause: str, rule: Rule, at: float, withdrawn: bool = False) -> Event:
    """Put a rule in the shared log, or withdraw it. This only offers it: each machine's user decides for it."""
    text = {"pattern": rule.pattern, "replacement": rule.replacement, "reason": rule.reason}
    entry = Entry(KIND, rule.scope, rule.fingerprint, {"origin": rule.origin, "withdrawn": withdrawn}, text)
    return entry_event(key_of(cause, rule.fingerprint, KIND), entry, at)


def _checked_words(part: str, text: str) -> str:
    """The words of one simple command, with single spaces between them."""
    text = text.strip().replace("\t", " ")
    if not text:
        raise BadInput(f"the {part} is empty")
    if len(text) > LONGEST:
        raise BadInput(f"the {part} is longer than the limit of {LONGEST} characters")
    if not text.isprintable():
        raise BadInput(f"the {part} {text!r} holds a line break or a character that cannot be shown")
    if REDACTED in text or redact(text) != text:
        raise BadInput(f"the {part} holds a secret, which Eidos does not store", "Name a variable instead: $TOKEN")
    script = parse(text)
    words = [word.text for word in script.commands[0].words] if script and len(script.commands) == 1 else []
    if " ".join(words).split() != text.split() or "`" in text or all(map(is_assignment, words)):
        hint = "Leave out operators, redirections, substitutions and comments."
        raise BadInput(f"the {part} {text!r} must be the first words of one simple command", hint)
    return " ".join(words)
