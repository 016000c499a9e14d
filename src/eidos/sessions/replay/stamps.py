"""Telling which files have changed since they were last replayed."""

import math
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from eidos.config.files import MEGABYTE
from eidos.core.events import key_of
from eidos.harnesses.transcripts.streams import COMPRESSED_SUFFIXES
from eidos.sessions.replay.contents import FileToRead
from eidos.sessions.replay.finding import Candidate
from eidos.sessions.replay.outcomes import reward_beside
from eidos.store.log import Store

READER_VERSION = 2  # Raise it when a reader learns something, so that unchanged files are read again.
AT_REST_AFTER = 600.0
LARGEST_FOR_A_WORKER = 32 * MEGABYTE  # A worker holds all of a file's threads at once.
_USUAL_COMPRESSION = 6


class StampedFile(NamedTuple):
    """A file as it is now. `held` is what it held at the last replay, if it has not changed since.

    `size` is a guess at its JSON. `name` is where its stamp is stored, and is empty for a pipe. `reward` is the outcome
    that lies beside it.
    """

    job: FileToRead
    size: int
    modified: float
    name: str
    stamp: str
    held: Mapping[str, Any] | None
    reward: bool | None

    @property
    def suits_a_worker(self) -> bool:
        """Whether a worker process may read this file.

        To a worker, /dev/stdin is another file. A database may hold far more than its size shows.
        """
        path = self.job.file.path
        shared = self.name and not path.startswith(("/dev/", "/proc/")) and not path.endswith(".db")
        return bool(shared) and self.size <= LARGEST_FOR_A_WORKER


def stamped(store: Store, file: Candidate, *selection: object) -> StampedFile:
    """Look a file up, inside `reading()`. It has also changed if the `selection` of its sessions has."""
    status, now, regular = os.stat(file.path), store.clock(), os.path.isfile(file.path)
    if file.path.endswith(".db") and os.path.isfile(log := f"{file.path}-wal") and os.path.getsize(log):
        status = os.stat(log)  # A database that is in use grows there.
    at_rest = abs(now - status.st_mtime) > AT_REST_AFTER or not regular
    name = f"replay.file.{key_of(os.path.realpath(file.path))}" if regular else ""
    state, reward = (status.st_size, status.st_mtime_ns, status.st_ino, at_rest, file.named), reward_beside(file.path)
    stamp = key_of(READER_VERSION, *state, reward, *selection)
    held = store.local(name)
    size = status.st_size * (_USUAL_COMPRESSION if file.path.lower().endswith(COMPRESSED_SUFFIXES) else 1)
    job = FileToRead(file, math.inf if at_rest else now - AT_REST_AFTER, now)
    unchanged = held and held["stamp"] == stamp
    return StampedFile(job, size, status.st_mtime, name, stamp, held if unchanged else None, reward)
