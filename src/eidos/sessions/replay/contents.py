"""Reading one file into packed threads. It needs no store, so a worker process can do it."""

import os
import pickle
from collections.abc import Iterator
from typing import NamedTuple

from eidos.core.events import key_of
from eidos.core.steps import Item, Session, Step
from eidos.core.text import ends
from eidos.harnesses.transcripts.streams import without_compression_suffix
from eidos.harnesses.transcripts.threads import UNDATED, Thread
from eidos.sessions.replay.files import SUFFIXES, Problem, Transcript
from eidos.sessions.replay.finding import Candidate

LONGEST_OUTPUT = 100_000
TICK = 0.001
MARK_LENGTH = 12


class PackedThread(NamedTuple):
    """A thread's pickled items, and what must be known of them to put the thread in its place.

    `start` is `UNDATED` where the file has no times. `commands` and `failures` hold a mark for each shell call,
    which is the same in every copy of it.
    """

    session: Session
    items: bytes
    length: int
    start: float
    end: float
    commands: list[str]
    failures: list[str]


class FileReport(NamedTuple):
    """Whether a file was a transcript, and what of it had to be skipped."""

    recognised: bool
    problems: list[Problem]


class FileToRead(NamedTuple):
    """A turn in the file whose last sign of life is before `over_before` is no longer under way."""

    file: Candidate
    over_before: float


def stream_file(job: FileToRead) -> Iterator[PackedThread | FileReport]:
    """Each thread of a file as it is read, and last the report on the file."""
    transcript = Transcript(job.file.path, job.over_before)
    yield from map(pack_thread, transcript)
    yield FileReport(transcript.recognised, _problems(transcript, job.file))


def read_file(job: FileToRead) -> list[PackedThread | FileReport]:
    return list(stream_file(job))


def pack_thread(thread: Thread) -> PackedThread:
    session, start = thread.session, next((item.at for item in thread.items if item.at), UNDATED)
    items = in_order([_bounded(item) for item in thread.items], start)
    calls = [item for item in items if isinstance(item, Step) and item.kind == "shell"]
    marks = [key_of(call.trace or (session.id, session.thread, call.call, call.at))[:MARK_LENGTH] for call in calls]
    failures = [mark for mark, call in zip(marks, calls, strict=True) if call.exit_code]
    marks = [mark for mark, call in zip(marks, calls, strict=True) if not call.late]
    packed = pickle.dumps(items, pickle.HIGHEST_PROTOCOL)
    return PackedThread(session, packed, len(items), start and items[0].at, items[-1].at, marks, failures)


def in_order(items: list[Item], start: float) -> list[Item]:
    """The items with times that rise from `start` on, even where the recorded ones tie, go back or are missing."""
    ordered, earliest = [], start
    for item in items:
        ordered.append(item if item.at >= earliest else item._replace(at=earliest))
        earliest = round(ordered[-1].at + TICK, 6)
    return ordered


def _bounded(item: Item) -> Item:
    if isinstance(item, Step) and len(item.output) > LONGEST_OUTPUT:
        return item._replace(output=ends(item.output, LONGEST_OUTPUT))
    return item


def _problems(transcript: Transcript, file: Candidate) -> list[Problem]:
    """A file that is no transcript is named only if the user gave it, or if it should be JSON and is damaged."""
    if transcript.recognised:
        return transcript.problems
    promises_json = without_compression_suffix(file.path).lower().endswith(SUFFIXES) or os.path.isdir(file.path)
    if transcript.problems and promises_json:
        return [Problem(file.path, transcript.problems[0].cause, 1, 0)]
    if not file.named:
        return []
    empty = os.path.isfile(file.path) and not os.path.getsize(file.path)
    return [Problem(file.path, "it is empty" if empty else "it is in no transcript format that Eidos knows", 1, 0)]
