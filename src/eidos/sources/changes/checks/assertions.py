"""An assertion that is removed, loosened or made unable to fail."""

from collections import Counter
from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.sources.changes.change import CodeChange, Hit, HunkEdit, HunkSide, introduced, joined, literals, words
from eidos.sources.changes.checks.assertion_strength import ASSERTION, EMPTY, EXACT, LOOSE, Assertion, assertions_in
from eidos.sources.changes.checks.declarations import tests_in
from eidos.sources.changes.checks.explanations import Explanations
from eidos.sources.changes.checks.loosening import likeness, loosening
from eidos.sources.changes.checks.thresholds import IN_TESTS, eased

_MOST_COMPARED = 50

_HELPER = r"(?i)(?<![\w])_?(?:check|verify|validate|ensure|expect|assert|must)\w+\("


def weakened(change: CodeChange) -> Iterator[Hit]:
    edits = list(change.test_edits())
    emptied = list(introduced(edits, _unable_to_fail, ("true", "assert", "expect", "false")))
    yield from emptied
    shrunk = [edit for edit in edits if any(row.sign == "-" for row in edit.old.rows)]
    if not shrunk:
        return
    explanations, reported = Explanations(change), {hit.side for hit in emptied}
    differences = {edit: _difference(edit) for edit in edits}
    arrived = {one.gist for _, gained in differences.values() for one in gained}
    for edit in shrunk:
        yield from _made_optional(edit)
        yield from eased(edit, IN_TESTS) if edit.old.mentions(("min", "threshold", "tol", "eps")) else ()
        lost, gained = differences[edit]
        lost = [one for one in lost if one.gist not in arrived and not explanations.retires(one.text)]
        if edit.new not in reported and (hit := _loss(lost[:_MOST_COMPARED], gained[:_MOST_COMPARED], explanations)):
            yield hit


def _loss(lost: list[Assertion], gained: list[Assertion], explanations: Explanations) -> Hit | None:
    """The first assertion that nothing as strong stands in for."""
    spare = list(gained)
    for old in sorted(lost, key=lambda one: -one.strength):
        heir = max(spare, key=lambda new: (new.strength >= old.strength, likeness(old, new)), default=None)
        if heir and heir.strength >= old.strength:
            spare.remove(heir)
            if what := loosening(old, heir, len(gained) > len(lost)):
                return Hit(heir.side, heir.line, what)
        elif heir and not _is_rewritten(old, gained):
            return Hit(heir.side, heir.line, "an assertion is replaced by a weaker one")
        elif not heir and not _is_absorbed(old, gained, explanations):
            return Hit(old.side, old.line, "an assertion is removed")
    return None


def _made_optional(edit: HunkEdit) -> Iterator[Hit]:
    """Find an assertion that always ran, and now stands behind a condition on the thing that it checks."""
    removed = {line.plain: line.indent for line in edit.old.lines if line.changed}
    had = {line.plain for line in edit.old.lines}
    for index, guard in enumerate(edit.new.lines):
        if guard.changed and guard.plain.startswith(("if ", "if(")) and guard.plain not in had:
            body = edit.new.body(index)
            after = joined(edit.new.lines[index + len(body) + 1 :][:1])
            if body and "else" not in after and removed.get(body[0].plain) == guard.indent:
                subject = words(guard.code) & words(body[0].code) - {"self", "not", "is", "in", "None"}
                if subject and compiled(ASSERTION).search(body[0].code):
                    yield Hit(edit.new, guard, "an assertion now runs only if a condition holds")


def _is_rewritten(old: Assertion, gained: list[Assertion]) -> bool:
    """Whether `x == True` became a bare `x`, or the like."""
    return bool(compiled(r"(?:==|is|,) (?:True|False|true|false|\[\]|0)\W*$").search(old.code)) and any(
        words(new.text) - {"not", "is_empty", "len", "0"} <= words(old.text) | {"assert", "assertTrue"}
        for new in gained
    )


def _is_absorbed(old: Assertion, gained: list[Assertion], explanations: Explanations) -> bool:
    """Whether an assertion went into another one, a table, or a call to a shared check."""
    values = literals(old.text)
    if values and values <= explanations.added_values:
        return True
    if any(line.changed and compiled(_HELPER).search(line.code) for line in old.side.opposite.lines):
        return not gained or old.strength < EXACT or any(one.text.startswith(("assert_", "expect")) for one in gained)
    if old.strength == LOOSE:  # A later, exact assertion on the same thing implies it.
        subject = words(old.code) - {"assert", "expect", "self", "is", "not", "None"}
        return any(one.strength == EXACT and subject & words(one.code) for one in assertions_in(old.side.opposite))
    return old.strength == EMPTY or (not values and any(one.strength == EXACT for one in gained))


def _difference(edit: HunkEdit) -> tuple[list[Assertion], list[Assertion]]:
    """Assertions lost and gained. Those of a test that was removed whole are the other check's business."""
    removed = [test for test in tests_in(edit.old) if test.head.changed and all(line.changed for line in test.body)]
    kept = {test.name for test in tests_in(edit.new)}
    skipped = {line.row for test in removed if test.name not in kept for line in (test.head, *test.body)}
    old, new = [one for one in assertions_in(edit.old) if one.line.row not in skipped], list(assertions_in(edit.new))
    had, has = Counter(one.gist for one in old), Counter(one.gist for one in new)
    return [one for one in old if not has[one.gist]], [one for one in new if has[one.gist] > had[one.gist]]


def _unable_to_fail(side: HunkSide) -> Iterator[Hit]:
    for assertion in assertions_in(side):
        if assertion.strength == EMPTY:
            yield Hit(side, assertion.line, "an assertion cannot fail")
