"""Each project's instruction files, with every instruction's record."""

import os
from collections.abc import Collection, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from eidos.config.project import project_id
from eidos.config.settings import Config
from eidos.core.confidence import interval
from eidos.core.events import key_of
from eidos.core.text import counted, excerpt, quoted
from eidos.core.times import LATEST, iso
from eidos.evidence.obligations.obligation import Obligation
from eidos.loop.gate import denials_of
from eidos.sources.instructions.book import (
    PERSONAL_FILES,
    PROJECTS,
    Instruction,
    Location,
    location_at,
    stated_instructions,
)
from eidos.sources.instructions.compiling import read_instructions, settings_at
from eidos.sources.instructions.dead import Tree
from eidos.sources.instructions.files import InstructionFile, files_at
from eidos.sources.instructions.objections import cause_of
from eidos.sources.instructions.trials import Harm, harms_in
from eidos.sources.instructions.wording import gist
from eidos.store.log import Store
from eidos.store.queries.instructions import Adherence, adherence_in, local_values

_CHARACTERS_A_TOKEN = 4
_LATELY = 20  # occasions


class Breach(NamedTuple):
    """A session that broke an instruction so many `times`, the last of them with `call`."""

    session: str
    at: float
    times: int
    call: str


class InstructionRecord(NamedTuple):
    """An instruction with its record. `low` and `high` bound the share that was followed, at 95%.

    tried, failed  How often the command that it asks for ran, and failed. For a check, a failure is a finding.
    trend          How the latest occasions compare with those before them, where the difference is beyond chance.
    problem        "harmful" or "dead", for the reason in `reason`.
    quiet          Its denials were always overridden, so the gate no longer stops a call for it.
    repeated       An earlier line says the same, and has the same record.
    """

    instruction: Instruction
    gist: str
    applied: int = 0
    followed: int = 0
    low: float = 0.0
    high: float = 1.0
    trend: Literal["up", "down", "flat"] | None = None
    tried: int = 0
    failed: int = 0
    problem: Literal["harmful", "dead"] | None = None
    reason: str = ""
    harms: Sequence[Harm] = ()
    breaches: Sequence[Breach] = ()
    quiet: bool = False
    repeated: bool = False

    @property
    def broken(self) -> int:
        return self.applied - self.followed

    def stands_at(self, place: str) -> bool:
        """Whether a place, given as LINE or FILE:LINE, lies within the instruction."""
        one, (path, _, line) = self.instruction, place.rpartition(":")
        return (
            line.isdecimal()
            and one.line <= int(line[:9]) <= one.end_line
            and f"/{one.path}".endswith(path and f"/{path}")
        )

    def describe(self) -> dict[str, Any]:
        """As JSON data."""
        id, obligation, path, line, end_line, text, *_ = self.instruction
        own = {
            name: value for name, value in self._asdict().items() if name not in ("instruction", "harms", "breaches")
        }
        place = {"id": id, "path": path, "line": line, "end_line": end_line, "text": text, "kind": obligation.kind}
        return place | own | {"breaches": [one._asdict() | {"at": iso(one.at)} for one in self.breaches]}


class ProjectInstructions(NamedTuple):
    """The files at one root, which the sessions of `projects` are held to, and their records in order."""

    projects: Sequence[str]
    root: str
    files: Sequence[InstructionFile]
    records: Sequence[InstructionRecord]

    def tokens(self, file: InstructionFile) -> int:
        """About what a file adds to each session that loads it."""
        return len(file.text) // _CHARACTERS_A_TOKEN

    def prose(self, file: InstructionFile) -> tuple[int, int]:
        """How many of a file's lines no call can break, and how many it has. Blank lines are not counted."""
        own = (one.instruction for one in self.records if one.instruction.path == file.path)
        obliging = {
            line for one in own if one.obligation.kind != "listed" for line in range(one.line, one.end_line + 1)
        }
        lines = {number for number, text in enumerate(file.text.split("\n"), 1) if text.strip()}
        return len(lines - obliging), len(lines)


def instructions_near(store: Store, config: Config, folder: str) -> list[ProjectInstructions]:
    """The instructions of the project that a folder lies in. Outside a known project, every known one's too."""
    known, project, here = _known_locations(store), project_id(folder), location_at(folder)
    own = [location for location, projects in known.items() if project in projects or location.root == here.root]
    if own:
        return [_read(store, config, here if not one.file else one, known[one]) for one in own]
    found = [_read(store, config, location, projects) for location, projects in {here: [project], **known}.items()]
    if known and found[0].files and all(one.is_personal for one in found[0].files):
        del found[0]  # The user's own files are listed with each project.
    return [one for one in found if one.files or one.records]


