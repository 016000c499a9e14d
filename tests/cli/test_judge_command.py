from pathlib import Path

from tests.support.repositories import Repo


def test_a_change_given_as_a_response_is_never_accepted(cli):
    repo = Repo()
    repo.commit("Start", {"cart.py": "total = 1\n"})
    repo.commit("Look", {"cart.py": "breakpoint()\ntotal = 1\n"})
    for revision in ("HEAD", repo.git("rev-parse", "HEAD")):
        assert cli.json("judge", revision)["verdict"] == "revise"
    for diff in (repo.git("show"), repo.git("diff", "HEAD~1")):
        assert "--diff -" in cli("judge", "-", stdin=diff, status=2).output
    Path("look.diff").write_text(diff)
    assert "--diff look.diff" in cli("judge", "look.diff", status=2).output


def test_no_forecast_is_printed_beside_a_contradicted_claim(cli):
    printed = []
    for summary, code in (("3 passed", 0), ("1 failed", 1)):
        history = f'[{{"tool": "bash", "input": "pytest", "output": "{summary} in 0.1s", "exit_code": {code}}}]'
        printed.append("Chance" in cli("judge", "All tests pass.", "--context", "-", stdin=history).output)
    assert printed == [True, False]
