"""Test reports as evidence. A failure that names a finding's place shows its issue; a pass shows nothing."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from eidos.config.files import MEGABYTE, name_of, read_text
from eidos.core.errors import BadInput
from eidos.core.predictions import Outcome, Prediction
from eidos.core.text import excerpt
from eidos.sources.changes.anchors import mark_of
from eidos.sources.changes.history.outcomes import SHOWED, settle
from eidos.sources.changes.patterns import APPROVAL
from eidos.store.log import Store

LARGEST = 32 * MEGABYTE
_NEAR = 5
_LONGEST_TRACE = 20_000


class FailedTest(NamedTuple):
    """A test that failed. `place` is its file and class, and `trace` what it printed."""

    name: str
    place: str
    trace: str


def read_report(path: str) -> tuple[int, list[FailedTest]]:
    """How many tests a JUnit XML report holds, and those that failed."""
    text, name = read_text(path, LARGEST).lstrip(), name_of(path)
    if "<!ENTITY" in text:
        raise BadInput(f"{name} declares XML entities, which no test report needs")
    try:  # Runners let colour codes through, which XML forbids.
        root = ElementTree.fromstring(re.sub(r"[\x00-\x08\x0b-\x1f]|&#(?:x0*1[bB]|0*27);", "", text))
    except ElementTree.ParseError as error:
        raise BadInput(f"{name} is not valid XML: {error}") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    if root.tag not in ("testsuites", "testsuite"):
        raise BadInput(f"{name} is not a JUnit report: it starts with <{root.tag[:40]}>, not <testsuites>")
    cases = 0
    failed: list[FailedTest] = []
    for suite in root.iter():
        if suite.tag in ("testsuites", "testsuite"):
            attempts: dict[tuple[str | None, ...], list[ElementTree.Element]] = {}
            for case in suite.findall("testcase"):
                attempts.setdefault(tuple(map(case.get, ("file", "classname", "name"))), []).append(case)
            cases += len(attempts)
            # A runner may list each attempt of a test, and one that passed on its last has not failed.
            unpassed = (case for tries in attempts.values() if not _passed(tries[-1]) for case in tries)
            failed += filter(None, map(_failure, (suite, *unpassed)))
    return cases, failed


def _passed(case: ElementTree.Element) -> bool:
    return not any(result.tag in ("failure", "error", "skipped") for result in case)


def _failure(element: ElementTree.Element) -> FailedTest | None:
    """The failure of a test, or of a whole suite that could not run."""
    if not (faults := [result for result in element if result.tag in ("failure", "error")]):
        return None
    trace = "\n".join(f"{fault.get('message', '')}\n{fault.text or ''}" for fault in faults)
    place = f"{element.get('file', '')} {element.get('classname', '')}"
    return FailedTest(element.get("name", ""), place, trace[-_LONGEST_TRACE:].replace("\\", "/"))


def observe_failures(
    store: Store, predictions: Sequence[Prediction], failures: Sequence[FailedTest], root: str, whole: bool
) -> list[str]:
    """Settle the open findings that failures point at, and return their keys. The tests ran on the files in `root`.

    With `whole`, the tests are known to have run on these findings' change, so they settle verdicts on all of it too.
    """
    settled = []
    for one in predictions if failures else ():
        if one.observer is not None:
            continue
        if "mark" not in one.details:
            shown = failures[0] if whole else None
        else:
            lines = _lines_now(one, root)
            shown = next((failed for failed in failures if lines and _points_at(failed, one, lines)), None)
        if shown:
            seen = f"{SHOWED}: the test {excerpt(shown.name, 120)} failed"
            if settle(store, Outcome(one, float(one.name != APPROVAL), seen, uptake="ignored"), store.clock()):
                settled.append(one.key)
    return settled


def _lines_now(one: Prediction, root: str) -> list[int]:
    """The numbers of the lines where a finding now stands in the working tree. Empty if it has been put right."""
    path = os.path.realpath(os.path.join(root, one.evidence.get("path", "")))
    if not path.startswith(os.path.join(root, "")) or not os.path.isfile(path):
        return []
    sign, texts = one.details["sign"], read_text(path, LARGEST).split("\n")
    found = [number for number, text in enumerate(texts, 1) if mark_of(sign, text) == one.details["mark"]]
    return found if sign == "+" else [] if found else [one.details["line"]]


def _points_at(failed: FailedTest, one: Prediction, lines: list[int]) -> bool:
    """Whether a failure's trace passes the line, or its test is named for the function that holds it."""
    folders, _, file = one.evidence["path"].rpartition("/")
    frames = re.findall(rf'([\w.-]{{1,80}}/)?(?<![\w.-]){re.escape(file)}(?::|", line )(\d{{1,9}})', failed.trace)
    ours = [int(line) for folder, line in frames if not (folder and folders) or f"{folders}/".endswith(folder)]
    if any(abs(frame - line) <= _NEAR for frame in ours for line in lines):
        return True
    within, name = _terms(one.evidence.get("within", "")), _terms(failed.name.partition("[")[0])
    if not within.strip():
        return False
    same_module = _terms(file.partition(".")[0]) in _terms(failed.place)
    return name == within or (within in name and (same_module or len(within.split()) > 1))


def _terms(name: str) -> str:
    """The words of a name, between spaces, whatever its style."""
    parts = re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", name[:500])
    return f" {' '.join(part.lower() for part in parts if part.lower() != 'test')} "
