"""What should never have been saved: a debugger's stop, and the markers of a merge conflict."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.sources.changes.change import CodeChange, Hit, HunkSide, introduced, words

DEBUGGERS = {
    "python": r"(?<![\w.])(?<!def )breakpoint\(\)|\b(?:i?pdb|pudb|pdbpp|pytest|web_pdb|rdb)\.set_trace\(|"
    r"__import__\(\"~+\"\)\.set_trace|^\s*set_trace\(\)|\bIPython\.embed\(|\bdebugpy\.(?:breakpoint|wait_for_client)\(",
    "js": r"(?:^|[;{)])\s*debugger\s*(?:;|$|\})|\b(?:page|cy)\.pause\(\)|\b(?:cy|screen)\.debug\(\)",
    "go": r"\bruntime\.Breakpoint\(\)|^\s*spew\.Dump\(",
    "rust": r"\bdbg!\(",
    "ruby": r"\bbinding\.(?:pry|irb|break)\b|^\s*(?:byebug|debugger)$",
    "java": r"\bDebugger\.(?:Break|Launch)\(|\bxdebug_break\(|^\s*(?:dd|var_dump)\(\$",
}
_DEBUG_PRINT = r"""(?:print|console\.log|fmt\.Print(?:ln|f)|e?println!)\(f?["'`]\W{0,5}(?:DEBUG|HERE|XXX)\b"""
_DEBUGGER_CUES = words("breakpoint set_trace debug embed pause spew dbg binding byebug var_dump") | {
    "dd($",
    "here",
    "xxx",
}


def debugger(change: CodeChange) -> Iterator[Hit]:
    return introduced(change.edits("code", "test"), _stops, _DEBUGGER_CUES)


def conflict(change: CodeChange) -> Iterator[Hit]:
    edits = change.edits("code", "test", "pipeline", "config", "docs", "generated")
    return introduced(edits, _markers, ("<<<<<<<", ">>>>>>>"))


def _stops(side: HunkSide) -> Iterator[Hit]:
    form = DEBUGGERS.get(side.file.language)
    for index, line in enumerate(side.lines):
        prints = ("print" in line.code.lower() or "console" in line.code) and compiled(_DEBUG_PRINT).match(line.plain)
        if prints or (form and compiled(form).search(line.code)):
            guard = next((side.lines[above].plain for above in side.parents(index)), "")
            if not compiled(r"(?i)^if\b.*(?:debug|pdb|verbose|trace)").match(
                guard
            ):  # Behind a switch, it is a feature.
                yield Hit(side, line, "a debugging call is left in")


def _markers(side: HunkSide) -> Iterator[Hit]:
    """Find conflict markers. A row of equals signs alone is also a heading's underline, so only the arrows count."""
    fenced = opened = False
    for line in side.lines:
        fenced ^= side.file.role == "docs" and line.text.lstrip().startswith(("```", "~~~"))
        if (
            fenced
            or line.code.startswith("~")
            or not compiled(r"(?:<{7}|>{7})(?: (?!SEARCH|REPLACE)|$)").match(line.text)
        ):
            continue
        if line.text[0] == "<" or not opened:
            yield Hit(side, line, "conflict markers are left in")
        opened = line.text[0] == "<"
