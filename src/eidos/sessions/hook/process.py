"""The hook as a process: one payload in, at most one reply out, and status 0 whatever happens."""

import gc
import os
import signal
import sys

from eidos.core.errors import PATIENCE, BadInput, Overdue, TooLarge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from eidos.store.log import Store


def disabled() -> bool:
    return os.environ.get("EIDOS_DISABLE", "").strip().lower() not in ("", "0", "false", "no", "off")


def run_and_exit(arguments: list[str]) -> None:
    """Answer the payload and exit at once. All that matters is committed, and Python's teardown would take time."""
    left_open: list[Store] = []
    try:
        if hasattr(signal, "alarm"):
            signal.signal(signal.SIGALRM, _give_up)
            signal.alarm(PATIENCE)
        if not disabled():
            gc.disable()  # The process is too short to gain from a collection.
            # An agent's shell may forbid bytecode for its project's sake. Compiling Eidos anew would slow every hook.
            sys.dont_write_bytecode = False
            sys.stdout.write(respond(arguments, left_open))
            sys.stdout.flush()
    finally:
        os._exit(0)


def respond(arguments: list[str], left_open: "list[Store] | None" = None) -> str:
    """The reply to the payload on standard input. A fault goes to the journal, and the harness gets silence."""
    if disabled():
        return ""
    harness, *options = arguments or [""]
    try:
        from eidos.sessions.hook.answer import answer

        return answer(harness, options, sys.stdin.buffer, left_open)
    except (Exception, Overdue) as error:
        from eidos.config.home import find_home
        from eidos.sessions.faults import record_fault, record_gap

        record_fault(find_home(), harness, error)
        if not isinstance(error, BadInput) or isinstance(error, TooLarge):  # What is no payload was no step.
            record_gap(find_home())
        return ""


def _give_up(*_: object) -> None:
    signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
    signal.alarm(1)
    raise Overdue(f"the hook gave up after {PATIENCE} seconds")
