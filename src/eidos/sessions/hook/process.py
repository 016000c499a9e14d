"""The hook as a process: one payload in, at most one reply out, and status 0 whatever happens."""

import _signal  # type: ignore[import-not-found]
import gc
import os
import sys

from eidos.core.limits import PATIENCE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from eidos.sessions.hook.compiled import KeptConstructors, KeptPatterns
    from eidos.store.log import Store


class Overdue(BaseException):
    """Not an `Exception`, so that nothing on the way takes it for its own fault and carries on."""


def disabled() -> bool:
    return os.environ.get("EIDOS_DISABLE", "").strip().lower() not in ("", "0", "false", "no", "off")


def run_and_exit(arguments: list[str]) -> None:
    """Never returns. All that matters is committed by then, and the interpreter's teardown would only take time."""
    left_open: list[Store] = []
    try:
        if hasattr(_signal, "alarm"):
            _signal.signal(_signal.SIGALRM, _give_up)
            _signal.alarm(PATIENCE)
        if not disabled():
            kept = _start_quickly()
            sys.stdout.write(respond(arguments, left_open))
            sys.stdout.flush()
            for one in kept:
                one.save()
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
        from eidos.sessions.faults import record_fault

        record_fault(find_home(), harness, error)
        return ""


def _start_quickly() -> "tuple[KeptConstructors, KeptPatterns]":
    """Loading is most of a hook's time. These liberties are safe only in a process that is ours alone."""
    gc.disable()
    # An agent's shell may forbid bytecode for its project's sake. Compiling Eidos anew would slow every hook.
    sys.dont_write_bytecode = False
    # The package adds only adapters for dates to its C module, and loads `datetime` for them.
    sys.modules.setdefault("sqlite3", __import__("_sqlite3"))
    from eidos.sessions.hook.imports import OwnModules

    sys.meta_path.insert(0, OwnModules("eidos"))
    __import__("json")  # Its few patterns are not worth reading the kept ones for.
    from eidos.config.home import find_home
    from eidos.sessions.hook.compiled import KeptConstructors, KeptPatterns

    return KeptConstructors(find_home()), KeptPatterns(find_home())


def _give_up(*_: object) -> None:
    _signal.signal(_signal.SIGALRM, lambda *_: os._exit(0))
    _signal.alarm(1)
    raise Overdue(f"the hook gave up after {PATIENCE} seconds")
