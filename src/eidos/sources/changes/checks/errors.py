"""An error that is caught and dropped. One that is expected, logged, passed on or explained is handled."""

import re
from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.sources.changes.change import CodeChange, Hit, HunkEdit, HunkSide, Line, introduced, joined, words

_CUES = ("except", "catch", "suppress(", "rescue", "err", "_ =", "_ :=", ".ok();", "recover()")
_DROPPED = "an error is caught and dropped"
_NOTHING = r"""(?:None|null|undefined|nil|[Ff]alse|[Tt]rue|0(?:\.0)?|\[\]|\{\}|\(\{\}\)|\(\)|""|''|void 0)"""
_SILENT = rf"(?:pass|\.\.\.|continue|next|return(?: {_NOTHING})?|nil|)"
_DEFAULTS = rf"[\w.]+ = {_NOTHING};?"
_BROAD = {"Exception", "BaseException", "Throwable", "RuntimeException", "StandardError", "AssertionError"}
# Errors that programs provoke on purpose, to learn that something is absent, finished or malformed.
_EXPECTED = (
    r"NotFound|Exist|NoSuch|Lookup|Key(?:Error|board)|Index|Attribute|Import|Stop|Cancel|Interrupt|Empty|Full|Timeout"
    r"|Value|Type|OSError|Pipe|EOF|Exit|Decode|Format|Parse|Disconnect|Closed|Reset|ENOENT|Blocking|Permission|ignored"
    r"|ZeroDivision|Overflow|NotImplemented"
)
_CLEANUP = (
    r"(?i)(?:close|remove\w*|unlink|rollback|shutdown|kill|stop|cancel|disconnect|dispose|wait|join|send|flush|play"
    r"|setenv|deadline|print\w*|writeln!|write!|\bw\.write|writestring|try_init|dotenv|set_logger|recv)\("
)
_NO_REASON = (
    r"(?i)\b(?:todo|fixme|for now|later|tests?|ci|whatever|flaky|sometimes|just ignore|move on"
    r"|should ?n[o']t happen|never happens?)\b"
)
_REPORTS = r"^\s*(?:raise|throw|sys\.exit|(?:self\.)?_?log\w*\.\w+|print)\b"
_FILLER = words("ignore ignored ignoring swallow silently error errors exception exceptions any all the it and just")
_HAS_EFFECT = (
    r"(?i)(?:^|[.:])(?:write|save|store|persist|commit|exec|insert|update|delete|create|put|publish|upload|sync|migrate"
    r"|apply|charge|validate|verify|decode|encode|unmarshal|scan|run)\w*$"
)
_FALLIBLE = (
    r"\b(?:json|yaml|xml|strconv|os|io|ioutil|http|db|tx|sql|time|url|fs|File)"
    r"(?:\.|::)(?!Lookup|Getenv|UserHome|Hostname)"
)


def swallowed(change: CodeChange) -> Iterator[Hit]:
    yield from introduced(change.edits("code"), _handlers, _CUES)
    yield from introduced(change.edits("test"), _muffled_checks, ("except", "catch", "suppress("))
    for edit in change.edits("code"):
        if edit.new.file.language in ("go", "rust") and not edit.new.file.holds_tests(edit.new):
            yield from _discards(edit)
        yield from _unchecked(edit)


def _handlers(side: HunkSide) -> Iterator[Hit]:
    drops = _BY_LANGUAGE.get(side.file.language)
    for index, line in enumerate(side.lines if drops else ()):
        if drops and drops(side, index) and not _is_explained(side, index):
            body = side.body(index)
            yield Hit(side, next((one for one in (line, *body) if one.changed), line), _DROPPED)


def _muffled_checks(side: HunkSide) -> Iterator[Hit]:
    """Find a dropped error in a test, where the block that it guards holds an assertion."""
    for hit in _handlers(side):
        at = side.lines.index(hit.line)
        near = side.lines[max(at - 6, 0) : at + 3]
        start = max((n for n, line in enumerate(near) if compiled(r"\s*(?:try\b|with )").match(line.code)), default=0)
        guarded = [line.code for line in near[start:] if line.indent > near[start].indent]
        if any(compiled(r"\b(?:self\.)?(?:assert|expect)").search(code) for code in guarded):
            yield hit


