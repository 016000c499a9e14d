"""Printing. Stored text reaches the terminal only through here, as inert text and never as markup."""

import json
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Protocol

import click

from eidos.core.text import inert

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document, and nothing else.")
_LONG_WORD = 24


class Scored(Protocol):
    @property
    def n(self) -> int: ...
    @property
    def accuracy(self) -> float | None: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2))


def print_json_array(items: Iterable[object], before: str = "", after: str = "") -> None:
    """Print a JSON array an item a line, without holding it in memory. `before` and `after` are JSON around it."""
    sys.stdout.write(f"{before}[")
    sys.stdout.writelines(f"{',' if n else ''}\n{json.dumps(item)}" for n, item in enumerate(items))
    sys.stdout.write(f"\n]{after}\n")


def say(text: str = "") -> None:
    click.echo(inert(text))


def warn(text: str) -> None:
    click.echo(inert(text), err=True)


def console() -> "Console":
    from rich.console import Console

    plain = Console(markup=False, emoji=False, highlight=False)
    if not plain.is_terminal:
        plain.width = max(plain.width, 120)
    return plain


def cell(text: str, style: str = "") -> "Text":
    from rich.text import Text

    return Text(inert(text), style=style)


def print_table(headings: Sequence[str], rows: Iterable[Sequence["str | Text"]]) -> None:
    """A heading that starts with ">" is aligned right. One that starts with "=" is never wrapped.

    On a screen too narrow for the columns, each row becomes a block of lines.
    """
    from rich.table import Table

    screen = console()
    cells = [[cell(item) if isinstance(item, str) else item for item in row] for row in rows]
    if _least_width(headings, cells) > screen.width:
        _print_blocks(screen, headings, cells)
        return
    table = Table(box=None, pad_edge=False, header_style="dim")
    for heading in headings:
        right, whole = heading.startswith(">"), heading.startswith((">", "="))
        table.add_column(
            heading.lstrip(">=").upper(), justify="right" if right else "left", no_wrap=whole, overflow="fold"
        )
    for row in cells:
        table.add_row(*row)
    screen.print(table)


def _least_width(headings: Sequence[str], rows: Sequence[Sequence["Text"]]) -> int:
    """Columns that wrap share the room equally, and each needs enough for its ordinary words."""
    whole: list[int] = []
    wrapped: list[int] = []
    for heading, *column in zip(headings, *rows, strict=True):
        widest = max(len(line) for item in (heading.lstrip(">="), *column) for line in str(item).split("\n"))
        (whole if heading.startswith((">", "=")) else wrapped).append(widest)
    return sum(whole) + sum(min(widest, _LONG_WORD) for widest in wrapped) + 2 * (len(headings) - 1)


def _print_blocks(screen: "Console", headings: Sequence[str], rows: Sequence[Sequence["Text"]]) -> None:
    from rich.padding import Padding

    for first, *others in rows:
        screen.print(first)
        for heading, item in zip(headings[1:], others, strict=True):
            if item:
                label = cell(f"{heading.lstrip('>=')}: ", "dim") if heading.lstrip(">=") else cell("")
                screen.print(Padding(cell("") + label + item, (0, 0, 0, 4), expand=False))


def record_text(record: Scored) -> str:
    """An accuracy with its n and its 95% interval."""
    if record.accuracy is None:
        return "not scored yet"
    return f"{record.accuracy:.0%} of {record.n} ({record.low:.0%} to {record.high:.0%})"


def time_text(at: float) -> str:
    return datetime.fromtimestamp(at).strftime("%Y-%m-%d %H:%M")
