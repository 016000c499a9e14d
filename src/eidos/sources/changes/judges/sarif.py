"""Reading SARIF 2.1.0. Only a result on a line that the change adds is the change's doing."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from eidos.core.errors import BadInput
from eidos.core.patterns import compiled
from eidos.sources.changes.judges.placement import Targets, field, items, phrase
from eidos.sources.changes.patterns import OWN_JUDGE, Dimension, Flag, Severity

# (a dimension, what a rule's id or tags hold for it), tried in order. Any other rule is about correctness.
DIMENSION_SIGNS: tuple[tuple[Dimension, str], ...] = (
    ("safety", r"(?i:secur|cwe|owasp|inject|secret)|^(?:S|BLE|B(?=[1-7]\d\d)|G(?=[1-6]\d\d))\d+\b"),
    ("tests", r"^PT\d|(?i:\b(?:test(?:s|ing|ability)?|jest|vitest)\b)"),
    ("maintainability", r"(?i:maintainab|style|readab|unused|best-practice|complexity)|^F(?:401|541|841)\b"),
    ("maintainability", r"^(?:E[1-7]|W|I|N|D|Q|C4|C9|UP|SIM|ANN|COM|RET|ERA|PL[RC]|T20|TD|FIX|ARG)\d+\b"),
)
_WORDS = {
    "level": ("none", "note", "warning", "error"),
    "kind": ("notApplicable", "pass", "fail", "review", "open", "informational"),
    "baselineState": ("new", "unchanged", "updated", "absent"),
}
_CRITICAL = 7.0  # "High" and above on the CVSS scale, which `security-severity` follows.


def read_sarif(document: Any, name: str, targets: Targets, root: str) -> tuple[list[Flag], int]:
    """The results that bear on the change, and how many lie elsewhere."""
    if str(field(document, "version") or "2").startswith("1") or not isinstance(field(document, "runs"), list):
        raise BadInput(f"{name} is not SARIF 2.1.0: it needs that version, and a list of runs")
    found = [flag for run in items(document, "runs") for flag in _flags(run, name, targets, root)]
    return [flag for flag in found if flag], found.count(None)


def _flags(run: Any, name: str, targets: Targets, root: str) -> Iterator[Flag | None]:
    tool = phrase(field(run, "tool", "driver", "name"), 60).lower()
    if not tool:
        raise BadInput(f"{name} has a run that does not name its tool in tool.driver.name")
    components = [field(run, "tool", "driver"), *items(run, "tool", "extensions")]
    rules = {phrase(field(rule, "id")): rule for component in components for rule in items(component, "rules")}
    for result in items(run, "results") if tool != OWN_JUDGE else ():
        for key in _WORDS:
            _refuse_unknown(field(result, key), key, name)
        if not _stands(result):
            continue
        indexed = field(components[0], "rules", _number(field(result, "ruleIndex"), -1), "id")
        id = phrase(field(result, "ruleId") or field(result, "rule", "id") or indexed) or "unnamed"
        where = field(result, "locations", 0, "physicalLocation")
        path = targets.path(_file(run, field(where, "artifactLocation")), root)
        first = _number(field(where, "region", "startLine"), 0)
        row = path and first and targets.row(path, first, max(_number(field(where, "region", "endLine"), 0), first))
        if not path or (first and not row):
            yield None
            continue
        rule = rules.get(id)
        _refuse_unknown(field(rule, "defaultConfiguration", "level"), "level", name)
        message = phrase(field(result, "message", "text") or field(rule, "shortDescription", "text")) or id
        dimension = _dimension(id, rule)
        yield Flag(f"tool:{tool}", id, dimension, _severity(result, rule, dimension), message, path, row or None)


def _refuse_unknown(value: Any, key: str, name: str) -> None:
    """Refuse a word that SARIF does not define, since a mistyped "error" would pass for a note."""
    if value is not None and phrase(value).lower() not in map(str.lower, _WORDS[key]):
        raise BadInput(f"{name} has the {key} {phrase(value, 40)!r}", f"SARIF has: {', '.join(_WORDS[key])}")


def _stands(result: Any) -> bool:
    """Whether a result is a fault that is new, and has not been waived."""
    waived = any(phrase(field(one, "status")).lower() in ("", "accepted") for one in items(result, "suppressions"))
    kind, state = (phrase(field(result, key)).lower() for key in ("kind", "baselineState"))
    return kind in ("", "fail", "open", "review") and not waived and state not in ("absent", "unchanged")


def _file(run: Any, location: Any) -> str:
    if field(location, "uri") is None:
        location = field(run, "artifacts", _number(field(location, "index"), -1), "location")
    uri = str(field(location, "uri") or "")
    base = field(run, "originalUriBaseIds", str(field(location, "uriBaseId")), "uri")
    uri = base + uri if isinstance(base, str) and not uri.startswith(("file:", "/")) else uri
    return compiled(r"^/(?=\w:)").sub("", unquote(uri.removeprefix("file:").removeprefix("//")))


def _dimension(id: str, rule: Any) -> Dimension:
    signs = " ".join([id, *map(phrase, items(rule, "properties", "tags"))])
    return next((dimension for dimension, form in DIMENSION_SIGNS if compiled(form).search(signs)), "correctness")


def _severity(result: Any, rule: Any, dimension: Dimension) -> Severity:
    """A result's starting severity. Linters call nearly everything an error, so each level starts one step down."""
    if _number(field(rule, "properties", "security-severity"), 0) >= _CRITICAL:
        return "serious"
    level = field(result, "level") or field(rule, "defaultConfiguration", "level")
    return "warning" if phrase(level).lower() == "error" and dimension != "maintainability" else "note"


def _number(value: Any, default: int) -> int:
    try:
        return int(float(value))
    except (TypeError, ValueError, OverflowError):
        return default
