"""JSON with comments: reading it, and changing some values while every comment stays where it is."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_STRING_OR_COMMENT = r'(?s)("(?:[^"\\]|\\.)*")|//[^\n\r]*|/\*.*?\*/'
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """A mapping's member or a list's item. It begins at `start`, and its value spans `value_start` to `end`."""

    key: str | None
    value: Any
    start: int
    value_start: int
    end: int


def without_comments(text: str) -> str:
    """The text with spaces in place of its comments, so that all else keeps its position."""
    return re.sub(_STRING_OR_COMMENT, lambda found: found[1] or re.sub(r"\S", " ", found[0]), text)


def with_values(text: str, data: Any, unit: str) -> str:
    """The text changed to hold `data`. What is added comes last in its mapping or list, indented by `unit`."""
    plain = without_comments(text)
    start = _skip(plain, 0)
    old, end = _DECODER.raw_decode(plain, start)
    return text[:start] + _changed(text, plain, _Member(None, old, start, start, end), data, unit, 0) + text[end:]


def _changed(text: str, plain: str, old: _Member, new: Any, unit: str, depth: int) -> str:
    if old.value == new:
        return text[old.value_start : old.end]
    if not (isinstance(new, dict | list) and type(new) is type(old.value)):
        return _dumped(new, unit, depth)
    members = list(_members(plain, old.value_start))
    wanted = list(new.items()) if isinstance(new, dict) else [(None, item) for item in new]
    pieces, last_value, position = [text[old.value_start]], 0, old.value_start + 1

    def add(lead: str, member: str) -> None:
        nonlocal last_value
        pieces[last_value] += "," if last_value else ""
        pieces.extend((lead, member))
        last_value = len(pieces) - 1

    for number, member in enumerate(members):
        comma = plain.find(",", position, member.start)
        lead = text[position:comma] + text[comma + 1 : member.start] if comma >= 0 else text[position : member.start]
        position, place = member.end, _successor(member, wanted, len(members) - number)
        if place is None:
            pieces.append(lead.rstrip())
        else:
            value = _changed(text, plain, member, wanted.pop(place)[1], unit, depth + 1)
            add(lead, text[member.start : member.value_start] + value)
    tail = text[position : old.end - 1]
    pieces.append(tail.rstrip())
    for key, value in wanted:
        name = "" if key is None else f"{json.dumps(key, ensure_ascii=False)}: "
        add("\n" + unit * (depth + 1), name + _dumped(value, unit, depth + 1))
    return "".join([*pieces, tail[len(tail.rstrip()) :], text[old.end - 1]])


def _successor(member: _Member, wanted: list[tuple[Any, Any]], members_left: int) -> int | None:
    """Which of the wanted values takes a member's place. None where it was removed."""
    if member.key is not None:
        return next((place for place, (key, _) in enumerate(wanted) if key == member.key), None)
    return 0 if wanted and (wanted[0][1] == member.value or len(wanted) >= members_left) else None


def _members(plain: str, opening: int) -> Iterator[_Member]:
    start = _skip(plain, opening + 1)
    while plain[start] not in "]}":
        key, value_start = None, start
        if plain[opening] == "{":
            key, colon = _DECODER.raw_decode(plain, start)
            value_start = _skip(plain, colon)
        value, end = _DECODER.raw_decode(plain, value_start)
        yield _Member(key, value, start, value_start, end)
        start = _skip(plain, end)


def _skip(plain: str, position: int) -> int:
    while plain[position] in " \t\r\n,:":
        position += 1
    return position


def _dumped(value: Any, unit: str, depth: int) -> str:
    return json.dumps(value, indent=unit, ensure_ascii=False).replace("\n", "\n" + unit * depth)
