"""The user's own file for all projects."""

import os
import time
from pathlib import Path

import pytest

from eidos.views.instruction_patch import proposed_changes
from tests.support.instructed import Project

GUARD = {"advice": {"guard": True}}


def write(name, text):
    path = Path(name).expanduser()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize(
    ("harness", "name"),
    [("claude", "~/.claude/CLAUDE.md"), ("codex", "~/.codex/AGENTS.md"), ("gemini", "~/.gemini/GEMINI.md")],
)
def test_it_holds_the_sessions_of_its_own_harness_alone(store, harness, name):
    write(name, "Never force push.")
    project = Project(store, "Be kind.", **GUARD)
    own, other = project.session(harness=harness), project.session(harness="pi")
    assert not any(other.run("git push -f"))
    assert f"`{name}:1` says" in own.run("git push -f").deny
    own.run("git push -f")
    own.stop(), other.stop()
    assert [(one.instruction.path, one.applied, one.followed) for one in project.view().records] == [(name, 1, 0)]


def test_it_is_read_where_a_variable_moves_it_with_its_imports_and_again_after_a_change(store, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(write("~/work/CLAUDE.md", "@git.md").parent))
    write("~/work/git.md", "Never force push.")
    session = Project(store, "Be kind.", **GUARD).session(harness="claude")
    assert session.run("git push -f").deny
    write("~/work/git.md", "Never run `git stash`.")
    session.say("Go on")
    assert session.run("git stash").deny


def test_a_check_holds_only_in_a_project_that_has_its_task_or_its_stack(store):
    checks = ("npm test", "cargo fmt", "make lint", "make docs", "ruff check", "./verify.sh")
    write("~/.claude/CLAUDE.md", "\n".join(f"- Run `{one}` before committing." for one in checks))
    project = Project(store, "Be kind.", {"Cargo.toml": "", "Makefile": "lint:\n\ttrue\n"})
    assert [one.instruction.obligation.wanted[0] for one in project.view().records] == ["cargo fmt", "make lint"]


def test_the_project_overrules_a_preference_and_a_form_but_no_ban(store):
    write("~/.claude/CLAUDE.md", "- Use pnpm, not npm.\n- Use conventional commits.\n- Never run `npm publish`.")
    project = Project(store, "- Publish: `npm publish`\n- Commit format: `area: text`")
    assert [one.gist for one in project.view().records] == ["commit subjects are `area: text`", "never `npm publish`"]


def test_it_counts_from_its_last_change(store):
    later = time.time() + 3000
    os.utime(write("~/.claude/CLAUDE.md", "Never force push."), (later, later))
    project = Project(store, "Never run `git stash`.")
    session = project.session(harness="claude")
    session.run("git push -f"), session.run("git stash"), session.stop()
    assert [one.broken for one in project.view().records] == [1, 0]


def test_one_project_neither_calls_a_line_of_it_dead_nor_patches_it(store):
    write("~/.claude/CLAUDE.md", "- Use `make test`, not `pytest`\n- See `old/notes.md`\n")
    project = Project(store, "Be kind.", {"Makefile": "lint:\n\ttrue\n"})
    assert [one.problem for one in project.view().records] == [None]
    assert proposed_changes(store, project.view()) == []
