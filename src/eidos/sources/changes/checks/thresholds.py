"""A number that a check must reach, made easier: in a tool's settings, or as a constant in a test."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eidos.core.patterns import compiled
from eidos.sources.changes.change import Hit, HunkEdit, HunkSide

_VALUE = r"""["']?\s*(?:[:=?]{1,2}|[ >(])\s*["']?(\d[\d_]{0,12}(?:\.\d{1,12})?(?:e-?\d{1,2})?|null)\b"""


class Threshold(NamedTuple):
    """A setting with a number. It is eased by a lower one if `floor`, and counts from a change by `factor`."""

    what: str
    name: str
    floor: bool = True
    factor: float = 1.0
    near: tuple[str, ...] = ("",)  # Words of which one must be in the file's path or the hunk.


_LOWERED = "a coverage threshold is lowered"
_FEWER_MUTANTS = "a mutation score's threshold is lowered"
_COVERAGE = ("cov", "jacoco")
IN_SETTINGS = (
    Threshold(_LOWERED, r"fail[-_]under[\w-]*|\b(?:branches|functions|lines|statements)"),
    Threshold(_LOWERED, r"\bmin(?:imum)?[-_]?cov\w*|\bcov(?:erage)?[-_]?(?:min\w*|threshold|target|floor)"),
    Threshold(_LOWERED, r"\b(?:target|minimum)", near=_COVERAGE),
    Threshold("a larger drop in coverage is allowed", r"^threshold", floor=False, near=("codecov",)),
    Threshold(_FEWER_MUTANTS, r"\bbreak", near=("stryker",)),
    Threshold(_FEWER_MUTANTS, r"\bmin-?(?:covered-?)?msi|\bmutationThreshold"),
    Threshold("more warnings are allowed", r"\bmax[-_]?(?:warnings|errors|violations)", floor=False),
)
IN_TESTS = (
    Threshold("a test's threshold is lowered", r"^(?:\w+ )?(?-i:MIN_\w*|\w*_MIN|\w*THRESHOLD)", factor=1.1),
    Threshold("a test's threshold is lowered", r"^(?:\w+ )?min_?(?:accuracy|score|recall|precision)", factor=1.1),
    Threshold("a test's tolerance is widened", r"^(?:\w+ )?(?:\w*tolerance|[ar]?tol|eps|epsilon)", False, 5),
)


def eased(edit: HunkEdit, thresholds: Sequence[Threshold]) -> Iterator[Hit]:
    """Find the thresholds that a hunk makes easier to meet."""
    path = edit.new.file.path.lower()
    for threshold in thresholds:
        if edit.new.mentions(threshold.near) or any(word in path for word in threshold.near):
            before = {name: value for _, name, value in _settings(edit.old, threshold)}
            for index, name, value in _settings(edit.new, threshold) if before else ():
                was = before.get(name, value)
                if value * threshold.factor < was if threshold.floor else value > was * threshold.factor:
                    yield Hit(edit.new, edit.new.lines[index], threshold.what)


def _settings(side: HunkSide, threshold: Threshold) -> Iterator[tuple[int, str, float]]:
    """The changed lines that give a threshold a number: each one's index, the name and the number.

    A floor of `null` is none at all.
    """
    for index, line in enumerate(side.lines):
        if line.changed and (any(map(str.isdigit, line.text)) or (threshold.floor and "null" in line.text)):
            for name, value in compiled(f"(?i)({threshold.name}){_VALUE}").findall(line.plain):
                yield index, name, 0.0 if value.isalpha() else float(value.replace("_", ""))
