import pytest

from eidos.evidence.diffs import read_diff
from eidos.sources.changes.patterns import OFTEN_FIXED, PATTERNS, find_flags
from tests.support.diffs import cases

CASES = list(cases())


@pytest.mark.parametrize("case", CASES, ids=[case.name for case in CASES])
def test_a_change_gets_its_own_pattern_and_no_other(case):
    assert {flag.pattern for flag in find_flags(read_diff(case.diff))} == {case.label} - {"clean"}


def test_every_pattern_has_a_case():
    assert {case.label for case in CASES} == {"clean", *PATTERNS} - {OFTEN_FIXED}


def test_windows_line_endings_change_nothing():
    for case in CASES:
        assert read_diff(case.diff.replace("\n", "\r\n")) == read_diff(case.diff)
