"""What becomes a lesson, and with which fix."""

import pytest

from eidos.evidence.shell.commands import split
from eidos.sources.lessons.command_forms import FORMS
from eidos.sources.registry import sources_at
from tests.support.rules import add_rule
from tests.support.stores import assert_rebuilds_and_converges, events_of
from tests.support.working import NO_PYTEST, PASSED, Workplace

TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 3, in <module>\n    go()\n'


@pytest.mark.parametrize(
    ("failing", "error", "working", "fix", "swap"),
    [
        ("python a.py", "zsh:1: command not found: python", "python3 a.py", "Use `python3`", ("python", "python3")),
        ("pytest -q", NO_PYTEST, "uv run pytest -q", "Use `uv run pytest`", ("pytest", "uv run pytest")),
        ("pytest", NO_PYTEST, ". env/bin/activate && pytest", "Use `. env/bin/activate && pytest`", None),
        ("python a.py", "error: no shim is set", "python3 a.py", "Use `python3`", ("python", "python3")),
        ("yarn test", "sh: 1: yarn: not found", "npm test", "Use `npm test`", ("yarn test", "npm test")),
        (
            "npm install left-pad",
            'npm error Unsupported URL Type "workspace:"',
            "pnpm add left-pad",
            "Use `pnpm add`",
            ("npm install", "pnpm add"),
        ),
        (
            "git checkout master",
            "error: pathspec 'master' did not match any file(s)",
            "git checkout main",
            "Use `main`, not `master`",
            None,
        ),
        ("pytest --cov", "pytest: error: unrecognized arguments: --cov", "pytest", "Leave out `--cov`", None),
        (
            "cargo run",
            "error: `cargo run` could not determine which binary to run",
            "cargo run --bin api",
            "Use `cargo run --bin api`",
            None,
        ),
        (
            "npm test",
            "npm error enoent Could not read package.json",
            "cd web && npm test",
            "Use `cd web && npm test`",
            None,
        ),
        ("./deploy.sh", "error: REGION is required", "REGION=eu ./deploy.sh", "Use `REGION=eu ./deploy.sh`", None),
        ("xxd a.bin", "sh: 1: xxd: not found", "od -c a.bin", "Use `od -A x -t x1z FILE`", None),
    ],
)
def test_the_fix_is_what_later_did_the_same_job(place, failing, error, working, fix, swap):
    place.repeat((failing, error, 1), ("ls -la", "a.py"), ("git status", "clean"), (working, PASSED))
    lesson = place.lesson()
    assert (lesson.fix, lesson.swap, lesson.state, lesson.sessions) == (fix, swap, "proven", 3)
    assert_rebuilds_and_converges(place.store)


@pytest.mark.parametrize(
    ("command", "output", "code"),
    [
        ("pytest", "FAILED t.py::test_a - AssertionError: error: not found\n=== 1 failed, 2 passed in 0.1s ===", 1),
        ("grep -rn total src", "", 1),
        ("cat notes.txt", "cat: notes.txt: No such file or directory", 1),
        ("ls build", "ls: cannot access 'build': No such file or directory", 2),
        ("python a.py", TRACEBACK + "TypeError: unsupported operand", 1),
        ("python a.py", TRACEBACK + "RuntimeError: shapes do not match", 1),
        ("gcc a.c", "a.c:3:1: error: expected ';' before '}'", 1),
        ("cargo build", "error[E0308]: mismatched types\n --> src/main.rs:2:5", 101),
        ("cat build.log | tail", "sh: 1: jq: not found", 0),
        ("git log | head", "Fix error: config not found", 0),
        ("make docs | tail -3", "0 errors, error handling enabled", 0),
        ("diff a b", "1c1\n< error: x\n> ok", 1),
    ],
)
def test_ordinary_work_is_no_lesson(place, command, output, code):
    place.repeat((command, output, code), times=4)
    assert place.lessons() == []


def test_a_failure_behind_a_pipe_is_pinned_on_its_stage(place):
    place.repeat(("cat a.json | jq .name | tail -1", "sh: 1: jq: not found", 0), times=2)
    assert place.lesson().title == "`jq` is not installed"


def test_syntax_that_the_shell_lacks_is_not_called_uninstalled(place):
    place.repeat(("[[ -f a.json ]]", "sh: 1: [[: not found", 127), times=2)
    assert place.lesson().title == "`[[` is not known to this shell"


def test_a_title_leaves_out_one_calls_list_of_numbers(place):
    for n in range(3):
        place.session().run("pager show", f"error: invalid range [{n}, 9{n}] was given", 1)
    assert place.lesson().title == "`pager show` fails with `error: invalid range […] was given`"


def test_a_signature_survives_paths_numbers_and_ids(place):
    for n in range(3):
        place.session().run("vault login", f"error: lease {n}f3a{n} at /srv/v{n}/token has expired after {n} s", 1)
    assert place.lesson().sessions == 3


