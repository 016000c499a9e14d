"""Instruction files as they are written, with each instruction's record beside its lines."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from eidos.config.settings import Config
from eidos.core.rates import Rate, share
from eidos.core.text import REDACTED, redact
from eidos.sources.instructions.files import InstructionFile
from eidos.store.log import Store
from eidos.store.queries.instructions import adherence_in
from eidos.views.instructions import InstructionRecord, ProjectInstructions, instructions_in, instructions_near
from eidos.views.projects import list_projects

_LONGEST_UNFOLDED = 8  # lines


class LineGroup(NamedTuple):
    """Lines of a file from `line` on, and the records of the instructions that end in them."""

    line: int
    lines: list[str]
    records: list[InstructionRecord]

    @property
    def is_folded(self) -> bool:
        return not self.records and len(self.lines) > _LONGEST_UNFOLDED

    @property
    def gist(self) -> str:
        """Its first heading, or else its first words."""
        worded = [line.strip() for line in self.lines if any(map(str.isalpha, line)) and "```" not in line]
        return next((line for line in worded if line.startswith("##")), worded[0] if worded else "").lstrip("# ")


class OverallAdherence(NamedTuple):
    """The share of all occasions that was `followed`. `worst` is the one of several lines that has most misses."""

    followed: Rate
    worst: InstructionRecord | None


def overall_adherence(store: Store, projects: Sequence[ProjectInstructions]) -> OverallAdherence:
    """Sum how often today's instructions were followed. The interval is over sessions, as in a comparison."""
    followed, applied = Counter[str](), Counter[str]()
    for project in projects:
        ids = {one.instruction.id for one in project.records}
        for row in adherence_in(store, project.projects):
            if row.instruction.partition(":")[0] in ids:
                followed[row.session] += row.followed
                applied[row.session] += row.applied
    records = [one for project in projects for one in project.records if one.applied and not one.repeated]
    misses = applied.total() - followed.total()
    worst = next((one for one in records if 2 * one.broken > misses and len(records) > 1), None)
    return OverallAdherence(share([(followed[session], n) for session, n in applied.items()]), worst)


def every_project(store: Store, config: Config, folder: str | None) -> list[ProjectInstructions]:
    """The instructions of the folder's project, and then those of each other known project."""
    near = instructions_near(store, config, folder) if folder else []
    listed = {project for one in near for project in one.projects}
    others = instructions_in(store, config, {one.id for one in list_projects(store)} - listed)
    return [one for one in (*near, *others) if one.files or one.records]


def passages(project: ProjectInstructions, file: InstructionFile) -> Iterator[LineGroup]:
    """A file cut into the lines that instructions stand on, and the prose between them."""
    ending: dict[int, list[InstructionRecord]] = {}
    owner: dict[int, int] = {}
    for record in (one for one in project.records if one.instruction.path == file.path):
        first, last = record.instruction.line, record.instruction.end_line
        ending.setdefault(last, []).append(record)
        owner |= {line: min(owner.get(line, last), last) for line in range(first, last + 1)}
    whole = file.text.removesuffix("\n").split("\n")
    lines = redact("\n".join(whole)).split("\n")
    if len(lines) != len(whole):  # A secret of several lines, which would shift the records after it.
        lines = _aligned(whole, lines)
    for last, group in groupby(enumerate(lines, 1), lambda line: owner.get(line[0], 0)):
        numbers, texts = zip(*group, strict=True)
        yield LineGroup(numbers[0], list(texts), ending.get(last, []) if last == numbers[-1] else [])


def _aligned(whole: list[str], redacted: list[str]) -> list[str]:
    """Each line that redaction left as it was, and a mark in place of every other."""
    kept = set(redacted)
    return [line if line in kept else REDACTED for line in whole]
