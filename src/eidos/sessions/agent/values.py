"""A Python tool's arguments, return value and exception, as a step."""

import json
import traceback
from collections.abc import Mapping
from typing import Any

from eidos.core.steps import Status, Step
from eidos.harnesses.calls import with_result
from eidos.harnesses.fields import DEEPEST, whole_number

_MOST_ITEMS = 1_000
_MOST_VALUES = 20_000


def plain(value: object) -> Any:
    """JSON data, bounded. A generator or a cursor is named and never consumed."""
    return _plain(value, DEEPEST, [_MOST_VALUES])


def finished(step: Step, output: object, error: BaseException | str | None, exit_code: int | None) -> Step:
    """What `subprocess` returns or raises brings its own exit code and output."""
    process = error if hasattr(error, "cmd") else output
    if hasattr(process, "stdout") and hasattr(process, "stderr"):
        output = "\n".join(plain(part) for part in (process.stdout, process.stderr) if isinstance(part, str | bytes))
        exit_code = whole_number(getattr(process, "returncode", None)) if exit_code is None else exit_code
    result = plain(output)
    if error is None:
        return with_result(step, result, exit_code=exit_code)
    parts = [result if isinstance(result, str) else json.dumps(result)] if result else []
    if not (parts and process is error):
        parts.append(_cause(error))
    return with_result(step, "\n".join(parts), exit_code=exit_code, error=True, status=_status(error))


def _cause(error: BaseException | str) -> str:
    """Word an error as the last line of its traceback, which is how the same failure looks from a shell."""
    return "".join(traceback.format_exception_only(error)).strip() if isinstance(error, BaseException) else str(error)


def _status(error: BaseException | str) -> Status:
    """A call that was cancelled did not fail."""
    if isinstance(error, BaseException) and not isinstance(error, Exception | SystemExit):
        return "interrupted"
    return "timeout" if any("Timeout" in kind.__name__ for kind in type(error).__mro__) else "error"


def _plain(value: object, depth: int, allowance: list[int]) -> Any:
    allowance[0] -= 1
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, bytes | bytearray):
        return value.decode("utf-8", "replace")
    if not depth or allowance[0] < 0:
        return "…"
    if isinstance(value, Mapping):
        names = zip(range(_MOST_ITEMS), value, strict=False)
        return {str(name): _plain(value[name], depth - 1, allowance) for _, name in names}
    if isinstance(value, list | tuple):
        return [_plain(item, depth - 1, allowance) for item in value[:_MOST_ITEMS]]
    return str(value)
