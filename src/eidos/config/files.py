"""Reading the files that people save: any usual encoding and line ending, within stated limits."""

import json
import sys
from typing import Any

from eidos.core.errors import BadInput

MEGABYTE = 1 << 20
MOST_YAML_VALUES = 100_000


def read_bytes(path: str, limit: int) -> bytes:
    """A file's content, or standard input's for "-". More than `limit` bytes is refused without being read."""
    try:
        if path == "-":
            content = sys.stdin.buffer.read(limit + 1)
        else:
            with open(path, "rb") as file:
                content = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error
    if len(content) > limit:
        raise BadInput(f"{name_of(path)} is larger than the limit of {limit / MEGABYTE:g} MB")
    return content


def read_text(path: str, limit: int) -> str:
    """A text file, with "\\n" as its line ending."""
    return decode(read_bytes(path, limit)).replace("\r\n", "\n").replace("\r", "\n")


def name_of(path: str) -> str:
    return "standard input" if path == "-" else path


def encoding_of(start: bytes) -> str:
    """The encoding that a file's first bytes show. UTF-16 needs no byte order mark if the text starts in ASCII."""
    if start.startswith((b"\xff\xfe\0\0", b"\0\0\xfe\xff")):
        return "utf-32"
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf-16"
    if len(start) >= 4 and start[:4].count(0) == 2 and start[0] != start[1]:
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8-sig"


def decode(content: bytes) -> str:
    """UTF-8 or UTF-16. What is not valid UTF-8 anywhere is taken as Windows-1252, as spreadsheets save it."""
    encoding = encoding_of(content)
    text = content.decode(encoding, "replace")
    if encoding == "utf-8-sig" and "\ufffd" in text and text.replace("\ufffd", "").isascii():
        return text if b"\xef\xbf\xbd" in content else content.removeprefix(b"\xef\xbb\xbf").decode("cp1252", "replace")
    return text


def parse_json(text: str, name: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"{error.msg} at line {error.lineno}, column {error.colno}" if text.strip() else "it is empty"
        raise BadInput(f"{name} is not valid JSON: {cause}") from error
    except RecursionError as error:
        raise BadInput(f"{name} is nested too deeply") from error
    except ValueError as error:
        raise BadInput(f"{name} is not valid JSON: {error}") from error


def parse_yaml(text: str, name: str) -> Any:
    """YAML as plain JSON data."""
    import yaml

    try:
        return _plain(yaml.safe_load(text), iter(range(MOST_YAML_VALUES)))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise BadInput(f"{name} is not valid YAML: {error.problem}{place}") from error
    except (RecursionError, OverflowError) as error:
        raise BadInput(f"{name} is nested too deeply, or has over {MOST_YAML_VALUES:,} values") from error
    except (yaml.YAMLError, ValueError) as error:
        raise BadInput(f"{name} is not valid YAML: {error}") from error


def _plain(value: Any, allowance: Any) -> Any:
    if next(allowance, None) is None:  # Aliases let a small file stand for billions of values.
        raise OverflowError
    if isinstance(value, dict):
        return {str(key): _plain(item, allowance) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, allowance) for item in value]
    return value if value is None or isinstance(value, str | int | float) else str(value)
