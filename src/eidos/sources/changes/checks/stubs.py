"""A placeholder where working code should be. An abstract method, a test double or an unsupported case is not one."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.sources.changes.change import CodeChange, Hit, HunkEdit, HunkSide, Line, introduced, joined, words

_CUES = ("implement", "todo", "fixme", "stub", "placeholder", "for now", "...", "hardcod", "hard-cod", "dummy")
_RAISES = r"\braise NotImplemented(?:Error)?\b|\b(?:todo|unimplemented)!\(|\bnew NotImplemented\w*|\bTODO\("
_THROWS = r"\b(?:throw|raise|panic!?|errors\.New|fmt\.Errorf|fatalError|Err|bail!)[ (]"
_SAYS_UNFINISHED = (
    r"""(?i)["'`][^"'`]*(?:not (?:yet )?implemented|unimplemented|implement (?:me|this)|\btodo\b(?:[:"']| impl))"""
)
_ADMITS = (
    r"(?i)\b(?:todo|fixme|xxx)\b|^\W*(?:stub(?:bed)?|placeholder)\b"
    r"|not (?:yet )?implemented|in a real (?:implementation|app|system)"
    r"|\b(?:hard-?coded?|dummy|fake|always|just return|return \w+)\b.*\bfor now\b|\bfor now\b.*\b(?:always|just)\b"
    r"|\bimplement (?:this|me|later)\b"
)
_SAYS_SO = r"(?i)implement|stub|placeholder|for now|\breal\b|\bactual"
_ELIDES = (
    r"(?i)^\W*\.\.\.\s*\(?(?:the )?(?:rest of|existing|remaining|previous|other|same as)\b"
    r"|^\W*(?:rest of|existing|remaining) (?:the )?(?:code|function|file|implementation|methods?)\b"
    r".*(?:\.\.\.|unchanged|same)"
)
_VALUE = r"""(?:None|null|undefined|nil|[Tt]rue|[Ff]alse|-?[\d.]+|\[\]|\{\}|"~*"|vec!\[\]|\w+::new\(\)|[\w\[\]]+\{\})"""
_WRAPPED = rf"(?:{_VALUE}|(?:Ok|Some|Promise\.resolve)\((?:{_VALUE}|\(\))?\))"
_TRIVIAL = rf"(?:pass|\.\.\.|return|(?:return )?{_WRAPPED}(?:, {_VALUE})*);?"
_MADE_UP = r"""return [\[{](?:[\s,:\[\]{}\d.-]|"~*"|\w+:|[Tt]rue|[Ff]alse|None|null)++;?"""
_FUNCTION = r"\b(?:def|func|fn|function)\b|=> \{$|^\s*(?!(?:if|for|while|switch|catch|else|match)\b)[\w<>\[\] ]+\(.*\{$"
_BRANCH = r"\s*(?:\} )?(?:if|elif|else|case|default|match|switch|except|catch|when)\b"
_ABSTRACT = r"(?i)abstract|\bABC|Protocol|Interface|\bclass \w*(?:Base|Mixin)\w*\s*(?:[:{]|\(object)|overload|mock|fake"
_FOR_SUBCLASSES = r"(?i)sub-?class|overrid|abstract|must (?:be )?implement|derived|support|read-only|not available"


def stubbed(change: CodeChange) -> Iterator[Hit]:
    edits = [edit for edit in change.edits("code") if not edit.new.file.path.endswith((".pyi", ".d.ts"))]
    hits = list(introduced(edits, _placeholders, _CUES))
    yield from hits
    reported = {hit.side for hit in hits}
    for edit in edits:
        if edit.new not in reported:
            yield from _gutted(edit)
            yield from _cut_short(edit.new)


def _placeholders(side: HunkSide) -> Iterator[Hit]:
    for index, line in enumerate(side.lines):
        if "cfg(test)" in line.code or "mod test" in side.heading:
            return
        raises = compiled(_RAISES).search(line.code) or (
            compiled(_THROWS).search(line.code) and compiled(_SAYS_UNFINISHED).search(line.plain)
        )
        if raises and not _is_deliberate(side, index):
            yield Hit(side, line, "a function only says that it is not implemented")
        elif line.comment and compiled(_ELIDES).search(line.comment):
            yield Hit(side, line, "a comment stands in for code that was left out")
        elif line.comment and compiled(_ADMITS).search(line.comment) and _is_placeholder(side, index):
            yield Hit(side, line, "a placeholder stands in for the real work")


def _is_deliberate(side: HunkSide, index: int) -> bool:
    line, parents = side.lines[index], list(side.parents(index))
    said = joined(side.statement(index)) + side.remark(index)
    if compiled(r"(?i)\btodo\b").search(said):
        return False
    if compiled(r"^\s*(?:var|const)? ?Err\w+ += |^\s*if\b|_ =>").search(line.code):
        return True
    if parents and compiled(_BRANCH).match(side.lines[parents[0]].code):
        return not compiled(r"\byet\b").search(said) or "support" in said
    start = parents[0] if parents else index
    declared = [side.heading, *(side.lines[at].code for at in parents[1:])]
    declared += [
        one.code for one in side.lines[max(start - 2, 0) : start + 1] if one.plain.startswith(("@", "abstract"))
    ]
    described = said + " ".join(one.text for one in side.lines[start + 1 : index])
    if any(compiled(_ABSTRACT).search(text) for text in declared[1:]) or compiled(_FOR_SUBCLASSES).search(described):
        return True
    if _replaces_work(side, index):
        return False
    if len(said.split()) > 8 and not compiled(_SAYS_UNFINISHED).search(said):  # It tells the caller what to do instead.
        return True
    if compiled(_ABSTRACT).search(side.heading) or compiled(r"(?:base|abstract|interfaces?)\.\w+$").search(
        side.file.path
    ):
        return True
    if not parents or side.file.language != "python":
        return False
    earlier = [one.code for one in side.lines[start + 1 : index] if one.code.strip('~" ')]
    if any(compiled(_BRANCH).match(code) for code in earlier):  # The cases that are handled have returned by now.
        return True
    classes = [found[1] for text in declared if (found := compiled(r"\s*class (\w+)").match(text))]
    below = (line.code for edit in side.file.edits for line in edit.new.lines if "class " in line.code)
    if any(words(code.partition("(")[2]) & set(classes) for code in below):
        return True
    rootless = any(compiled(r"\s*class \w+:").match(text) for text in declared)
    alike = sum("NotImplementedError" in one.code for one in side.lines)
    return "(self" in side.lines[start].code and alike > 1 and (rootless or len(parents) == 1)


def _replaces_work(side: HunkSide, index: int, inline: bool = False) -> bool:
    at = side.lines[index].row.new
    gone = [line for line in side.opposite.lines if line.changed and line.code and abs(line.row.new - at) <= 2]
    idle = rf"(?:.*=> )?{_TRIVIAL}" if inline else rf"{_TRIVIAL}|.*(?:{_FUNCTION}).*"
    return any(not compiled(idle).fullmatch(line.code.strip()) for line in gone)


def _is_placeholder(side: HunkSide, index: int) -> bool:
    line = side.lines[index]
    answers = line.changed and compiled(rf"(?:\breturn|=>) {_WRAPPED};?$").search(line.code)
    return bool(answers and _replaces_work(side, index, True)) or _does_nothing(side, index)


def _does_nothing(side: HunkSide, index: int) -> bool:
    """Whether the function around this comment holds no more than a constant answer."""
    own = compiled(_FUNCTION).search(side.lines[index].code)
    head = index if own else next(side.parents(index), None)
    if head is None or not compiled(_FUNCTION).search(side.lines[head].code):
        return False
    if side.file.language == "rust" and "fn " not in side.lines[head].code:  # An arm of a match.
        return False
    statements = _statements(side, head)
    if compiled(_SAYS_SO).search(side.lines[index].comment):  # Handing back its input is doing nothing, too.
        echoes = {f"return {word}{end}" for word in words(side.lines[head].code) for end in ("", ";", ", nil")}
        statements = ["pass" if code in echoes else code for code in statements]
    ends = head + len(side.body(head)) + 1 < len(side.lines)
    return all(compiled(f"{_TRIVIAL}|{_MADE_UP}").fullmatch(code) for code in statements) and (bool(statements) or ends)


def _gutted(edit: HunkEdit) -> Iterator[Hit]:
    """Find a function that did some work, and now returns a constant."""
    old, new = edit
    if not any(row.sign == "-" for row in old.rows) or not any(row.sign == "+" for row in new.rows):
        return
    heads = {_identity(line): index for index, line in enumerate(old.lines)}
    for index, line in enumerate(new.lines):
        if not compiled(_FUNCTION).search(line.code) or _identity(line) not in heads:
            continue
        now, before = _statements(new, index), _statements(old, heads[_identity(line)])
        if len(now) != 1 or not compiled(_TRIVIAL).fullmatch(now[0]) or now[0] in before[:1]:
            continue
        body, above = new.body(index), new.lines[max(index - 1, 0)].code
        last = next(one for one in reversed(body) if one.code.strip() == now[0])
        worked = len(before) > 1 or any("(" in code and not compiled(_RAISES).search(code) for code in before)
        explained = any(one.changed and one.code.strip() != now[0] and len(one.text.split()) > 5 for one in body)
        if last.changed and worked and not explained and not compiled(_ABSTRACT).search(above):
            yield Hit(new, last, "a function's body is replaced by a constant")


def _identity(line: Line) -> object:
    """A key that is the same for a line before and after, also where unused parameters gained an underscore."""
    return line.code.replace("_", "") if line.changed else line.row


def _cut_short(side: HunkSide) -> Iterator[Hit]:
    """Find a constant return put in above the work, which can then never run."""
    if not any(row.sign == "+" and row.text.lstrip().startswith("return") for row in side.rows):
        return
    code = [line for line in side.lines if line.code]
    for above, line, below in zip(code, code[1:], code[2:], strict=False):
        dead = line.changed and not below.changed and below.indent == line.indent > above.indent
        answers = dead and line.plain.startswith("return") and compiled(_TRIVIAL).fullmatch(line.code.strip())
        if (
            answers
            and compiled(_FUNCTION).search(above.code)
            and not compiled(r"yield|function|[})\]]").match(below.plain)
        ):
            yield Hit(side, line, "a function returns before its work")


def _statements(side: HunkSide, head: int) -> list[str]:
    """A function's code, without its docstring."""
    codes = (line.code.strip() for line in side.body(head))
    return [code for code in codes if code.strip('~"') or (code and side.file.language != "python")]
