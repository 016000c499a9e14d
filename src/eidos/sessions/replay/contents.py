"""Reading one file into packed threads. It needs no store, so a worker process can do it."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from eidos.core.events import key_of
from eidos.core.steps import Item, Session, Step, Stop
from eidos.core.text import ends
from eidos.harnesses.transcripts import atif, messages
from eidos.harnesses.transcripts.streams import without_compression_suffix
from eidos.harnesses.transcripts.threads import UNDATED, Thread
from eidos.sessions.replay.clues import Clues, clues_in
from eidos.sessions.replay.files import SUFFIXES, Problem, Transcript
from eidos.sessions.replay.finding import Candidate
from eidos.sessions.replay.pickling import pickled

LONGEST_OUTPUT = 100_000
TICK = 0.001
MARK_LENGTH = 12
_CLOCK_TOLERANCE = 3_600.0
_IN_CONTAINERS = (atif.HARNESS, messages.HARNESS)  # Their folders were never a user's worktrees.


class PackedThread(NamedTuple):
    """A thread's pickled items, and what must be known of them to put the thread in its place.

    `start` is `UNDATED` where the file has no times. `commands` and `failures` hold a mark for each shell call,
    one after another. It is the same in every copy of the call. `repository` and `clues` help to find the project of a
    folder that is gone.
    """

    session: Session
    items: bytes
    length: int
    start: float
    end: float
    commands: str
    failures: str
    repository: str = ""
    clues: Clues | None = None


class FileReport(NamedTuple):
    """Whether a file was a transcript, and what of it had to be skipped."""

    recognised: bool
    problems: list[Problem]


class FileToRead(NamedTuple):
    """A turn in the file whose last sign of life is before `over_before` is no longer under way."""

    file: Candidate
    over_before: float
    now: float


def stream_file(job: FileToRead) -> Iterator[PackedThread | FileReport]:
    """Each thread of a file as it is read, and last the report on the file."""
    transcript = Transcript(job.file.path, job.over_before)
    yield from (pack_thread(_not_in_the_future(thread, job.now)) for thread in transcript)
    yield FileReport(transcript.recognised, _problems(transcript, job.file))


def read_files(jobs: list[FileToRead]) -> list[list[PackedThread | FileReport]]:
    return [list(stream_file(job)) for job in jobs]


def pack_thread(thread: Thread) -> PackedThread:
    session, start = thread.session, next((item.at for item in thread.items if item.at), UNDATED)
    items = in_order([_bounded(item) for item in thread.items], start)
    calls = [item for item in items if isinstance(item, Step) and item.kind == "shell"]
    marks = [key_of(call.trace or (session.id, session.thread, call.call, call.at))[:MARK_LENGTH] for call in calls]
    failures = "".join(mark for mark, call in zip(marks, calls, strict=True) if call.exit_code)
    commands = "".join(mark for mark, call in zip(marks, calls, strict=True) if not call.late)
    packed = pickled(items)
    times = start and items[0].at, items[-1].at
    clues = clues_in(items, session.cwd) if session.cwd and session.harness not in _IN_CONTAINERS else None
    return PackedThread(session, packed, len(items), *times, commands, failures, thread.repository, clues)


def in_order(items: list[Item], start: float) -> list[Item]:
    """The items with times that rise from `start` on, even where the recorded ones tie, go back or are missing."""
    ordered, earliest = [], start
    for item in items:
        ordered.append(item if item.at >= earliest else item._replace(at=earliest))
        earliest = round(ordered[-1].at + TICK, 6)
    return ordered


def _not_in_the_future(thread: Thread, now: float) -> Thread:
    """Mend the times that a wrong clock wrote, which would stay the latest word on a lesson for years.

    Such an item follows the one before it. A thread that lies in the future as a whole is moved to end now.
    """
    limit, times = now + _CLOCK_TOLERANCE, [item.at for item in thread.items if item.at]
    if max(times, default=UNDATED) <= limit:
        return thread
    shift = max(times) - now if min(times) > limit else None
    items = [
        item._replace(at=max(item.at - shift, UNDATED) if shift else UNDATED) if item.at > limit else item
        for item in thread.items
    ]
    return thread._replace(
        items=[item._replace(gap=min(item.gap, item.at)) if isinstance(item, Stop) else item for item in items]
    )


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
