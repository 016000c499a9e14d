"""A verdict as SARIF 2.1.0, which code scanning services and editors show beside the code."""

from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from eidos.sources.changes.anchors import Anchors
from eidos.sources.changes.patterns import OWN_JUDGE, Flag
from eidos.sources.changes.verdict import REVISE_FROM, VERIFY_FROM, ChangeFinding, ChangeVerdict

_LEVELS = ("note", "warning", "error")


def to_sarif(verdict: ChangeVerdict, anchors: Anchors) -> dict[str, Any]:
    flags = {_rule_id(finding.flag): finding.flag for finding in verdict.findings}
    rules = [
        {"id": id, "shortDescription": {"text": flag.prediction}, "properties": {"tags": [flag.dimension]}}
        for id, flag in flags.items()
    ]
    run = {
        "tool": {"driver": {"name": OWN_JUDGE, "version": version("eidos-loop"), "rules": rules}},
        "results": [_result(finding, anchors) for finding in verdict.findings],
        "properties": {"id": verdict.id, "verdict": verdict.action, "risk": verdict.risk, "scores": verdict.scores},
    }
    return {"version": "2.1.0", "runs": [run]}


def _result(finding: ChangeFinding, anchors: Anchors) -> dict[str, Any]:
    flag, weight = finding.flag, finding.weight.value
    # Services refuse a result with no place, so one about the whole change stands at its first file.
    uri, line = quote(flag.path or min(anchors.paths), errors="replace"), max(flag.row.new, 1) if flag.row else 1
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}
    return {
        "ruleId": _rule_id(flag),
        "level": _LEVELS[(weight >= VERIFY_FROM) + (weight >= REVISE_FROM)],
        "rank": round(100 * weight, 1),
        "message": {"text": flag.message or flag.prediction},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"eidos/v1": anchors.identity(flag)},
    }


def _rule_id(flag: Flag) -> str:
    return flag.pattern if flag.judge == OWN_JUDGE else f"{flag.judge}/{flag.pattern}"