def test_errors_that_differ_in_one_word_are_merged(place):
    for service in ("billing", "search", "mail"):
        place.session().run("stack up", f"error: cannot start since the image for {service} was never built here", 1)
    assert place.lesson().sessions == 3


def test_two_spellings_of_one_intent_share_a_lesson(place):
    place.session().run("pytest", NO_PYTEST, 127)
    place.session().run("python3 -m pytest", "/usr/bin/python3: No module named pytest", 1)
    assert place.lesson().sessions == 2


def test_the_fix_may_come_from_sessions_that_never_failed(place):
    place.repeat(("./scripts/runtests.py unit", "Ran 4 tests in 0.1s\n\nOK"))
    place.repeat(("pytest", NO_PYTEST, 127), times=2)
    assert place.lesson().fix == "Use `./scripts/runtests.py`"


def test_the_fix_that_most_often_works_is_preferred(place):
    place.repeat(("pytest", NO_PYTEST, 127), ("uv run pytest", PASSED))
    place.repeat(("pytest", NO_PYTEST, 127), ("poetry run pytest", PASSED), times=1)
    assert place.lesson().fix == "Use `uv run pytest`"


def test_a_step_between_two_tries_does_not_displace_a_known_fix(place):
    place.repeat(("git commit -m x", "Author identity unknown", 128), ("npm install", ""), ("git commit -m x", ""))
    assert "user.name" in place.lesson().fix


def test_a_fix_in_a_scripts_content_is_found(place):
    for _ in range(2):
        shift = place.session()
        shift.run("cat > try.py <<'EOF'\nimport orm\norm.Query()\nEOF")
        shift.run("python try.py", TRACEBACK + "orm.NotConfigured: no registry", 1)
        shift.run("cat > try.py <<'EOF'\nimport orm\norm.setup()\norm.Query()\nEOF")
        shift.run("python try.py")
    assert place.lesson().fix == "Call `orm.setup()` at the top of the script"


def test_a_time_limit_is_learned_as_a_number(place):
    for _ in range(2):
        place.session().run("make all", "Command timed out after 30 seconds", None, status="timeout")
    shift = place.session()
    shift.run("sleep 10; cat log")
    assert shift.predictions() == []
    shift.run("sleep 45; cat log", "Command timed out after 30 seconds", None, status="timeout")
    assert [one.accuracy for one in shift.predictions()] == [1.0]
    assert place.lessons()[0].seconds == 90


def test_bash_syntax_is_a_trigger_anywhere_in_a_command(place):
    place.repeat(("make | tee log; echo ${PIPESTATUS[0]}", "/bin/sh: 1: Bad substitution", 2), times=2)
    shift = place.session()
    shift.run("echo '${PIPESTATUS[0]}' ${HOME}")
    shift.run("diff <(sort a) b", 'sh: 1: Syntax error: "(" unexpected', 2)
    assert [(one.call, one.accuracy) for one in shift.predictions()] == [("c2", 1.0)]


def test_a_script_run_from_another_folder_is_the_agents_habit_in_every_project(place):
    for project in ("shop", "blog", "wiki"):
        shift = place.session(project)
        shift.call("Write", {"path": "/home/try.py", "content": "print(1)"}, kind="edit")
        shift.run("cd /srv/app && python try.py", "python: can't open file '/srv/app/try.py': [Errno 2] No such", 2)
        shift.run("python /home/try.py", "1")
    lesson = place.lesson()
    assert (lesson.project, lesson.fix, lesson.fails.accuracy) == ("agent:builder", "Run it by its full path", 1.0)


@pytest.mark.parametrize(
    ("failing", "error", "working", "fix"),
    [
        (
            {"query": "select id from users"},
            "no such table: users",
            {"query": "select id from accounts"},
            "In `query`, use `accounts`, not `users`",
        ),
        (
            {"url": "/orders"},
            "401 Unauthorized",
            {"url": "/orders", "headers": {"X-Team": "a b"}},
            "Pass `headers.X-Team`",
        ),
        ({"name": "a", "limit": 5}, "unexpected argument limit", {"name": "a"}, "Leave out `limit`"),
    ],
)
def test_any_tool_has_lessons(place, failing, error, working, fix):
    for _ in range(2):
        shift = place.session()
        shift.call("backend", failing, error)
        shift.call("backend", working)
    shift = place.session()
    assert fix in shift.briefing
    shift.call("backend", working)
    assert fix in shift.call("backend", failing, error)
    assert [one.call for one in shift.predictions()] == ["c2"]


