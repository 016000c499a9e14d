"""The transcript formats. A harness names its own, and the others are listed in `FORMATS`."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Protocol, cast

from eidos.harnesses.fields import Row
from eidos.harnesses.registry import every_harness
from eidos.harnesses.transcripts import atif, messages
from eidos.harnesses.transcripts.threads import Origin, Thread


class Format(Protocol):
    """A module that reads one kind of transcript."""

    def recognises(self, row: Row) -> bool:
        """Whether this row can only come from such a file."""

    def read(self, rows: Iterable[Row], origin: Origin) -> Iterator[Thread]:
        """The file's threads. No row may raise, and what is read from a file's start stays so as the file grows."""


# The first to recognise a row reads the file, so the most general comes last.
FORMATS: tuple[Format, ...] = (
    atif,
    *(cast(Format, import_module(harness.reader)) for harness in every_harness() if harness.reader),
    messages,
)


def format_of(row: Row) -> Format | None:
    return next((format for format in FORMATS if format.recognises(row)), None)
