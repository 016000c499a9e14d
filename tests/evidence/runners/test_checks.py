# ruff: noqa: E501
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eidos.core.steps import Step
from eidos.evidence.runners.checks import checks_of
from eidos.evidence.runners.formats import BREAKDOWNS, FORMATS
from eidos.evidence.runners.summaries import breakdown_of, summary_of
from eidos.evidence.runners.tools import TOOLS


def checks(command, output="", code=0, own=(), status="unknown"):
    return checks_of(Step("1", "Bash", "shell", {}, 0.0, command, output=output, exit_code=code, status=status), own)


@pytest.mark.parametrize("one", FORMATS, ids=lambda one: one.example)
def test_each_format_reads_its_example(one):
    assert one.cue in one.example
    assert re.match(one.pattern, one.example)
    summary = summary_of(f"noise\n{one.example}\n", one.kinds[0])
    assert summary.result == one.says if one.says else summary.passed + summary.failed > 0


@pytest.mark.parametrize("one", BREAKDOWNS, ids=lambda one: one.example)
def test_each_breakdown_reads_its_example(one):
    assert breakdown_of(one.example) == ("errored", one.example, None, None, None)


def test_each_tool_is_recognised_by_its_name():
    assert {name: checks(name)[0].kind for name in TOOLS} == {name: tool.kind for name, tool in TOOLS.items()}


@pytest.mark.parametrize(
    ("command", "kind", "whole"),
    [
        ("uv run python -m pytest -q -n 4 tests/", "tests", True),
        ("pytest tests/test_a.py", "tests", False),
        ("pytest -k slow", "tests", False),
        ("go test -race ./...", "tests", True),
        ("go test ./... -run TestA", "tests", False),
        ("cargo +nightly test --workspace", "tests", True),
        ("cargo test -p core", "tests", False),
        ("npm test -- cart.spec.ts", "tests", False),
        ("pnpm vitest run", "tests", True),
        ("node --test", "tests", True),
        ("./mvnw -q verify", "tests", True),
        ("mvn package -DskipTests", "build", True),
        ("./gradlew test --tests CartTest", "tests", False),
        ("python manage.py test", "tests", True),
        ("python test_fix.py", "tests", False),
        ("make clean test", "tests", True),
        ("make -j 4", "build", True),
        ("yarn build", "build", True),
        ("npm run typecheck", "types", True),
        ("black --check .", "lint", True),
    ],
)
def test_a_command_gives_the_kind_and_the_scope(command, kind, whole):
    assert [(check.kind, check.whole) for check in checks(command)] == [(kind, whole)]


@pytest.mark.parametrize(
    "command",
    ["cat test_a.py", "echo pytest", "pytest --version", "pip install pytest", "npm ci", "ruff format .", "test -f a"],
)
def test_other_commands_are_not_checks(command):
    assert checks(command) == ()


@pytest.mark.parametrize(
    ("command", "output", "code", "results"),
    [
        ("pytest | tail", "\x1b[31m1 failed\x1b[0m, 2 passed in 1s", 0, ["failed"]),
        ("pytest | tail", "", 0, ["unknown"]),
        ("pytest", "", None, ["unknown"]),
        ("pytest > log 2>&1 &", "", 0, ["unknown"]),
        ("pytest > log; echo $?", "1", 0, ["failed"]),
        ("pytest", "3 passed in 1s", 1, ["failed"]),
        ("pytest || true", "sh: pytest: command not found", 0, ["errored"]),
        ("pytest", "4 deselected in 0.1s", 5, ["empty"]),
        ("go test ./...", "?  \ta\t[no test files]\nok  \tb\t0.1s", 0, ["passed"]),
        ("go test -run X .", "ok  \tb\t0.1s [no tests to run]", 0, ["empty"]),
        ("ruff check . && pytest", "Found 2 errors.", 1, ["failed"]),
        ("tsc && jest", "Tests: 1 failed, 1 total", 1, ["passed", "failed"]),
        ("tsc | head", "", 0, ["passed"]),
        ("git stash; pytest; git stash pop; pytest", "1 failed in 1s\n1 passed in 1s", 0, ["failed", "passed"]),
        ("jest", "FAIL is what this test logs", 0, ["passed"]),
        ("timeout 5 pytest", "...", 124, ["errored"]),
    ],
)
def test_output_and_exit_code_give_the_result(command, output, code, results):
    assert [check.result for check in checks(command, output, code)] == results


@pytest.mark.parametrize(
    ("output", "counts"),
    [
        ("Ran 9 tests in 0.1s\n\nFAILED (failures=1, errors=2, skipped=1)", (5, 3, 1)),
        ("test result: ok. 5 passed; 0 failed; 1 ignored\ntest result: ok. 2 passed; 0 failed; 0 ignored", (7, 0, 1)),
        ("Tests run: 2, Failures: 0, Time elapsed: 1 s\nTests run: 9, Failures: 1, Errors: 0, Skipped: 1", (7, 1, 1)),
        ("  12 passing (40ms)\n  2 failing", (12, 2, 0)),
        ("8 runs, 20 assertions, 0 failures, 1 errors, 2 skips", (5, 1, 2)),
        ("Tests:  2 failed, 8 passed, 10 total", (8, 2, 0)),
        ("Failed!  - Failed:     1, Passed:     7, Skipped:     0, Total:     8, Duration: 1 s", (7, 1, 0)),
    ],
)
def test_counts_are_read(output, counts):
    assert summary_of(output, "tests")[2:] == counts