def test_a_tool_called_between_is_a_fix_only_if_it_gave_what_was_missing(place):
    for _ in range(3):
        shift = place.session()
        shift.call("pay", {"order": "big blue box", "card": "card_111"}, "card not found")
        shift.call("ponder", {"thought": "hm"})
        shift.call("wallet", {}, output="card_222")
        shift.call("pay", {"order": "big blue box", "card": "card_222"})
    assert place.lesson().fix == "Call `wallet` first"


def test_a_chore_of_the_edit_tool_is_counted_and_never_advised_or_predicted(place):
    for _ in range(3):
        shift = place.session()
        edit = {"path": "/a.py", "old_string": "a", "new_string": "b"}
        shift.call("Edit", edit, "<tool_use_error>File has not been read yet.</tool_use_error>", "edit")
        shift.call("Read", {"path": "/a.py"}, kind="read")
        shift.call("Edit", edit, kind="edit")
    assert (place.lesson().chore, place.lesson().calls) == (True, 3)
    assert (place.session().briefing, shift.predictions("")) == ("", [])


def test_calls_that_share_a_time_still_teach(store):
    place = Workplace(store, tick=0)
    place.teach()
    assert place.lesson().fix == "Use `uv run pytest`"


@pytest.mark.parametrize(("tool", "error"), [("WebFetch", "status code 404"), ("sql", "Sibling tool call errored")])
def test_a_dead_link_or_a_cancelled_call_is_no_lesson(place, tool, error):
    place.session().call(tool, {"url": "https://example.org/a"}, error)
    assert place.lessons(everything=True) == []


def test_a_refused_call_is_no_failure(place):
    for _ in range(3):
        place.session().run("git push", "error: the user refused", None, status="denied")
    assert place.lessons(everything=True) == []


def test_notes_stay_small_however_much_fails(place):
    shift = place.session()
    for n in range(150):
        shift.run(f"tool{n} --check", f"sh: 1: tool{n}: not found", 127)
    assert len(place.store.db.execute("SELECT body FROM notes").fetchone()[0]) < 6_000


def test_permanent_data_holds_none_of_a_calls_words(place):
    place.teach(3)
    assert not any("pytest" in str(event.data) for event in events_of(place.store))


@pytest.mark.parametrize(
    ("failing", "error", "working", "swap"),
    [
        (
            "docker-compose up -d",
            "bash: docker-compose: command not found",
            "docker compose up -d",
            ("docker-compose", "docker compose"),
        ),
        ("docker exec -it db psql", "the input device is not a TTY", "docker exec db psql", None),
        ("sed -i s/a/b/ a.txt", 'sed: 1: "a.txt": invalid command code a', "sed -i '' s/a/b/ a.txt", None),
        ("git add app/[id].tsx", "zsh:1: no matches found: app/[id].tsx", "git add 'app/[id].tsx'", None),
        ("./run.sh", "bash: ./run.sh: Permission denied", "bash run.sh", None),
        ("cd web", "bash: line 1: cd: web: No such file or directory", "cd /srv/web", None),
        ("git push", " ! [rejected] main -> main (fetch first)", "git pull --rebase && git push", None),
    ],
)
def test_a_stock_fix_is_scored_and_proven(place, failing, error, working, swap):
    place.repeat((failing, error, 1), (working,), times=4)
    lesson = place.lesson()
    assert (lesson.state, lesson.fixed, lesson.prevents.accuracy, lesson.swap) == ("proven", 4, 1.0, swap)


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_each_form_is_found_in_its_example_alone(form):
    assert [one for one in FORMS.values() if one.holds(split(form.example)[0])] == [form]
    assert form.cue in form.example


def test_a_box_around_an_error_stays_out_of_the_title(place):
    place.repeat(("terraform plan", "╷\n│ Error: No configuration files │\n│ \n╵", 1))
    assert place.lesson().title == "`terraform plan` fails with `Error: No configuration files`"


def test_a_checksum_mismatch_is_a_fault(place):
    place.repeat(("go get x.io/a", "verifying x.io/a: checksum mismatch", 1), ("GOSUMDB=off go get x.io/a",))
    assert place.lesson().withheld == "Use `GOSUMDB=off go get`"


def test_a_failure_that_a_rewrite_caused_is_no_lesson(store):
    add_rule(store, "npm install", "pnpm install")
    place = Workplace(store, sources=sources_at)
    for _ in range(2):
        shift = place.session()
        shift.run("npm install --offline", " ERROR  Unknown option: 'offline'", 1)
        assert shift.warning.command == "pnpm install --offline"
        shift.run("npm install --offline")
    assert place.lessons(everything=True) == []


def test_no_fix_goes_back_on_a_rewrite(store):
    add_rule(store, "npm install", "pnpm install")
    failing = ("npm install", "error: the store is out of reach", 1)
    place = Workplace(store, sources=sources_at)
    place.repeat(failing, failing, ("npm install",), times=2)
    assert [(one.sessions, one.fix) for one in place.lessons(everything=True)] == [(2, "")]
