"""Stored text as a line of the report."""

from rich.text import Text

from eidos.cli.output import cell
from eidos.core.text import excerpt


def coded(text: str, style: str = "") -> Text:
    """The text with what stands in backticks coloured."""
    line = cell(text, style)
    line.highlight_regex("`[^`]*`", "cyan")
    return line


def one_line(text: str, limit: int) -> str:
    return excerpt(" ".join(text.split()), limit)
