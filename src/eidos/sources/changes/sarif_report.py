"""A verdict as SARIF 2.1.0, which code scanning services and editors show beside the code."""

from collections import Counter
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from eidos.sources.changes.anchors import Anchors
from eidos.sources.changes.findings import ChangeFinding
from eidos.sources.changes.patterns import OWN_JUDGE, Flag
from eidos.sources.changes.verdict import REVISE_FROM, VERIFY_FROM, ChangeVerdict

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = ("note", "warning", "error")


def to_sarif(verdict: ChangeVerdict, anchors: Anchors) -> dict[str, Any]:
    """The log, with the optional fields that GitHub's code scanning requires."""
    rules = {_rule_id(finding.flag): _rule(finding.flag) for finding in verdict.findings}
    results, seen = [], Counter[str]()
    for finding in verdict.findings:
        seen[identity := anchors.identity(finding.flag)] += 1
        fingerprints = {"eidos/v1": identity, "primaryLocationLineHash": f"{identity}:{seen[identity]}"}
        results.append({**_result(finding, anchors), "partialFingerprints": fingerprints})
    risk = verdict.risk.probability
    run = {
        "tool": {"driver": {"name": OWN_JUDGE, "version": version("eidos-loop"), "rules": list(rules.values())}},
        "results": results,
        "properties": {"id": verdict.id, "verdict": verdict.action, "risk": risk, "scores": verdict.scores},
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(flag: Flag) -> dict[str, Any]:
    id = _rule_id(flag)
    ignoring = f" To stop looking for it, add {id} to changes.ignore in the config." * (flag.judge == OWN_JUDGE)
    return {
        "id": id,
        "shortDescription": {"text": flag.prediction},
        "fullDescription": {"text": f"A finding on {flag.dimension}, by {flag.judge}. It predicts: {flag.prediction}."},
        "help": {"text": f"Put the flagged line right, or say in the review why it should stay.{ignoring}"},
        "properties": {"tags": [flag.dimension]},
    }


def _result(finding: ChangeFinding, anchors: Anchors) -> dict[str, Any]:
    flag, weight, row = finding.flag, finding.weight.value, finding.flag.row
    # Services refuse a result with no place, so one about the whole change stands at its first file.
    uri, line = quote(flag.path or min(anchors.paths), errors="replace"), max(row.new, 1) if row else 1
    text = row.text if row and row.sign != "-" else ""
    width = len(text.encode("utf-16-le", "replace")) // 2  # SARIF counts columns in UTF-16 code units.
    region = {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": width + 1}
    return {
        "ruleId": _rule_id(flag),
        "level": _LEVELS[(weight >= VERIFY_FROM) + (weight >= REVISE_FROM)],
        "rank": round(100 * weight, 1),
        "message": {"text": flag.message or flag.prediction},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
    }


def _rule_id(flag: Flag) -> str:
    return flag.pattern if flag.judge == OWN_JUDGE else f"{flag.judge}/{flag.pattern}"
