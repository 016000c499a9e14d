"""What a call does, as operations with traits: each simple command of a shell call, or the whole of any other call.

A trait is a short phrase that is true of an operation before it runs, such as "runs xxd", "option --force" or
"imports yaml". Triggers and fixes are sets of traits, and "no " in front of one denies it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from eidos.core.lazy import lazy
from eidos.core.steps import Step
from eidos.core.text import REDACTED, excerpt, redact_all
from eidos.sources.lessons.cues import mode_of
from eidos.sources.lessons.earlier_steps import EarlierSteps

_MOST_FIELDS = 24
_MOST_WORDS = 60


class Operation:
    """One simple command or tool call, as lessons compare them.

    `name` is its program or tool, `intent` what it is for however it was spelt, `targets` what it works on.
    """

    name: str
    intent: str
    text: str

    @property
    def targets(self) -> frozenset[str]:
        raise NotImplementedError

    @property
    def purpose(self) -> str:
        return ""

    @lazy
    def traits(self) -> frozenset[str]:
        return frozenset(trait for trait in self._traits() if len(trait) <= 80 and trait.isprintable())

    def has(self, trait: str) -> bool:
        return trait in self.traits

    def has_all(self, traits: Iterable[str]) -> bool:
        for trait in traits:  # noqa: SIM110  Every call asks, and a generator takes twice as long.
            if self.has(trait[3:]) if trait.startswith("no ") else not self.has(trait):
                return False
        return True

    def _traits(self) -> Iterator[str]:
        raise NotImplementedError


class ToolOperation(Operation):
    """A call of any tool but the shell: an edit, a query, a request."""

    def __init__(self, step: Step, past: EarlierSteps) -> None:
        self.step, self._past, self.name = step, past, step.tool
        self.mode = mode_of(step)
        self.intent = self.text = f"{step.tool} {self.mode}".strip()

    @property
    def targets(self) -> frozenset[str]:
        return frozenset(self.step.paths)

    @lazy
    def fields(self) -> Mapping[str, Any]:
        """The arguments that were given, with those of an inner object as "headers.accept"."""
        flat: dict[str, Any] = {}
        for name, value in list(self.step.input.items())[:_MOST_FIELDS]:
            inner = list(value.items())[:_MOST_FIELDS] if isinstance(value, Mapping) else []
            flat |= {f"{name}.{key}": item for key, item in inner} or {str(name): value}
        return {name: value for name, value in flat.items() if value is not None}

    def words(self, field: str) -> list[str]:
        """What an edit writes is content, and says nothing of how the tool is used."""
        value = self.fields.get(field)
        if not isinstance(value, str) or self.step.kind != "other":
            return []
        # Once it is split into words, a secret is no longer recognised.
        (safe,) = redact_all({field.rpartition(".")[2]: excerpt(value, 1_000)}).values()
        return re.findall(r"\w+", safe.replace(REDACTED, ""))

    def has(self, trait: str) -> bool:
        """Whether it has a trait. The commonest are answered without working out the rest."""
        verb, _, what = trait.partition(" ")
        if verb == "does":
            return what == self.intent
        if verb == "fields":
            return what == " ".join(sorted(self.fields))
        if verb == "path":
            return bool(self.step.paths) and self._past.touched(self.step.paths[0]) == (what == "seen")
        return self.step.kind == "read" if trait == "is a read" else trait in self.traits

    def _traits(self) -> Iterator[str]:
        yield f"does {self.intent}"
        if self.step.kind == "read":
            yield "is a read"
        yield f"fields {' '.join(sorted(self.fields))}"
        for name, value in self.fields.items():
            yield f"has {name}"
            if isinstance(value, bool):
                yield f"sets {name}={value}"
        words = dict.fromkeys(word for name in self.fields for word in self.words(name) if not word.isdecimal())
        yield from (f"word {word}" for word in list(words)[:_MOST_WORDS])
        if self.step.paths:
            yield "path seen" if self._past.touched(self.step.paths[0]) else "path new"
