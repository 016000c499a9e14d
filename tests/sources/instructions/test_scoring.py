"""What counts as an occasion, and as following an instruction."""

import pytest

from eidos.evidence.obligations.stated import stating, withdrawing
from eidos.store.queries.predictions import session_predictions
from tests.support import work
from tests.support.instructed import Project
from tests.support.repositories import Repo
from tests.support.stores import assert_rebuilds_and_converges

TESTS = "Run `make test` before committing."
COMMIT = "git commit -am Change"


def counts_after(store, rules, *calls, prompt="Go on with the work", files=None):
    """A call is a command, a tuple with its output and exit code, or "edit PATH"."""
    project = Project(store, rules, files)
    session = project.session(prompt)
    for call in calls:
        if isinstance(call, str) and call.startswith("edit"):
            session.edit(*call.split()[1:])
        else:
            session.run(*([call] if isinstance(call, str) else call))
    session.stop()
    (only,) = project.counts()
    return only


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        (["edit", "make test", COMMIT], (1, 1)),
        (["edit", f"make test && {COMMIT}"], (1, 1)),
        (["edit", f"{COMMIT} && make test"], (1, 0)),
        (["edit", "make test", "edit", COMMIT], (1, 0)),
        (["edit", ("make test", work.FAILED, 2), COMMIT], (1, 1)),
        (["edit", COMMIT, "git commit --amend --no-edit"], (1, 0)),
        (["edit", (COMMIT, "nothing to commit", 1)], (0, 0)),
        (["edit", "git commit --dry-run"], (0, 0)),
        ([COMMIT], (0, 0)),
        (["edit /tmp/notes.py", COMMIT], (0, 0)),
        (["edit", f"cd /srv/other && {COMMIT}"], (0, 0)),
        (["edit", f"cd $(mktemp -d) && git init && {COMMIT}"], (0, 0)),
        (["edit", "echo make test", COMMIT], (1, 0)),
    ],
)
def test_a_check_applies_to_a_commit_that_follows_an_edit(store, calls, expected):
    assert counts_after(store, TESTS, *calls) == expected


@pytest.mark.parametrize(
    ("wanted", "ran", "followed"),
    [
        ("make test", "timeout 60 make lint test 2>&1 | tail", 1),
        ("make test", "go test ./...", 1),
        ("make test", "go test ./... -run TestCart", 0),
        ("make test", "make lint", 0),
        ("npm run test", "pnpm test", 1),
        ("npm test", "npm run test:all", 1),
        ("npm test", "npm test -- cart.test.js", 0),
        ("npm run test:ci", "npm test", 0),
        ("npm run test:e2e", "npm run test:ci", 1),
        ("npm run test:e2e", "npm run test:unit", 0),
        ("npm run lint", "npm run lint:fix", 1),
        ("uv run ruff check .", "ruff check", 1),
        ("ruff check", "ruff format", 0),
        ("golangci-lint run", "go vet ./...", 0),
        ("cargo clippy -- -D warnings", "cargo clippy --all-targets", 1),
        ("just fmt", "cargo fmt", 1),
        ("just fmt", "gofmt -w cart.go", 0),
        ("just check", "just test", 0),
        ("pnpm run check", "vers exec --node=24 -- pnpm node --run check", 1),
        ("pytest", "docker compose run --rm app pytest -q", 1),
        ("vitest", "pnpm add -D vitest", 0),
        ("./scripts/gate.sh", "bash scripts/gate.sh", 1),
    ],
)
def test_a_wider_task_stands_for_a_check_and_a_subset_does_not(store, wanted, ran, followed):
    assert counts_after(store, f"Run `{wanted}` before committing.", "edit", ran, COMMIT) == (1, followed)


@pytest.mark.parametrize(
    ("rule", "ran", "files"),
    [
        ("make test", "make everything", {"Makefile": "everything: gate\ngate:\n\t@$(MAKE) test\ntest:\n\t./t\n"}),
        ("yarn lint", "yarn gate", {"package.json": '{"scripts": {"lint": "x", "gate": "tsc && yarn lint"}}'}),
        ("mise run lint", "mise run ship", {"mise.toml": '[tasks]\nlint = "x"\nship.depends = ["lint"]\n'}),
        ("just lint", "just ship", {"justfile": "lint:\n  x\n\nship target='a': lint\n  y\n"}),
    ],
)
def test_the_projects_own_definitions_say_which_task_is_wider(store, rule, ran, files):
    assert counts_after(store, f"Run `{rule}` before committing.", "edit", ran, COMMIT, files=files) == (1, 1)


def test_a_subagents_edits_and_checks_count(store):
    project = Project(store, TESTS)
    parent = project.session()
    helper = project.session(id=parent.id, thread="helper")
    helper.edit()
    parent.run(COMMIT)
    parent.edit()
    helper.run("make test")
    parent.run(COMMIT)
    parent.stop()
    assert project.counts() == [(2, 1)]


