"""The journal of what went wrong in hooks. They must stay silent, so `eidos doctor` speaks for them."""

import contextlib
import json
import os
import time
from typing import NamedTuple

from eidos.config.home import Home, make_private
from eidos.core.errors import EidosError, StoreBusy
from eidos.core.text import excerpt

JOURNAL = "faults.jsonl"
SPOOL, GAP_SUFFIX = "spool", ".gap"
LARGEST = 64 * 1024  # A full journal replaces the one before it.
_LONGEST_CAUSE = 400


class HookFault(NamedTuple):
    """An error that a hook met. `cause` is redacted and bounded."""

    at: float
    harness: str
    cause: str
    hint: str


def record_fault(home: Home, harness: str, error: BaseException) -> None:
    """Append a hook's error to the journal.

    Where even this cannot be written, `eidos doctor` finds the cause for itself.
    """
    hint = error.hint if isinstance(error, EidosError) else ""
    if isinstance(error, StoreBusy):  # By the time that this is read, there is nothing to try again.
        hint = "If this is frequent, look for a program that keeps the store open for writing."
    fault = HookFault(time.time(), excerpt(harness, 40), excerpt(_cause(error), _LONGEST_CAUSE), hint)
    path = home.path(JOURNAL)
    with contextlib.suppress(OSError, EidosError):
        make_private(home.folder)
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "ab") as journal:
            journal.write(json.dumps(fault).encode() + b"\n")
        if os.path.getsize(path) > LARGEST:
            os.replace(path, f"{path}.1")


def record_gap(home: Home, thread: str = "") -> None:
    """Leave word for the next writer that a thread has lost a step just now. With no thread, any may have."""
    path = home.path(SPOOL, f"lost.{thread}{GAP_SUFFIX}")
    with contextlib.suppress(OSError, EidosError):
        make_private(os.path.dirname(path))
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
        os.utime(path, (time.time(), time.time()))


def recent_faults(home: Home, since: float) -> list[HookFault]:
    """Each cause once, the latest first."""
    faults: dict[tuple[str, str], HookFault] = {}
    for path in (home.path(f"{JOURNAL}.1"), home.path(JOURNAL)):
        with contextlib.suppress(OSError), open(path, "rb") as journal:
            for line in journal:
                with contextlib.suppress(ValueError, TypeError):  # A killed hook may leave half a line.
                    if (fault := HookFault(*json.loads(line))).at >= since:
                        faults[fault.harness, fault.cause] = fault
    return sorted(faults.values(), reverse=True)


def _cause(error: BaseException) -> str:
    """An error that nobody foresaw comes with the last line of ours that it passed through."""
    if isinstance(error, EidosError):
        return str(error)
    place, trace = "", error.__traceback__
    while trace:
        module = trace.tb_frame.f_globals.get("__name__", "")
        if module.startswith("eidos.") and module != "eidos.sessions.hook.process":
            place = f" in {module}, line {trace.tb_lineno}"
        trace = trace.tb_next
    return f"{type(error).__name__}{place}: {error}"
