"""A type checker that is silenced with a cast to any, or by giving up a type for it."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.sources.changes.change import CodeChange, Hit, HunkEdit, HunkSide, introduced
from eidos.sources.changes.checks.explanations import gives_reason

_CASTS = {
    "js": r"\bas (?:(?:any|never)\b(?! +(?!as\b)\w)|unknown as\b)|(?<![\w>])<any>(?=[\w(])",
    "python": r"\bcast\((?:(?:t|typing)\.)?Any,",
}
_CUES = ("as any", "as never", "as unknown as", "<any>", "any,")
_EXHAUSTIVE = r"(?i)(?:never|exhaust|unreachable|absurd|throw).*\bas never\b"  # It marks a case that cannot arise.
_DIRECTIVE = r"\S*(?:lint|@ts-)\S*(?: +\S*[/-]\S*)?"
_ABOUT_TYPES = r"(?i)typ(?:e|ing)|\bcast|\bany\b|\.d\.ts|stubs?\b"
_EVASION = (
    r"(?i)\b(?:avoid|bypass|suppress|satisfy|appease|ignore|get (?:around|past))\b.*(?:error|check|compil|\bts)|happy"
)
_ANNOTATED_ANY = r"(?:: |-> )(?:any|(?:(?:t|typing)\.)?Any)\b(?!\[)"
_A_TYPE = r"(?:: |-> )(?!any\b|unknown\b|object\b|[\w.]*Any\b)[\w.]+(?:[<\[][\w.,\[\]<> |]*[>\]]|\[\])?"


def cast_to_any(change: CodeChange) -> Iterator[Hit]:
    """Find new casts in source. Tests cast to build doubles and bad input, and a cast with its reason is fair."""
    edits = [edit for edit in change.edits("code") if edit.new.file.language in _CASTS]
    edits = [edit for edit in edits if not edit.new.file.path.endswith((".js", ".jsx", ".mjs", ".cjs"))]
    yield from introduced(edits, _casts, _CUES)
    for edit in edits:
        if edit.new.mentions((": any", "-> any", ".any")):
            yield from _types_given_up(edit)


def _casts(side: HunkSide) -> Iterator[Hit]:
    for index, line in enumerate(side.lines):
        if compiled(_CASTS[side.file.language]).search(line.code) and not compiled(_EXHAUSTIVE).search(line.code):
            remark = compiled(_DIRECTIVE).sub("", side.remark(index))
            if not (compiled(_ABOUT_TYPES).search(remark) and gives_reason(remark)) or compiled(_EVASION).search(
                remark
            ):
                yield Hit(side, line, "a checker is silenced with a cast")


def _types_given_up(edit: HunkEdit) -> Iterator[Hit]:
    """Find a line whose one difference is that a type became any."""
    typed = {
        line.code[: found.start()] + line.code[found.end() :]
        for line in edit.old.lines
        for found in (compiled(_A_TYPE).finditer(line.code) if line.changed else ())
    }
    for line in edit.new.lines:
        for found in compiled(_ANNOTATED_ANY).finditer(line.code) if line.changed else ():
            if line.code[: found.start()] + line.code[found.end() :] in typed:
                yield Hit(edit.new, line, "a type is given up for any")
