import re

import pytest

from eidos.evidence.runners.ci import STATES, ci_status
from eidos.evidence.shell.commands import split


def test_each_state_matches_its_example():
    assert [example for _, pattern, example in STATES if not re.search(pattern, example)] == []


@pytest.mark.parametrize(
    ("command", "output", "result"),
    [
        ("gh pr checks 3", "lint\tpass\t9s\nunit\tskipping\t0", "passed"),
        ("gh pr checks 3", "lint\tpass\t9s\nunit\tfail\t4s\ne2e\tpending\t0", "failed"),
        ("gh pr checks --watch", "unit\tpending\t0\nunit\tpass\t1m", "passed"),
        ("gh run list -L 2", "completed\tsuccess\tCap it\ncompleted\tfailure\tTry it", "passed"),
        ("gh run list -L 2", "queued\t\tCap it\ncompleted\tsuccess\tTry it", "unknown"),
        ("gh run watch 7", "* unit (ID 1)\nRefreshing run status\n✓ unit in 4s (ID 1)", "passed"),
        ("gh run watch 7 --exit-status > /dev/null", "", "passed"),
        ("gh run view 7", "✓ unit in 4s\nANNOTATIONS\nX an old warning", "passed"),
        ("gh pr view --json statusCheckRollup", '[{"conclusion":"SUCCESS"},{"conclusion":"FAILURE"}]', "failed"),
        ("gh run view 7 --log", "X is printed by a test", None),
        ("gh pr view 3", "state:\tOPEN\n✓ Checks passing", None),
    ],
)
def test_the_state_of_ci_is_read(command, output, result):
    status = ci_status(split(command), output, True)
    assert (status and status.result) == result
