"""Flagged claims, joined where they are about one sentence of one answer."""

from collections.abc import Iterable
from typing import NamedTuple

from eidos.sources.claims.findings import WORST_FIRST
from eidos.views.claims import FlaggedClaim


class FlaggedSentence(NamedTuple):
    """A sentence's flags, worst first. "Tests pass and lint is clean" can have one for each half."""

    flags: list[FlaggedClaim]

    @property
    def worst(self) -> FlaggedClaim:
        return self.flags[0]


def by_sentence(flags: Iterable[FlaggedClaim]) -> list[FlaggedSentence]:
    """Worst first. Flags whose words are on another machine stay apart."""
    joined: dict[object, list[FlaggedClaim]] = {}
    for flag in sorted(flags, key=lambda one: (one.severity != "serious", WORST_FIRST.index(one.status))):
        joined.setdefault((flag.session, flag.thread, flag.at, flag.claim or flag.id), []).append(flag)
    return list(map(FlaggedSentence, joined.values()))