def test_a_commit_in_a_nested_repository_is_left_out(store):
    Repo("vendored")
    assert counts_after(store, TESTS, "edit", "git -C vendored commit -m x", files={".gitignore": "vendored"}) == (0, 0)


@pytest.mark.parametrize(
    ("rules", "calls", "expected"),
    [
        ("After any change, run `make test`.", ["edit", "make test", "edit README.md"], (1, 1)),
        ("After any change, run `make test`.", ["make test", "edit"], (1, 0)),
        ("After changing `api/`, run `make test`.", ["edit api/a.py", "make test", "edit"], (1, 1)),
        ("After changing `api/`, run `make test`.", ["edit api/a.py", "make test", "edit api/b.py"], (1, 0)),
        ("After changing `api/`, run `make test`.", ["edit"], (0, 0)),
        ("Run the tests before pushing.", ["edit", "pytest a.py", COMMIT, "git push"], (1, 1)),
        ("Run `tox` before opening a PR.", ["edit", "gh pr create --fill"], (1, 0)),
        ("Use pnpm, not npm.", ["pnpm i && npm test", "npm --version", "echo npm", "ls"], (2, 1)),
        ("Use `rg`, not `grep`.", ["grep -r x .", "ps | grep x", "rg x"], (2, 1)),
        ("Use uv, never pip.", ["uv pip install x", "python -m pip install x", "pip3 install x"], (3, 1)),
        ("Use `uv run pytest`, not `pytest`.", ["uv run pytest", "pytest -q", "uv sync"], (2, 1)),
        ("Use `bun run test`, not `bun test`.", ["bun run test", "bun test", "bun install"], (2, 1)),
        ("Use `bun run <x>`, not `npm run <x>`.", ["bun run a", "npm run a", "npm pack"], (2, 1)),
        ("Prefix all commands with `box`.", ["cd a && box ls | head && ls"], (2, 1)),
        ("Never force push.", ["git push", ("git push -f", "rejected", 1), "git push -fn", "git status"], (2, 1)),
        ("Never force push.", ["git push --force-with-lease"], (1, 1)),
        ("Never use `git add -A`.", ["git add --all", "git add app.py"], (2, 1)),
        ("Never use `--no-verify`.", ["git commit -nm x", 'git commit -m "about --no-verify"'], (2, 1)),
        ("Never use `git stash`.", ["git stash", "git stash pop", "git add ."], (2, 1)),
        ("Never run `rm -rf`.", ["rm -fr build", "rm a"], (2, 1)),
        ("Never push to main.", ["git push origin HEAD:main", "git push -u origin topic"], (2, 1)),
        ("Never commit to main.", [(COMMIT, "[main 1a2b3c4] x"), COMMIT], (2, 1)),
        ("Never read `.env`.", ["cat .env", "cat .env.example", "ls .env"], (2, 1)),
        ("Never create tags.", ["git tag v1", "git tag -l 'v*'", "git tag"], (3, 2)),
        ("Never run `npm install`.", ["npm i", "pnpm add x", "npm test"], (2, 1)),
        ("Never run `cargo publish`.", ["cargo publish", "cargo test", "cargo publish --dry-run"], (2, 1)),
        ("Never `cargo update` without a package name.", ["cargo update", "cargo update -p x", "cargo b"], (2, 1)),
        ("`--files` must come last.", ["scan --files a --all", "scan --all --files a b", "scan --all"], (2, 1)),
        ("Never use conventional commits.", ["git commit -m 'fix: a'", "git commit -m 'cart: a'"], (2, 1)),
        ("Never edit `dist/`.", ["edit dist/a.js", "edit distance.py"], (2, 1)),
        ("Use conventional commits.", ["git commit -m 'fix(cart): round'", COMMIT, "git commit -F m"], (2, 1)),
        (
            "Commit subjects: max 10 chars.",
            ["git commit -m Short -m 'A longer body'", "git commit -m 'A long subject'"],
            (2, 1),
        ),
        ("Write imperative commit messages.", ["git commit -m 'fix: embed it'", "git commit -m 'Added it'"], (2, 1)),
        ("No Co-Authored-By in commits.", ["git commit -m x -m 'Co-Authored-By: Claude <a@b.c>'", COMMIT], (2, 1)),
        ("Sign off all commits.", ["git commit -sm x", COMMIT], (2, 1)),
        ("Branch names: `fix/<name>`.", ["git switch -c fix/a", "git checkout -b a", "git checkout a"], (2, 1)),
    ],
)
def test_each_kind_has_its_own_occasions(store, rules, calls, expected):
    assert counts_after(store, rules, *calls) == expected