def test_a_project_names_its_own_check():
    own = (("tests", "./gate all"), ("lint", "./gate all"))
    assert [(check.kind, check.tool.also) for check in checks("cd a && ./gate all -v", own=own)] == [
        ("tests", ("lint",))
    ]
    assert checks("./gate other", own=own) == ()


@given(
    st.lists(st.sampled_from([*TOOLS, "&&", "|", ";", "&", "npm", "python", "-k", "run", "echo $?", "tee"])),
    st.lists(st.sampled_from([one.example for one in FORMATS]) | st.text()),
    st.none() | st.integers(-1, 200),
)
def test_no_command_or_output_crashes_the_reader(words, lines, code):
    for check in checks(" ".join(words), "\n".join(lines), code):
        assert check.result in ("passed", "failed", "errored", "empty", "unknown")


@pytest.mark.parametrize(
    ("command", "kinds", "targets"),
    [
        ("pnpm --filter cart test", {"tests", "build"}, ("cart",)),
        ("pnpm -r test", {"tests", "build"}, ()),
        ("npm -w api run lint", {"lint", "types"}, ("api",)),
        ("yarn workspace web jest", {"tests"}, ("web",)),
        ("bun run --filter @shop/core typecheck", {"types"}, ("@shop/core",)),
        ("turbo run typecheck lint test", {"tests", "build", "types", "lint"}, ()),
        ("nx run web:test", {"tests", "build"}, ("web",)),
        ("nx run-many -t test", {"tests", "build"}, ()),
        ("mise run lint ::: test", {"tests", "build", "lint"}, ()),
        ("just fmt lint", {"lint", "types"}, ()),
        ("deno task test", {"tests", "build"}, ()),
        ("corepack pnpm run format:check", {"lint"}, ()),
        ("op run --env-file .env -- rtk cargo test", {"tests", "build", "types"}, ()),
        ("docker compose exec -T web bundle exec rspec spec/a_spec.rb", {"tests"}, ("spec/a_spec.rb",)),
        ("docker run --rm app sh -c 'cd /app && phpunit'", {"tests"}, ()),
        ("./vendor/bin/sail artisan test", {"tests"}, ()),
        ("xcodebuild -scheme App -destination 'name=Phone' test", {"tests", "build", "types"}, ()),
        ("./gradlew :core:test", {"tests", "build", "types"}, (":core",)),
    ],
)
def test_a_task_is_seen_through_its_runner(command, kinds, targets):
    (check,) = checks(command)
    assert ({check.kind, *check.tool.also}, check.tool.targets) == (kinds, targets)


@pytest.mark.parametrize("command", ["pnpm add -D vitest@latest", "docker pull pytest", "make distclean", "just fmt"])
def test_a_task_that_checks_nothing_is_no_check(command):
    assert checks(command) == ()


@pytest.mark.parametrize(
    ("command", "output", "results"),
    [
        ("bun run typecheck | tail", "$ tsc --noEmit", ["passed"]),
        ("npm run lint | tail", "\n> shop@1.0.0 lint\n> eslint .\n", ["passed"]),
        ("npm run lint | grep cart", "", ["unknown"]),
        ("npm run lint | tail -1", "  4:1  Unexpected var", ["unknown"]),
        ("npm test | tail", "\n> shop@1.0.0 test\n> jest\n", ["unknown"]),
        ("just lint | tail -1", "error: Recipe `lint` failed on line 2 with exit code 1", ["failed"]),
        ("turbo test | tail", "web:test:  3 pass\nweb:test:  1 fail", ["failed"]),
        ("go test . | tail", "a_test.go:8: FAIL is logged here\nok  \tshop\t0.1s", ["passed"]),
        ("bun test | tail -3", " 0 fail\n 9 expect() calls\nRan 4 tests across 1 file.", ["passed"]),
        ("bun lint | tail; bun test | tail", 'error: script "lint" exited with code 1\n4 pass', ["failed", "passed"]),
        ("make | tail -1", "make: *** [Makefile:8: a.o] Fehler 1", ["failed"]),
    ],
)
def test_a_piped_task_is_read_from_its_output(command, output, results):
    assert [check.result for check in checks(command, output, status="ok")] == results


COMMITTED = "[main 0c1d2e3] Cap it\n 1 file changed, 1 insertion(+)"


@pytest.mark.parametrize(
    ("command", "output", "code", "found"),
    [
        ("git commit -m x", COMMITTED, 0, []),
        ("git commit -m x", f"$ tsc --noEmit\n$ eslint .\n{COMMITTED}", 0, ["types passed", "lint passed"]),
        ("git commit -m x", "$ eslint .\n$ tsc\na.ts(1,1): error TS1: no", 1, ["lint passed", "types failed"]),
        ("git commit -m x", "check yaml......Passed\nruff......Passed\nmypy......Failed", 1, ["lint passed", "types failed"]),
        ("git commit -m x", f"lefthook v1\n✔️ rubocop (1.2 seconds)\n{COMMITTED}", 0, ["lint passed"]),
        ("git push", "test result: ok. 9 passed; 0 failed\n   1a2b3c4..0c1d2e3  main -> main", 0, ["tests passed"]),
        ("git push", "9 examples, 2 failures\nerror: failed to push some refs", 1, ["tests failed"]),
    ],
)  # fmt: skip
def test_a_git_hooks_checks_count_where_the_output_shows_them(command, output, code, found):
    ran = checks(command, output, code, status="error" if code else "ok")
    assert [f"{check.kind} {check.result}" for check in ran if check.hook] == found
