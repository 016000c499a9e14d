"""Holding the agent to its instructions."""

from pathlib import Path

from eidos.sources.instructions import compiling
from tests.support.instructed import Project

TESTS = "# Rules\n\nRun `make test` before committing.\n"
COMMIT = "git commit -am Change"
GUARD = {"advice": {"guard": True}}


def edited(project):
    session = project.session()
    session.edit()
    return session


def test_a_commit_without_its_check_is_denied_with_the_command_and_the_line(store):
    project = Project(store, TESTS, **GUARD)
    session = edited(project)
    assert "Run `make test`: it has not run since the last edit. `AGENTS.md:3` says" in session.run(COMMIT).deny
    session.run("make test")
    assert not any(session.run(COMMIT))
    session.stop()
    assert project.counts() == [(1, 1)]


def test_a_line_that_runs_the_check_first_and_a_commit_with_no_edit_go_through(store):
    project = Project(store, TESTS, **GUARD)
    assert not any(project.session().run(COMMIT))
    assert not any(edited(project).run(f"make test && {COMMIT}"))


def test_an_edit_through_the_shell_calls_for_the_check_too(store):
    session = Project(store, TESTS, **GUARD).session()
    session.run("make test > test.log")
    assert not session.run(COMMIT).deny
    session.run("sed -i s/1/2/ app.py")
    assert session.run(COMMIT).deny


def test_without_the_guard_the_agent_is_told_once_a_session(store):
    session = Project(store, "Never force push.").session()
    first, second = session.run("git push -f"), session.run("git push --force")
    assert (first.deny, any(second)) == ("", False)
    assert (
        first.context
        == "Eidos: This breaks an instruction: never `git push --force`. `AGENTS.md:1` says `Never force push.`."
    )


def test_a_ban_is_denied_but_a_preference_or_a_form_is_only_told(store):
    rules = "- Use pnpm, not npm.\n- Prefer rg over grep.\n- Use conventional commits.\n- Never edit `dist/`."
    session = Project(store, rules, **GUARD).session()
    replies = [session.run("npm i"), session.run("grep x a"), session.run(COMMIT), session.edit("dist/a.js")]
    assert [(bool(one.deny), bool(one.context)) for one in replies] == [(1, 0), (0, 1), (0, 1), (1, 0)]


def test_a_commit_on_a_forbidden_branch_is_denied_by_what_is_checked_out(store):
    session = Project(store, "Never commit directly to main.", **GUARD).session()
    assert not session.run(f"git switch -c topic && {COMMIT}").deny
    assert session.run(COMMIT).deny


def test_a_check_that_an_installed_git_hook_runs_is_not_demanded(store):
    project = Project(store, TESTS, **GUARD)
    hook = project.repo.folder / ".git/hooks/pre-commit"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\nmake test\n")
    hook.chmod(0o755)
    assert not edited(project).run(COMMIT).deny
    assert edited(project).run(f"{COMMIT} --no-verify").deny


def test_a_dead_or_harmful_line_is_not_enforced(store):
    project = Project(store, f"{TESTS}\nUse `fd`, not `find`.", {"Makefile": "check:\n\ttrue\n"}, **GUARD)
    assert not any(edited(project).run(COMMIT))
    assert project.session().run("find .").deny
    for _ in range(5):
        session = project.session()
        session.run("fd x", "bash: fd: command not found", 127)
        session.stop()
    assert not any(project.session().run("find ."))
    assert [one.problem for one in project.view().records] == ["dead", "harmful"]


def test_an_instruction_that_is_always_overridden_goes_quiet_and_is_flagged(store):
    project = Project(store, TESTS, **GUARD)
    for session in [edited(project) for _ in range(3)]:
        assert [bool(session.run(COMMIT).deny) for _ in range(2)] == [True, False]
        session.stop()
    assert not any(edited(project).run(COMMIT))
    assert [(one.quiet, one.broken) for one in project.view().records] == [(True, 3)]


def test_a_check_that_a_turn_left_out_comes_up_at_the_next_prompt_or_with_the_guard_at_the_stop(store):
    project = Project(store, "After any change, run `make test`.")
    session = edited(project)
    assert not any(session.stop())
    assert "Run `make test`" in session.say("Next").context
    project.config = project.config._replace(user=GUARD)
    assert "Run `make test`" in edited(project).stop().revise
    docs = project.session()
    docs.edit("README.md")
    assert not any(docs.stop())


def test_after_a_compaction_the_briefing_repeats_what_is_broken_most(store):
    project = Project(store, "- Never force push.\n- Use pnpm, not npm.\n- Never run `make wipe`.")
    session = project.session()
    for command in ("git push -f", "npm i", "npm test"):
        session.run(command)
    assert session.start().context.splitlines()[1:] == [
        "Often broken here: use `pnpm`, not `npm` (`AGENTS.md:2`).",
        "Often broken here: never `git push --force` (`AGENTS.md:1`).",
    ]


def test_a_change_to_the_file_holds_from_the_next_prompt(store):
    project = Project(store, "Be kind.", **GUARD)
    session = project.session()
    project.repo.stage({"AGENTS.md": "Never run `make wipe`."})
    session.say("Go on")
    assert session.run("make wipe").deny


def test_a_mistake_in_the_settings_leaves_the_files_in_force(store):
    project = Project(store, "Never force push.", {".eidos/config.yaml": "instructions: {mute: 7}"}, **GUARD)
    assert project.session().run("git push -f").deny


def test_a_build_tools_wrapper_script_is_told_from_the_tool(store):
    rules = "- Use `./mvnw`, not `mvn`.\n- Never run `gradle` directly.\n- Never pass `-DskipTests`."
    session = Project(store, rules, **GUARD).session()
    calls = ("./mvnw test", "./gradlew test", "mvn test", "gradle test", "./mvnw package -DskipTests")
    assert [bool(session.run(one).deny) for one in calls] == [False, False, True, True, True]


def test_a_plus_before_the_branch_is_a_force_push(store):
    assert Project(store, "Never force push.", **GUARD).session().run("git push origin +topic").deny


def test_a_rival_tool_keeps_the_ban_on_a_package_manager(store):
    project = Project(store, "Never use npm.")
    session = project.session()
    session.run("pnpm install"), session.run("npm install"), session.stop()
    assert project.counts() == [(2, 1)]


def test_a_changed_file_is_parsed_once_and_without_the_stores_lock(store, monkeypatch):
    session, locked, read = Project(store, "Be kind.", **GUARD).session(), [], compiling.read_instructions
    monkeypatch.setattr(compiling, "read_instructions", lambda *it: locked.append(store.db.in_transaction) or read(*it))
    Path("AGENTS.md").write_text("Never force push.")
    session.say("Go on")
    assert locked == [False]
    assert session.run("git push -f").deny