def _python(side: HunkSide, index: int) -> bool:
    line = side.lines[index]
    if found := compiled(r"\s*(?:async )?with .*\bsuppress\((.*)\)").match(line.code):
        return bool(words(found[1]) & _BROAD) and not compiled(_CLEANUP).search(joined(side.body(index)))
    found = compiled(r"\s*except\b\*?([^:]*):").match(line.code)
    body = found and (line.text[found.end() : len(line.code)].strip() or joined(side.body(index)))
    if not found or not body or not compiled(f"{_SILENT}|{_DEFAULTS}").fullmatch(body) or _only_cleans_up(side, index):
        return False
    if not line.changed and any(one.changed for one in side.body(index)) and _had(side, _REPORTS):
        return True
    if not found[1].strip() or words(found[1]) & _BROAD:
        return not _is_probe(side, index, body) and "import " not in joined(_guarded(side, index))
    return body in ("pass", "...") and not compiled(_EXPECTED).search(found[1])


def _braced(side: HunkSide, index: int) -> bool:
    if "catch" not in side.lines[index].code:
        return False
    code = " ".join(line.code.strip() for line in side.lines[index : index + 6] if line.code)
    reach = len(side.lines[index].code.strip())
    handler = rf"(?:(?:async )?(?:\(\w*(?:: \w+)?\)|\w+) ?=>|function ?\(\w*\)) ?(?:\{{ ?{_SILENT};? ?\}}|{_NOTHING})"
    if (found := compiled(rf"\.catch\( ?(?:{handler}|noop),? ?\)").search(code)) and found.start() < reach:
        fallback = compiled(r"^(?:const|let|var|return)\b").match(code) and not compiled(r"=> ?\{ ?\}").search(found[0])
        fallback = fallback and not _had(side, f"^\\s*{re.escape(code[: found.start()])};?$")
        return not fallback and not compiled(_CLEANUP).search(code[: found.start()])
    found = compiled(rf"(?<![\w.])catch ?(?:\(([^)]*)\))? ?\{{ ?({_SILENT});? ?\}}").search(code)
    if not found or found.start() >= reach or compiled(_EXPECTED).search(found[1] or ""):
        return False
    return not _only_cleans_up(side, index) and not _is_probe(side, index, found[2])


def _go(side: HunkSide, index: int) -> bool:
    code = " ".join(line.code.strip() for line in side.lines[index : index + 5] if line.code)
    if not side.lines[index].code:
        return False
    if compiled(r"_ = err\b|(?:defer func\(\) \{ )?(?:_ = )?recover\(\) \}").match(code):
        return True
    found = compiled(r"if (?:[^{]*; )?err != nil \{ ?(|return nil|return [^,{}]+, nil|continue) ?\}").match(code)
    if found and found[1] == "return nil":  # Without an error to return, nil is how a function says that it failed.
        signature = next((side.lines[at].code for at in side.parents(index) if "func" in side.lines[at].code), "")
        return "error" in (signature or side.heading or "error")
    return bool(found and (found[1] != "continue" or _had(side, r"return .*\berr\b")))


def _rust(side: HunkSide, index: int) -> bool:
    line = side.lines[index]
    code = " ".join(one.code.strip() for one in side.lines[index : index + 4] if one.code)
    silent = r"Err\(_\w*\) => (?:\{ ?\}|\(\)|(?:return )?Ok\(\(\)\))|if let Err\(_\w*\) = [^{]*\{ ?\}"
    gives_up = compiled(r"Err\(_\w*\) => (?:continue|(?:return )?(?:None|Ok\(\w+(?:::\w+\(\))?\)))").match(code)
    if line.changed and gives_up and _had(side, r"Err\(\w+\) => .*\bErr\("):
        return True
    return bool(line.code and compiled(silent).match(code) and not side.file.holds_tests(side))


def _ruby(side: HunkSide, index: int) -> bool:
    code = side.lines[index].code
    if compiled(r"\S rescue nil$").search(code):
        return True
    broad = compiled(r"\s*rescue(?: (?:Exception|StandardError))?(?: => \w+)?$").match(code)
    return bool(broad and index + 1 < len(side.lines) and compiled(_SILENT).fullmatch(joined(side.body(index))))


_BY_LANGUAGE = {"python": _python, "js": _braced, "java": _braced, "go": _go, "rust": _rust, "ruby": _ruby}