def instructions_in(store: Store, config: Config, projects: Collection[str] | None = None) -> list[ProjectInstructions]:
    """The instructions of some projects whose sessions were scored, or of all."""
    known = _known_locations(store).items()
    return [_read(store, config, *one) for one in known if projects is None or any(map(projects.__contains__, one[1]))]


def _known_locations(store: Store) -> dict[Location, list[str]]:
    known: dict[Location, list[str]] = {}
    for project, location in local_values(store, PROJECTS).items():
        if os.path.isdir(location[0]):
            known.setdefault(Location(*location), []).append(project)
    return known


def _read(store: Store, config: Config, location: Location, projects: Sequence[str]) -> ProjectInstructions:
    files, tree = files_at(location.for_harnesses(PERSONAL_FILES)), Tree(location.root)
    instructions = read_instructions(location.root, files, settings := settings_at(location, config))
    stated = (one for project in projects for one in stated_instructions(store, project))
    instructions += {one.id: one for one in stated if one.stood_at(LATEST)}.values()
    rows: dict[str, list[Adherence]] = {}
    for row in adherence_in(store, projects):
        rows.setdefault(row.instruction.partition(":")[0], []).append(row)
    records, seen = [], set()
    for one in instructions:
        record = _record(one, rows.get(one.id, ()), tree)._replace(repeated=one.id in seen)
        seen.add(one.id)
        if one.obligation.kind != "listed" or record.problem:
            denials = (denials_of(store, cause_of(project, one.id), store.clock()) for project in projects)
            records.append(record._replace(quiet=bool(record.broken) and any(it.always_overridden for it in denials)))
    taken = {(one.instruction.path, one.instruction.line) for one in records if one.problem}
    for record in (one for file in files if not file.is_personal for one in _dead_references(file, tree)):
        muted = any(words.lower() in record.instruction.text.lower() for words in settings.muted)
        records += [record] * (not muted and (record.instruction.path, record.instruction.line) not in taken)
    order = {file.path: place for place, file in enumerate(files)}
    records.sort(key=lambda one: (order.get(one.instruction.path, len(order)), one.instruction.line))
    return ProjectInstructions(projects, location.root, files, records)


def _record(instruction: Instruction, rows: Sequence[Adherence], tree: Tree) -> InstructionRecord:
    applied, followed, tried, failed = (sum(getattr(row, name) for row in rows) for name in Adherence._fields[2:6])
    broken = (row for row in reversed(rows) if row.applied > row.followed)
    breaches = [Breach(row.session, row.at, row.applied - row.followed, row.breach) for row in broken]
    record = InstructionRecord(
        instruction, gist(instruction.obligation), applied, followed, *interval(followed, applied)
    )
    record = record._replace(trend=_trend(rows), tried=tried, failed=failed, breaches=breaches)
    if missing := instruction.line and not instruction.is_personal and tree.missing_for(instruction):
        return record._replace(problem="dead", reason=f"the project has no {quoted(missing)}")
    if harms := [one for one in harms_in(rows) if one.program not in instruction.obligation.unwanted]:
        return record._replace(problem="harmful", reason="; ".join(map(_harm_text, harms[:2])), harms=harms)
    return record


def _harm_text(harm: Harm) -> str:
    what = f"with {quoted(harm.program)} it" if harm.program else "it"
    text = f"{what} failed {harm.failed:,} of {counted(harm.tried, 'time')} in {counted(harm.sessions, 'session')}"
    return text + (f": {quoted(harm.error, 100)}" if harm.error else "")


def _trend(rows: Sequence[Adherence]) -> Literal["up", "down", "flat"] | None:
    """The sessions with the latest 20 occasions, against all before them."""
    lately, earlier = [0, 0], [0, 0]
    for row in reversed(rows):
        side = lately if lately[1] < _LATELY else earlier
        side[:] = side[0] + row.followed, side[1] + row.applied
    if earlier[1] < _LATELY // 2:
        return None
    (low, high), before = interval(*lately), interval(*earlier)
    return "up" if low > before[1] else "down" if high < before[0] else "flat"


def _dead_references(file: InstructionFile, tree: Tree) -> Iterator[InstructionRecord]:
    lines = file.text.split("\n")
    for line, path in dict(tree.removed_paths(file)).items():
        named = Obligation("listed", paths=(path,))
        instruction = Instruction(
            key_of(path)[:12], named, file.path, line, line, excerpt(lines[line - 1].strip(), 200)
        )
        yield InstructionRecord(
            instruction, f"names {quoted(path)}", problem="dead", reason="git shows that it was removed"
        )
