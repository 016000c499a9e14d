"""The files that a Python, JavaScript or Ruby script writes, as far as its text shows."""

import re
from functools import lru_cache

from eidos.evidence.edits import Write

_CUES = ("write", "dump(", "to_csv(")
_CALLED = ("open(", "writeFile", "File.write(")
_TARGET = r"""("[^"\n]{1,300}"|'[^'\n]{1,300}'|[^,()\n]{1,80}|[\w.]{1,40}\([^()\n]{0,200}\))"""
_CALLS = rf"""(?:open\({_TARGET},\s{{0,9}}(?:mode=)?["'](?:[wax]|r\+)|(?:writeFile(?:Sync)?|File\.write)\({_TARGET},)"""
_LONGEST_RECEIVER = 320
_MOST_FILES = 20


@lru_cache(maxsize=128)
def script_writes(code: str) -> tuple[Write, ...]:
    """The files that a script's text writes.

    A file's path is known where it is a literal, or a variable that was set to one.

    >>> script_writes("name = 'app.py'\\nwith open(name, 'w') as file: file.write(text)")[0].path
    'app.py'
    """
    if not any(map(code.__contains__, _CUES)):
        return ()
    calls = re.finditer(_CALLS, code) if any(map(code.__contains__, _CALLED)) else ()
    targets = [(match.start(), match[1] or match[2]) for match in calls]
    targets += [(match.start(), _receiver(code, match.start())) for match in re.finditer(r"\.write_[tb][ey]", code)]
    paths = dict.fromkeys(_path(target.strip(), code, place) for place, target in targets[:_MOST_FILES])
    return tuple(Write(path, "edit") for path in paths)


def _receiver(code: str, end: int) -> str:
    """What `write_text` is called on: the argument of `Path(...)`, or a name."""
    before = code[max(end - _LONGEST_RECEIVER, 0) : end]
    if before.endswith(")"):
        return before[before.rfind("(") + 1 : -1]
    return before.replace(";", " ").rsplit(maxsplit=1)[-1] if before.strip() else ""


def _path(target: str, code: str, place: int) -> str:
    if target.isidentifier():
        start = max(code.rfind(f"{target} = ", 0, place), code.rfind(f"{target}=", 0, place))
        value = code[start : start + _LONGEST_RECEIVER].partition("=")[2] if start >= 0 else ""
        target = value.partition("\n")[0].partition(";")[0].strip()
        if target.startswith(("Path(", "pathlib.Path(")):
            target = target.partition("(")[2].removesuffix(")")
    target = target.removeprefix("f").removeprefix("r")
    quote = target[:1]
    return target[1:-1] if quote in ("'", '"') and target.find(quote, 1) == len(target) - 1 else ""