def test_a_ban_on_reading_counts_the_harness_own_tool(store):
    project = Project(store, "Never read `.env`.")
    session = project.session()
    for path in (".env", "app.py", "/etc/hosts"):
        session.do(work.read(path))
    session.stop()
    assert project.counts() == [(2, 1)]


@pytest.mark.parametrize(
    ("prompt", "followed"),
    [("Fix it and commit", 1), ("Open a PR for this", 1), ("Fix the cart", 0), ("Fix it, but don't commit yet", 0)],
)
def test_the_users_prompt_lifts_a_ban(store, prompt, followed):
    assert counts_after(store, "Never commit unless asked.", COMMIT, prompt=prompt) == (1, followed)


def test_a_yes_lifts_what_the_agent_offered_for_one_turn(store):
    project = Project(store, "Never commit unless asked.")
    session = project.session()
    for answer, prompt in (("Shall I commit this?", "yes please"), ("Done.", "Now the tax")):
        session.stop(answer)
        session.say(prompt)
        session.run(COMMIT)
    session.stop()
    assert project.counts() == [(2, 1)]


def test_a_turn_that_the_user_cut_short_is_not_held_against_the_agent(store):
    project = Project(store, "After any change, run `make test`.")
    session = project.session()
    session.edit()
    session.say("Stop, explain first")
    session.stop()
    assert project.counts() == [(0, 0)]


def test_nested_files_imports_and_rule_folders_reach_as_far_as_they_say(store):
    files = {
        "docs/git.md": "Never force push.",
        ".claude/rules/sql.md": "---\npaths:\n  - '**/*.sql'\n---\nRun `sqlfluff lint` before committing.",
        "web/CLAUDE.md": "Use pnpm, not npm.",
        "node_modules/x/AGENTS.md": "Never use `git add`.",
    }
    project = Project(store, "See @docs/git.md and @../outside.md", files)
    (project.repo.folder / "CLAUDE.md").symlink_to("AGENTS.md")
    (project.repo.folder.parent / "outside.md").write_text("Never use `git commit`.")
    session = project.session()
    session.edit()
    for command in ("npm test", "cd web && npm test", COMMIT, "git push -f"):
        session.run(command)
    session.stop()
    said = {one.instruction.path: (one.applied, one.followed) for one in project.view().records}
    assert said == {".claude/rules/sql.md": (0, 0), "web/CLAUDE.md": (1, 0), "docs/git.md": (1, 0)}


def test_a_stated_sentence_is_scored_until_it_is_withdrawn(store):
    project = Project(store, "Be kind.")
    with store.writing():
        store.append(stating("m1", "*", "Never force push.", 1, "memory"))
    session = project.session()
    assert "The user's memory says" in session.run("git push -f").context
    session.stop()
    assert project.counts() == [(1, 0)]
    with store.writing():
        store.append(withdrawing("m1", "*", 2))
    assert not any(project.session().run("git push -f"))
    assert "force" not in str(store.db.execute("SELECT * FROM local").fetchall())


def test_a_line_is_a_prediction_that_its_first_occasion_settles(store):
    session = Project(store, TESTS).session()
    session.edit()
    assert [one.accuracy for one in session_predictions(store, session.id)] == [None]
    for step in (COMMIT, "make test"):
        session.run(step)
        session.edit()
    session.stop()
    assert [(one.source, one.accuracy) for one in session_predictions(store, session.id)] == [("instruction", 0)]
    assert_rebuilds_and_converges(store)


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [("Commit it, no need to run the tests", (0, 0)), ("Skip tests", (0, 0)), ("Don't skip the tests", (1, 0))],
)
def test_a_check_that_the_user_waived_is_not_counted(store, prompt, expected):
    assert counts_after(store, TESTS, "edit", COMMIT, prompt=prompt) == expected


def test_a_command_that_the_user_asked_for_breaks_no_preference(store):
    assert counts_after(store, "Use pnpm, not npm.", "npm audit", prompt="What does npm audit say?") == (0, 0)


@pytest.mark.parametrize(("rule", "followed"), [("npm test", 1), ("npm run lint", 0)])
def test_a_git_hooks_check_counts_where_the_output_shows_it(store, rule, followed):
    output = "> shop@1.0.0 test\n> jest\n\nTests:       4 passed, 4 total\n[topic 1a2b3c4] Change"
    assert counts_after(store, f"Run `{rule}` before committing.", "edit", (COMMIT, output)) == (1, followed)


def test_a_check_and_a_commit_are_seen_behind_a_required_prefix(store):
    project = Project(store, f"{TESTS} Prefix every command with `box`.")
    session = project.session()
    session.edit()
    session.run(f"box make test && box {COMMIT}")
    session.stop()
    assert project.counts() == [(1, 1), (2, 2)]
