"""The things that a text names: paths, symbols, commands and names. They link memories to each other."""

import re
from typing import NamedTuple

from eidos.core.stop_words import STOP

_MOST = 20
_TOOLS = (
    "apt|brew|bun|bundle|cargo|docker|dotnet|gh|git|gradle|helm|kubectl|mvn|npm|npx|pip|pnpm|poetry|terraform|uv|yarn"
)
_START = r"(?<![\w./\\-])"


class EntityKind(NamedTuple):
    """One way to name a thing. The pattern's one group is the entity. A test finds `entity` in `example`."""

    pattern: str
    example: str
    entity: str


# Where two kinds begin at the same place, the earlier one wins.
KINDS = {
    "quoted code": EntityKind(r"`([^`\n]{2,60})`", "Run `make lint` first.", "make lint"),
    "command": EntityKind(rf"{_START}((?:{_TOOLS}) [a-z][a-z-]{{1,30}})\b", "never npm install here", "npm install"),
    "path": EntityKind(
        rf"{_START}((?:(?:~|\.\.?)?[/\\][\w.-]{{1,60}}+|[\w.-]{{1,60}}+(?=[/\\][\w-]{{0,60}}+[./\\]\w?))"
        r"(?:[/\\][\w.-]{1,60}+){1,12})",
        "It is in src/a_b.py.",
        "src/a_b.py",
    ),
    "file or attribute": EntityKind(
        rf"{_START}([A-Za-z_][\w-]{{1,60}}+(?:(?:\.|::)[a-z_]\w{{0,60}}+){{1,6}})", "Edit setup.cfg now", "setup.cfg"
    ),
    "snake case": EntityKind(rf"{_START}(_{{0,2}}[A-Za-z\d]{{1,60}}+_\w{{1,60}})", "set DATABASE_URL", "database_url"),
    "camel case": EntityKind(
        rf"{_START}([A-Za-z]{{0,30}}(?:[a-z][A-Z]|[A-Z]{{2}}[a-z]{{2}})[A-Za-z\d]{{0,60}})",
        "parseHTTPHeader is slow",
        "parsehttpheader",
    ),
    "acronym": EntityKind(rf"{_START}([A-Z][A-Z\d]{{2,11}})\b", "Staging needs the VPN.", "vpn"),
    "name": EntityKind(
        r"(?<=[^\W_A-Z] |, )([A-ZÀ-ÞА-Я][^\W\d_]{2,30}(?: [A-ZÀ-ÞА-Я][^\W\d_]{2,30}){0,2})\b",
        "We moved to New York in spring.",
        "new york",
    ),
}
_ANY = "|".join(kind.pattern for kind in KINDS.values())


def entities_of(text: str) -> list[str]:
    """The first few entities, in lower case and in order of appearance."""
    found = (" ".join(match[match.lastindex or 0].split()).rstrip(".").lower() for match in re.finditer(_ANY, text))
    return list(dict.fromkeys(name for name in found if name and _names_something(name)))[:_MOST]


def _names_something(name: str) -> bool:
    """Whether a match is a real name. One that ends in a stop word, as "git is" does, is not."""
    return name.rpartition(" ")[2] not in STOP
