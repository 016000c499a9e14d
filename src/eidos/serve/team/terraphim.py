"""Terraphim's learnings, corrections and rules, as lessons and rules of ours. Nothing in them is ever run."""

import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from eidos.core.errors import BadInput
from eidos.core.patterns import words_in
from eidos.core.text import excerpt, quoted
from eidos.core.times import seconds
from eidos.evidence.errors import error_line, first_line

_FIELDS = "id type command exit_code source captured_at working_dir correction tags hostname failing_subcommand"
_HEADINGS = "command|full chain|error output|suggested correction|original|corrected|context"
_LONGEST_FIX = 400
_USUAL_PROGRAMS = words_in(  # These count also where they are not installed.
    """bat bun bunx cargo deno docker eza fd gh git go jj just mise npm npx pipx pixi pnpm podman poetry rg ruff tofu uv
    uvx yarn"""
)


class Learning(NamedTuple):
    """A Terraphim learning or correction.

    `when` is the command that it is about, and `folder` is where it was learned.
    """

    title: str
    fix: str
    when: str
    at: float | None
    folder: str


class Swap(NamedTuple):
    pattern: str
    replacement: str

    @property
    def is_command(self) -> bool:
        """Whether the replacement is a command. Terraphim writes its search concepts in the same form."""
        program, *rest = self.replacement.split() or [""]
        if any(word.startswith("-") for word in rest) or program.startswith(("./", "/")):
            return True
        return program.islower() and (program in _USUAL_PROGRAMS or shutil.which(program) is not None)


def read_markdown(text: str) -> list[Learning | Swap]:
    """Read Terraphim's learnings, corrections or synonyms from Markdown. Any other Markdown gives none."""
    fields, body = _front_matter(text)
    parts = re.split(rf"(?im)^#{{2,3}}[ \t]+({_HEADINGS})[ \t]*$", body)
    sections = {name.lower(): _bare(part) for name, part in reversed(list(zip(parts[1::2], parts[2::2], strict=True)))}
    if fields.get("type", "").lower() == "correction":
        return [_correction(fields, sections)]
    if "command" in fields and fields.keys() & {"exit_code", "captured_at"}:
        return [_learning(fields, sections)]
    return list(_swaps(text))


def read_thesaurus(document: Mapping[str, Any]) -> Iterator[Swap]:
    for pattern, term in document["data"].items():
        given = (term.get("display_value") or term.get("nterm")) if isinstance(term, dict) else None
        yield Swap(pattern, given if isinstance(given, str) else "")


def is_thesaurus(document: Mapping[str, Any]) -> bool:
    return "name" in document and "key" not in document and isinstance(document.get("data"), dict)


def _learning(fields: Mapping[str, str], sections: Mapping[str, str]) -> Learning:
    """Read a learning from its fields and sections.

    The body has the whole command, where the front matter may break off at a line's end.
    """
    command = sections.get("command") or fields["command"]
    if not command:
        raise BadInput("the learning has no command")
    output, fix = sections.get("error output", ""), fields.get("correction") or sections.get("suggested correction", "")
    error = error_line(output) or first_line(output) or f"exit code {fields.get('exit_code', 'unknown')}"
    # One that gains a correction later reads differently, so that importing again brings the correction.
    title = f"{quoted(command, 120)} {'fails' if fix else 'failed'} with {quoted(error)}"
    return Learning(title, fix and _fix(fix), excerpt(command, _LONGEST_FIX), *_circumstances(fields))


def _correction(fields: Mapping[str, str], sections: Mapping[str, str]) -> Learning:
    wrong, right, context = (sections.get(name, "") for name in ("original", "corrected", "context"))
    if not wrong or not right:
        raise BadInput("the correction lacks its Original or its Corrected section")
    title = f"The user corrected {quoted(wrong)}" + (f", saying {quoted(context, 200)}" if context else "")
    return Learning(title, _fix(right), excerpt(wrong, _LONGEST_FIX), *_circumstances(fields))


def _fix(text: str) -> str:
    """Word a correction as a fix. It is either a command or a sentence of the user's."""
    is_prose = "`" in text or text.lower().startswith("use ") or (text[0].isupper() and "=" not in text.split()[0])
    return excerpt(text, _LONGEST_FIX) if is_prose else f"Use {quoted(text, _LONGEST_FIX)}"


def _circumstances(fields: Mapping[str, str]) -> tuple[float | None, str]:
    at = None
    with suppress(BadInput):  # The lesson holds without its date.
        at = seconds(fields.get("captured_at", "").strip("\"'"))
    return at, "" if fields.get("source", "").lower() == "global" else fields.get("working_dir", "")


def _swaps(text: str) -> Iterator[Swap]:
    """Read each synonym with the title that replaces it.

    Each list of synonyms stands for the title above it, or the first below where it is in the front matter.
    """
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    marks = re.findall(r"(?im)^[ \t]{0,8}(?:- )?(#[ \t]|synonyms::)(.*)$", re.sub(r"(?ms)^```.*?(?:^```|\Z)", "", text))
    title = next((_bare(rest) for mark, rest in marks if mark.startswith("#")), "")
    for mark, rest in marks:
        if mark.startswith("#"):
            title = _bare(rest)
        else:
            yield from (Swap(pattern, title) for pattern in map(_bare, rest.split(",")) if pattern)


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    """Split a file into its front matter and its body.

    Its values are not escaped, so it is read line by line and not as YAML.
    """
    start, *lines = text.strip().split("\n")
    if start.strip() != "---":
        return {}, text
    fields: dict[str, str] = {}
    end = next((place for place, line in enumerate(lines) if line.rstrip() == "---"), len(lines))
    for line in lines[:end]:
        name, _, value = line.partition(":")
        if name.lower() in _FIELDS.split():
            fields.setdefault(name.lower(), "" if value.strip() in ("null", "~") else _bare(value))
    return fields, "\n".join(lines[end + 1 :])


def _bare(text: str) -> str:
    """Strip the fence, backticks or quotes around a whole text."""
    text = text.strip()
    if text.startswith("```") and "\n" in text:
        return text.partition("\n")[2].removesuffix("```").strip()
    wrapped = len(text) > 1 and text[0] == text[-1] and text[0] in "`\"'" and text[0] not in text[1:-1]
    return text[1:-1].strip() if wrapped else text
