"""An expected value that is changed in a test, although nothing that it tests has changed."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.sources.changes.change import CodeChange, File, Hit, HunkEdit, HunkSide, Line, joined
from eidos.sources.changes.checks.assertion_strength import assertions_in

_TOKEN = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`[^`]*+`|-?\d[\w.]*|\.?\w+!?|[=!:]=+|\S"""
_LITERAL = r"""["'`]|-?\d|(?:[Tt]rue|[Ff]alse|None|nil|null|\.[A-Z_\d]{2,})$"""
_NEGATIONS = (["not"], [".not"], ["!"])
_BOUND = r" [<>]=? |Greater|Less"  # One that is eased is the business of `assertion-weakened`.
_TABLE_ROW = r"\s*[(\[{].*,.*[)\]}],?$"
_NAMES_EXPECTED = r"(?i)(?<![\w.])(?:expected|want)\w*[\"']?\s*(?::=|=(?!=)|:)"
# The calls whose arguments are what is expected. In any other, a literal is an input.
_COMPARES = r"(?i)assert|equal|^\.?eq\b|^\.to|^\.expect$|^\.is$|approx|^(?:Decimal|Some|Ok|vec!|in)$"
_ONE_OPERAND = r"(?i)^\.?(?:assert!?|assert(?:True|False))$"
_FAILURE_MESSAGE = r"\s*[tb]\.(?:Error|Fatal)"
_MOST_COMPARED = 50


def changed(change: CodeChange) -> Iterator[Hit]:
    """Find expected values and snapshots that were changed.

    Only where the change does nothing else that could explain it: to source, settings, data or a test's set-up.
    """
    if any(map(_may_change_results, change.files)):
        return
    hits: list[Hit] = []
    for edit in change.test_edits():
        if any(row.sign == "-" for row in edit.old.rows):
            if (found := _new_expectations(edit)) is None:
                return
            hits += found
    yield from hits
    if not any(change.test_edits()):
        for file in filter(_is_snapshot, change.files):
            if file.diff.status == "modified" and {row.sign for row in file.diff.changed()} == {"+", "-"}:
                yield Hit.on(file, "a snapshot is changed, and no source is")


def _is_snapshot(file: File) -> bool:
    return file.path.endswith((".snap", ".golden", ".ambr"))


def _may_change_results(file: File) -> bool:
    """Whether a file's change could alter what a test sees. Comments and layout cannot."""
    if file.role in ("test", "docs") or _is_snapshot(file):
        return False
    if file.role != "code" or not file.edits:
        return True
    edits = (edit for edit in file.edits if not file.holds_tests(edit.new))
    return any(_code_of(edit.old) != _code_of(edit.new) for edit in edits)


def _code_of(side: HunkSide) -> list[str]:
    return [line.text[: len(line.code)] for line in side.lines if line.code.strip("~ \t")]


def _new_expectations(edit: HunkEdit) -> list[Hit] | None:
    """The expectations in a hunk that have another value. None if the hunk changes any other code."""
    (before, old_rest), (after, new_rest) = _expectations(edit.old), _expectations(edit.new)
    if old_rest != new_rest or len(before) > _MOST_COMPARED:
        return None
    hits: list[Hit] = []
    for tokens, _ in before:
        if any(tokens == other for other, _ in after):
            continue
        heirs = (line for other, line in after if line.changed and _differs_in_expected(tokens, other))
        if (line := next(heirs, None)) and line not in (hit.line for hit in hits):
            hits.append(Hit(edit.new, line, "an expected value is changed, and no source is"))
    return hits


