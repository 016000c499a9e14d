"""From a file to the threads in it, whatever its format."""

import os
import sqlite3
import traceback
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from eidos.core.errors import EidosError
from eidos.core.events import key_of
from eidos.core.steps import Step
from eidos.core.text import counted
from eidos.harnesses.transcripts.formats import format_of
from eidos.harnesses.transcripts.rows import Rows
from eidos.harnesses.transcripts.streams import without_compression_suffix
from eidos.harnesses.transcripts.threads import Origin, Thread

OUR_FAULT = "a bug in Eidos"
ROWS_TO_RECOGNISE = 200
SUFFIXES = (".json", ".jsonl", ".ndjson")


class Problem(NamedTuple):
    """Rows of one file that were skipped for one cause. `line` is the first, or 0 for the whole file."""

    file: str
    cause: str
    count: int  # type: ignore[assignment]
    line: int

    def __str__(self) -> str:
        more = f" and {counted(self.count - 1, 'more row')}" if self.count > 1 else ""
        return f"{self.file}{f', line {self.line}' if self.line else ''}{more}: {self.cause}"


class Transcript:
    """Iterates over a file's threads. Afterwards, `recognised` and `problems` say how that went."""

    def __init__(self, path: str, over_before: float) -> None:
        self._rows = Rows(path)
        self._origin = Origin(path, over_before, self._rows.skip)
        self.recognised = False

    def __iter__(self) -> Iterator[Thread]:
        rows, passed = iter(self._rows), []
        for row in islice(rows, ROWS_TO_RECOGNISE):
            passed.append(row)
            if format := format_of(row):
                self.recognised = True
                try:
                    yield from self._named(format.read(chain(passed, rows), self._origin))
                except Exception as error:
                    self._rows.skip(our_fault(error))
                return

    @property
    def problems(self) -> list[Problem]:
        return [Problem(self._rows.path, cause, *tally) for cause, tally in self._rows.problems.items()]

    def _named(self, threads: Iterator[Thread]) -> Iterator[Thread]:
        number, made_up = 0, ""
        for thread in threads:
            number += not thread.session.thread
            if not thread.items:
                continue
            if not thread.session.id:
                if not thread.session.thread:
                    made_up = _made_up_id(self._rows.path, number, thread)
                thread = thread._replace(session=thread.session._replace(id=made_up))
            yield thread


def our_fault(error: Exception) -> str:
    """Describe a bug that one odd step set off, so that replay can name it and go on with the rest.

    An error of the store or the config would recur at every step, and is raised again.
    """
    if isinstance(error, EidosError | sqlite3.OperationalError | MemoryError) or type(error) is sqlite3.DatabaseError:
        raise error
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{OUR_FAULT}: {type(error).__name__} at {os.path.basename(place.filename)}:{place.lineno}"


def given_name(id: str) -> str:
    """The name by which an outcomes file may list a session whose id was made up: that id without its hash."""
    return id.rpartition("@")[0] or id


def _made_up_id(path: str, number: int, thread: Thread) -> str:
    """An id for a session that has none. It stays the same when the file moves or grows."""
    name = without_compression_suffix(os.path.basename(path))
    name = os.path.splitext(name)[0] + (f":{number}" if number > 1 else "")
    opening = [(item.call, item.tool, item.input) if isinstance(item, Step) else item.text for item in thread.items[:2]]
    return f"{name}@{key_of(*opening)[:8]}"
