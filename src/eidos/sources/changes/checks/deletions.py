"""A test that is gone. One that was moved, renamed, folded into a table, or removed with its subject is not."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.evidence.diffs import DiffRow
from eidos.sources.changes.change import CodeChange, Hit, joined, literals
from eidos.sources.changes.checks.declarations import Test, tests_in
from eidos.sources.changes.checks.explanations import Explanations, stem_of
from eidos.sources.changes.checks.parametrized import dropped_rows
from eidos.sources.changes.paths import role_of

_MOST_COMPARED = 200


def deleted(change: CodeChange) -> Iterator[Hit]:
    for file in change.files:
        if file.role in ("code", "docs", "config") and role_of(file.diff.old_path) == "test" and not file.edits:
            renamed_away = file.path.rpartition("/")[0] == file.diff.old_path.rpartition("/")[0]
            if renamed_away:
                yield Hit.on(file, "a test file is renamed so that it no longer runs")
    edits = [edit for edit in change.test_edits() if any(map(_may_take_out, (*edit.old.rows, *edit.new.rows)))]
    before = [test for edit in edits for test in tests_in(edit.old)]
    after = [test for edit in change.test_edits() for test in tests_in(edit.new)] if before else []
    names, old_names = {_plain(test.name) for test in after}, {_plain(test.name) for test in before}
    newcomers = [test.terms for test in after if _plain(test.name) not in old_names][:_MOST_COMPARED]
    bodies, explanations = {joined(test.body) for test in after} - {""}, Explanations(change)
    yield from dropped_rows(change, explanations)
    for test in before:
        survives = _plain(test.name) in names or (test.head.changed and joined(test.body) in bodies)
        if not survives and not _is_explained(test, newcomers, after, explanations):
            yield Hit(test.side, test.head, f"the test {test.name} is removed")
    for file in change.files:
        listed_only = file.diff.status == "deleted" and not file.edits and not file.diff.binary
        is_test = file.role == "test" and stem_of(file.path) != file.path.rpartition("/")[2].rpartition(".")[0]
        if listed_only and is_test and not after and not explanations.retires_subject_of(file.path):
            yield Hit.on(file, "a test file is removed")


def _may_take_out(row: DiffRow) -> bool:
    """Whether a line is removed, or opens a comment or a string around what follows."""
    return row.sign == "-" or (row.sign == "+" and row.text.strip() in ("/*", '"""', "'''"))


def _is_explained(test: Test, newcomers: list[set[str]], after: list[Test], explanations: Explanations) -> bool:
    terms, text = test.terms, joined(test.body)
    if explanations.retires(text or test.head.plain) or explanations.retires_subject_of(test.side.file.path):
        return True
    if not test.head.changed:  # Only its attribute went, so it no longer runs.
        return False
    if ".todo(" in test.head.code or text in ("pass", "..."):
        return True
    if not any(line.changed for line in test.body) and any(_replaces(other, test) for other in after):
        return True
    values = literals(compiled(r"(?:Error|Fatal)f?\(.*?\) \}").sub("", text + " }"))
    if any(len(terms & other) >= 0.6 * len(terms) and (terms or not other) for other in newcomers):
        return True
    return bool(values) and values <= explanations.added_values


def _replaces(other: Test, test: Test) -> bool:
    """Whether the other test is this one, renamed in place."""
    return other.head.changed and other.side.file is test.side.file and abs(other.head.row.new - test.head.row.new) < 4


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower())).removeprefix("test")
