"""A Markdown file as its paragraphs, list items, table rows and code blocks, each with what leads to it."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from eidos.core.patterns import compiled
from eidos.sources.instructions.files import front_matter

_SHELLS = ("", "bash", "sh", "shell", "zsh", "console", "fish", "powershell", "text")


class Passage(NamedTuple):
    """A block that starts on `line`, counted from 1.

    leads  What introduces it, nearest first: the items that it lies in, the line before its list, then its headings.
    lead   The line of the paragraph or item right before a code block, or 0.
    later  For an item of a numbered list, the items after it.
    cells  For a table's row, each column's heading with the row's cell.
    """

    kind: Literal["text", "item", "row", "code", "heading"]
    text: str
    line: int
    leads: tuple[str, ...]
    lead: int = 0
    later: tuple[str, ...] = ()
    cells: tuple[tuple[str, str], ...] = ()


def passages_in(text: str) -> Iterator[Passage]:
    """The blocks of a file, in order. Front matter, comments and code in other languages are left out."""
    tokens = _parser().parse(_without_front_matter(text))
    headings: dict[int, str] = {}
    nest: list[tuple[str, ...]] = [()]  # At each depth of lists, the paragraph that introduces what comes next.
    lead = 0
    for at, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else 0
        if token.type == "heading_open":
            level, title = int(token.tag[1]), tokens[at + 1].content
            headings = {above: one for above, one in headings.items() if above < level}
            yield Passage("heading", title, line, _leads([], headings))
            headings[level], nest[-1], lead = title, (), 0
        elif token.type == "list_item_open":
            nest.append(())
        elif token.type == "list_item_close":
            nest.pop()
        elif token.type == "paragraph_open":
            content, is_item = tokens[at + 1].content, tokens[at - 1].type == "list_item_open"
            later = tuple(_later_items(tokens, at - 1)) if is_item and tokens[at - 1].info else ()
            yield Passage("item" if is_item else "text", content, line, _leads(nest[:-1], headings), later=later)
            nest[-1], lead = (content,), line
        elif token.type in ("fence", "code_block") and token.info.strip().lower() in _SHELLS:
            yield Passage("code", token.content, line + (token.type == "fence"), _leads(nest, headings), lead)
            lead = 0
        elif token.type == "table_open":
            yield from _rows(tokens, at, _leads(nest, headings))


@cache
def _parser() -> MarkdownIt:
    """Blocks alone, which is three times as fast. Tags are text, since people wrap rules in ones like <important>."""
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")


def _without_front_matter(text: str) -> str:
    """Blank the front matter, comments, and lines that hold only a tag. Every line keeps its number."""
    if matter := front_matter(text):
        text = "\n" * (matter.count("\n") + 2) + text[len(matter) + 8 :]
    hidden = r"(?ms)^[ \t]*(?:<!--.{0,5000}?-->|</?[A-Za-z][\w-]*(?: [^<>\n]*)?>[ \t]*$)"
    return compiled(hidden).sub(lambda found: "\n" * found[0].count("\n"), text)


def _leads(nest: Sequence[tuple[str, ...]], headings: dict[int, str]) -> tuple[str, ...]:
    return (*(text for level in reversed(nest) for text in level), *(f"# {one}" for one in reversed(headings.values())))


def _later_items(tokens: Sequence[Token], item: int) -> Iterator[str]:
    level = tokens[item].level
    for at in range(item + 1, min(item + 200, len(tokens) - 2)):
        if tokens[at].level < level:
            return
        if tokens[at].type == "list_item_open" and tokens[at].level == level:
            yield tokens[at + 2].content


def _rows(tokens: Sequence[Token], table: int, leads: tuple[str, ...]) -> Iterator[Passage]:
    header: list[str] = []
    cells: list[str] = []
    line = 0
    for at in range(table, len(tokens)):
        token = tokens[at]
        if token.type == "table_close":
            return
        if token.type == "tr_open" and token.map:
            cells, line = [], token.map[0] + 1
        elif token.type == "inline":
            cells.append(token.content)
        elif token.type == "tr_close" and header:
            yield Passage("row", " — ".join(cells), line, leads, cells=tuple(zip(header, cells, strict=False)))
        elif token.type == "tr_close":
            header = cells
