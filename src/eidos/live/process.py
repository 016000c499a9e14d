"""The hook as a process: one payload in, at most one reply out, and status 0 whatever happens."""

import _signal  # type: ignore[import-not-found]
import gc
import os
import sys

PATIENCE = 5  # seconds; the harness is told to wait for twice as long


class Overdue(BaseException):
    """Not an `Exception`, so that nothing on the way takes it for its own fault and carries on."""


def disabled() -> bool:
    return os.environ.get("EIDOS_DISABLE", "").strip().lower() not in ("", "0", "false", "no", "off")


def run_and_exit(arguments: list[str]) -> None:
    """Never returns. All that matters is committed by then, and the interpreter's teardown would only take time."""
    gc.disable()
    try:
        if hasattr(_signal, "alarm"):
            _signal.signal(_signal.SIGALRM, _give_up)
            _signal.alarm(PATIENCE)
        sys.stdout.write(respond(arguments))
        sys.stdout.flush()
    finally:
        os._exit(0)


def respond(arguments: list[str]) -> str:
    """The reply to the payload on standard input. A fault goes to the journal, and the harness gets silence."""
    if disabled():
        return ""
    harness, *options = arguments or [""]
    try:
        from eidos.live.hook import answer

        return answer(harness, options, sys.stdin.buffer)
    except (Exception, Overdue) as error:
        from eidos.inputs.home import find_home
        from eidos.live.faults import record_fault

        record_fault(find_home(), harness, error)
        return ""


def _give_up(*_: object) -> None:
    _signal.signal(_signal.SIGALRM, lambda *_: os._exit(0))
    _signal.alarm(1)
    raise Overdue(f"the hook gave up after {PATIENCE} seconds")