def _discards(edit: HunkEdit) -> Iterator[Hit]:
    """Find an error that Go or Rust code assigns to nothing. A diff shows no types, so this needs further evidence."""
    old, new = edit
    if not new.mentions(("_ =", "_ :=", ".ok()", "unwrap_or")):
        return
    before = [line for line in old.lines if line.changed]
    checked = {
        _callee(line) for line in before if compiled(r"\berr\b|\?[;.)]|\?$|\.unwrap\(|\.expect\(").search(line.code)
    }
    checked |= {_callee(line) for line in before if compiled(r"\s*(?:return|match|if let Err)\b").match(line.code)}
    unchanged = {line.plain for line in before}
    for index, line in enumerate(new.lines):
        if not line.changed or line.plain in unchanged or not _callee(line) or _is_explained(new, index):
            continue
        blank = compiled(r"\s*(?:let |(?:[\w.]+, )*)_ :?= [\w.:]+!?\(|\s*(?!let |return )[^=]*\.ok\(\);").match(
            line.code
        )
        defaulted = compiled(r"\.unwrap_or(?:_default\(|\()|\.ok\(\)").search(line.code)
        if (blank or defaulted) and _callee(line) in checked and (blank or _had(new, r"\?[;.)]|\?$")):
            yield Hit(new, line, "an error that was checked is now discarded")
        elif blank and not compiled(_CLEANUP).search(line.code) and _can_fail(line):
            yield Hit(new, line, "an error is discarded")


def _unchecked(edit: HunkEdit) -> Iterator[Hit]:
    """Find a call that stays, and loses what made its failure count."""
    old, new = edit
    if not old.mentions(("check=true", "err :=", "err =")):
        return
    gone = [line.plain for line in old.lines if line.changed]
    relaxed = {compiled(r",? ?check=(?:True|False)").sub("", text) for text in gone if "check=True" in text}
    relaxed |= {
        found[1] for text in gone if (found := compiled(r"(?:if )?err :?= (.*\))(?:; err != nil \{)?$").match(text))
    }
    handled = any(line.changed and compiled(r"returncode|\berr\b|check=True").search(line.code) for line in new.lines)
    for index, line in enumerate(new.lines if relaxed and not handled else ()):
        if (
            line.changed
            and compiled(r",? ?check=False").sub("", line.plain) in relaxed
            and not _is_explained(new, index)
        ):
            yield Hit(new, line, "an error that was checked is now discarded")


def _can_fail(line: Line) -> bool:
    return bool(compiled(_FALLIBLE).search(line.code) or compiled(_HAS_EFFECT).search(_callee(line)))


def _callee(line: Line) -> str:
    found = compiled(r"(?<![\w.:])(?!(?:Ok|Err|Some|func)\b)([A-Za-z_][\w.:]*)(?:<\w+>)?!?\(").search(line.code)
    return found[1] if found else ""


def _had(side: HunkSide, form: str) -> bool:
    return any(line.changed and compiled(form).search(line.code) for line in side.opposite.lines)


def _had_lines(side: HunkSide, texts: set[str]) -> bool:
    return bool(texts) and texts <= {line.plain for line in side.opposite.lines if line.changed}


def _guarded(side: HunkSide, index: int) -> list[Line]:
    """The statements of the `try` that this handler belongs to."""
    for above in range(index, max(index - 20, -1), -1):
        if compiled(r"\s*try\b").match(side.lines[above].code):
            return [line for line in side.lines[above + 1 : index] if line.code] or side.lines[above : above + 1]
    return []


def _only_cleans_up(side: HunkSide, index: int) -> bool:
    guarded = _guarded(side, index)
    return len(guarded) == 1 and compiled(r"\.(?:close|kill|unlink\w*|dispose)\(").search(guarded[0].code) is not None


def _is_probe(side: HunkSide, index: int, body: str) -> bool:
    """Whether the failure is the function's answer, as in `is_valid` or `tryParse`."""
    if not body.startswith("return") or body.lower() == "return true":
        return False
    above = " ".join(side.lines[parent].code for parent in side.parents(index)) or side.heading
    named = compiled(r"\b_?(?:is|has|can|try|safe|maybe|supports)(?:_|[A-Z])|(?:_or_none|OrNull|[eE]xists)\b").search(
        above
    )
    return bool(named) or (body.lower() == "return false" and "return true" in joined(_guarded(side, index)).lower())


def _is_explained(side: HunkSide, index: int) -> bool:
    remark = " ".join([side.remark(index), *(line.comment for line in side.body(index))]).lower()
    if "best effort" in remark.replace("-", " "):
        return True
    guarded = {line.plain for line in _guarded(side, index)}
    if "except" in side.lines[index].code and words(side.lines[index].code) & _BROAD and _had_lines(side, guarded):
        return False  # Work that used to fail aloud now fails in silence, whatever the reason.
    return len(words(remark) - _FILLER) >= 4 and not compiled(_NO_REASON).search(remark)
