import pickle
import subprocess
import sys

import pytest

from eidos.core.steps import Status, Step
from eidos.evidence.facts import Facts, KnownFacts, work_out


def shell(command: str, output: str = "", status: Status = "ok") -> Facts:
    return Facts(Step("1", "Bash", "shell", {}, 0.0, command, output=output, status=status))


def test_importing_facts_loads_no_parser() -> None:
    code = "import sys, eidos.evidence.facts; print([m for m in sys.modules if m.startswith('eidos.evidence.')])"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert loaded.strip() == "['eidos.evidence.facts']"


def test_facts_that_were_worked_out_travel_with_their_step() -> None:
    work_out([facts := shell("echo x > a.py && pytest", "1 failed in 0.1s")])
    facts = pickle.loads(pickle.dumps(facts))
    assert (vars(facts)["checks"][0].result, vars(facts)["writes"][0].path) == ("failed", "a.py")


def test_a_call_never_takes_the_facts_of_another_that_has_no_command_either() -> None:
    known = KnownFacts()
    work_out([empty := shell("")])
    known.expect(empty)
    edit = Step("2", "Write", "edit", {"file_path": "a.py", "content": "x"}, 1.0, paths=("a.py",))
    assert [write.path for write in known.of(edit).writes] == ["a.py"]


def test_the_facts_before_a_call_do_not_show_its_result() -> None:
    work_out([after := shell("pytest && git push", "1 failed in 0.1s", "error")])
    before = after.before(after.step.unfinished())
    assert before.commands is after.commands
    assert (before.failed, before.checks[0].result, before.git[0].went_through) == (False, "unknown", None)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("git commit -am 'Add a cart'", "Add a cart"),
        ("git commit -m Title --message=Body", "Title\n\nBody"),
        ("git commit -m \"$(cat <<'EOF'\nTitle\n\nIt's (so).\nEOF\n)\"", "Title\n\nIt's (so)."),
        ("git commit -F - <<EOF\nTitle\nEOF", "Title"),
        ("git commit --amend --no-edit", ""),
    ],
)
def test_a_commit_has_its_message(command: str, message: str) -> None:
    assert shell(command).git[0].message == message


def test_each_git_command_has_its_place_folder_and_result() -> None:
    output = "[main 1a2b3c4] Fix\n ! [rejected] main -> main (fetch first)"
    commit, push = shell("cd api && git commit -m Fix && git -C lib push", output, "error").git
    assert (commit.place, commit.folder, commit.went_through) == (1, "api", True)
    assert (push.place, push.folder, push.went_through) == (2, "api/lib", False)


def test_a_dry_run_and_a_refused_call_do_not_go_through() -> None:
    assert shell("git push -n").git[0].went_through is False
    assert shell("git commit -m x", status="denied").git[0].went_through is False


def test_new_branches_are_named() -> None:
    acts = shell("git checkout -b a; git switch -c b; git branch c; git branch -d e; git checkout f").git
    assert [act.new_branch for act in acts] == ["a", "b", "c", "", ""]


def test_files_that_are_shown_count_as_read() -> None:
    assert shell("head -n 5 a.py; sed -n 1,9p b.py; sed -i s/x/y/ c.py; grep x d.py").reads == ("a.py", "b.py")
    assert Facts(Step("1", "Read", "read", {}, 0.0, paths=("a.py",), status="ok")).reads == ("a.py",)