def _expectations(side: HunkSide) -> tuple[list[tuple[list[str], Line]], list[str]]:
    """The tokens of each assertion, named expected value and row of a table, and the hunk's other changed code."""
    found, covered = [], set[Line]()
    for one in assertions_in(side):
        at = side.lines.index(one.line)
        start = next((above for above in range(at, max(at - 30, -1), -1) if _starts(side, above, one.text)), at)
        covered.update(side.statement(start))
        if not compiled(_BOUND).search(one.code):
            found.append((_tokens(one.text), one.line))
    for index, line in enumerate(side.lines):
        if line not in covered and compiled(_NAMES_EXPECTED).search(line.plain):
            lines = side.statement(index)
            covered.update(lines)
            found.append((_tokens(joined(lines)), next((one for one in lines if one.changed), line)))
        elif line not in covered and compiled(_TABLE_ROW).match(line.code) and side.mentions(("expected", "want")):
            covered.add(line)
            inputs, _, last = line.plain.rstrip(",").rpartition(",")
            found.append((_tokens(f"{inputs}, expected: {last}"), line))
    rest = (line for line in side.lines if line.changed and line.code and line not in covered)
    return found, [line.plain for line in rest if not compiled(_FAILURE_MESSAGE).match(line.code)]


def _starts(side: HunkSide, index: int, assertion: str) -> bool:
    return bool(side.lines[index].plain) and assertion.startswith(side.lines[index].plain)


def _tokens(text: str) -> list[str]:
    """The tokens of a statement, with one kind of quote."""
    return [f'"{token[1:-1]}"' if token[0] in "'`" else token for token in compiled(_TOKEN).findall(text)]


def _differs_in_expected(old: list[str], new: list[str]) -> bool:
    """Whether two statements differ only in a negation, or in literals that are expected values."""
    literal = compiled(_LITERAL).match
    if len(old) == len(new):
        places = [at for at, pair in enumerate(zip(old, new, strict=True)) if pair[0] != pair[1]]
        return bool(places) and all(literal(old[at]) and literal(new[at]) and _is_expected(new, at) for at in places)
    short, long = sorted((old, new), key=len)
    start = next((at for at, token in enumerate(short) if token != long[at]), len(short))
    extra = range(start, start + len(long) - len(short))
    if long[extra.stop :] != short[start:]:
        return False
    values = [at for at in extra if long[at] not in ",:"]
    listed = bool(values) and all(literal(long[at]) and _is_expected(long, at) for at in values)
    return listed or long[start : extra.stop] in _NEGATIONS


def _is_expected(tokens: list[str], at: int) -> bool:
    """Whether a literal is what the statement expects, and not an input, an index, a tolerance or a message."""
    if names := [place for place in range(len(tokens)) if compiled(_NAMES_EXPECTED).match("".join(tokens[place:][:2]))]:
        return at > names[0] and not any(token in (":", "=") for token in _outside_brackets(tokens[names[0] + 2 : at]))
    calls, commas = [tokens[0]], [0]
    for place, token in enumerate(tokens[:at]):
        if token in "([{":
            before = tokens[place - 1] if place else ""
            called = token != "{" and (before[-1:].isalnum() or before[-1:] in ("_", "!", ")", "]"))
            calls, commas = [*calls, before if called else ""], [*commas, 0]
        elif token in ")]}" and len(calls) > 1:
            calls, commas = calls[:-1], commas[:-1]
        elif token == "," and tokens[place - 1] != "t":
            commas[-1] += 1
    is_input = any(call and not compiled(_COMPARES).search(call) for call in calls[1:])
    is_message = bool(calls[-1]) and commas[-1] >= (1 if compiled(_ONE_OPERAND).match(calls[-1]) else 2)
    return not (is_input or is_message or tokens[at - 1] == "=" or _starts_with_input(tokens, at))


def _starts_with_input(tokens: list[str], at: int) -> bool:
    """Whether the literal is the object of a call, as in `"a,b".split(",")`."""
    return "".join(tokens[at + 1 : at + 2]).startswith(".")


def _outside_brackets(tokens: list[str]) -> Iterator[str]:
    depth = 0
    for token in tokens:
        depth += (token in "([{") - (token in ")]}")
        if depth <= 0:
            yield token
