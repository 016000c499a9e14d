"""The lines in which runners report. Each is tried only on the lines that hold its cue."""

from typing import Literal, NamedTuple

from eidos.evidence.runners.tools import CheckKind

Result = Literal["passed", "failed", "errored", "empty", "unknown"]


class Format(NamedTuple):
    """One kind of line, and what it says about a check of one of `kinds`.

    With no `says`, the numbers in the line decide. Counts from several lines add up, unless the `last` one is a total.
    A `weak` line, such as one test's result, counts only where no other line was found.
    """

    kinds: tuple[CheckKind, ...]
    cue: str
    pattern: str
    example: str
    says: Result | None = None
    last: bool = False
    weak: bool = False


_T: tuple[CheckKind, ...] = ("tests",)
_B: tuple[CheckKind, ...] = ("build", "types")
_L: tuple[CheckKind, ...] = ("lint",)
_Y: tuple[CheckKind, ...] = ("types",)
_ALL: tuple[CheckKind, ...] = ("tests", "build", "lint", "types")
_COUNT = r"\d+ (?:passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?|rerun|subtests passed)"

# ruff: noqa: E501
# fmt: off
FORMATS = (
    # Python
    Format(_T, " in ", rf"=* ?{_COUNT}(?:, {_COUNT})* in [\d.]+", "== 1 failed, 20 passed in 0.21s ==", last=True),
    Format(_T, "no tests ran", r"=* ?no tests ran", "no tests ran in 0.01s", "empty", weak=True),
    Format(_T, "during collection", r"!+ Interrupted", "!!! Interrupted: 1 error during collection !!!", "errored"),
    Format(_T, "coverage", r"(?:FAIL Required|ERROR: Coverage|Jest: .{0,40}coverage threshold)", "FAIL Required test coverage of 80% not reached", "failed"),
    Format(_T, "Ran ", r"Ran \d+ tests? in [\d.]+s", "Ran 4 tests in 0.010s"),
    Format(_T, "FAILED (", r"FAILED \((?:failures|errors|unexpected)", "FAILED (failures=1, errors=2)"),
    Format(_T, "tests finished", r"=* ?tests finished: \d", "== tests finished: 9 passed, 1 exceptions, in 0.3 seconds =="),
    Format(_T, "FAILED ", r"FAILED \S+::|\S+::\S+ FAILED", "FAILED tests/test_a.py::test_b - KeyError", "failed", weak=True),
    Format(_T, "congratulations", r"congratulations :\)", "congratulations :) (3.1 seconds)", "passed", weak=True),
    Format(_T, "evaluation failed", r"evaluation failed :\(", "evaluation failed :( (3.1 seconds)", "failed"),
    # JavaScript
    Format(_T, "Tests", r"Tests:? +\d+ (?:passed|failed|skipped|total|todo)", "Tests:  2 failed, 8 passed, 10 total"),
    Format(_T, " failed", r"Test (?:Suites:|Files) +\d+ failed", "Test Suites: 1 failed, 3 passed, 4 total", "failed"),
    Format(_T, " pass", r"\d+ (?:tests? )?pass(?:ing|ed)?(?: \([\d.]+ ?\w+\))?$", "12 passing (40ms)"),
    Format(_T, " fail", r"\d+ (?:tests? )?fail(?:ing|ed)?$", "2 failing"),
    Format(_T, " pass ", r"[ℹ#] pass +\d+$", "# pass 7"),
    Format(_T, " fail ", r"[ℹ#] fail +\d+$", "# fail 1"),
    Format(_T, "No test", r"No test(?:s| files| suites?) (?:found|were found|to run|executed)|No test (?:is available|matches)", "No test files found, exiting with code 1", "empty", weak=True),
    Format(_T, "FAIL", r"FAIL:?\s+\S", "FAIL src/cart.test.js", "failed", weak=True),
    Format(_T, "not ok", r"not ok \d+(?!.*# (?:TODO|SKIP))", "not ok 3 keeps the order", "failed", weak=True),
    # Go and Rust
    Format(_T, "ok ", r"ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?!.*\[no tests)", "ok  \tshop/cart\t0.012s", "passed"),
    Format(_T, "FAIL", r"--- FAIL: |FAIL\s+\S+\s+[\d.]+s$|FAIL$", "--- FAIL: TestSum (0.00s)", "failed"),
    Format(_T, " failed]", r"FAIL\s+\S+ \[(?:build|setup) failed\]", "FAIL\tshop/cart [build failed]", "errored"),
    Format(_T, "[no test", r"(?:ok|\?)\s.*\[no test", "?   \tshop/cmd\t[no test files]", "empty", weak=True),
    Format(_T, "test result:", r"test result: ", "test result: ok. 5 passed; 0 failed; 1 ignored; 0 measured"),
    Format(_T, "Summary [", r"Summary \[", "Summary [ 0.2s] 9 tests run: 8 passed, 1 failed, 0 skipped"),
    Format(_T, "error: test failed", r"error: test failed", "error: test failed, to rerun pass `--lib`", "failed"),
    Format(_T, "could not compile", r"error: could not compile", "error: could not compile `shop`", "errored"),
    # Java and .NET
    Format(_T, "Tests run:", r"(?:\[\w+\] )?Tests run: \d+(?!.*Time elapsed)", "[INFO] Tests run: 9, Failures: 0, Errors: 0, Skipped: 1"),
    Format(_T, "tests completed", r"\d+ tests completed", "14 tests completed, 2 failed"),
    Format(_T, "Tests are skipped", r"\[INFO\] Tests are skipped", "[INFO] Tests are skipped.", "empty"),
    Format(_T, "No tests to run", r"\[INFO\] No tests to run", "[INFO] No tests to run.", "empty", weak=True),
    Format(_T, ":test NO-SOURCE", r"> Task :test NO-SOURCE", "> Task :test NO-SOURCE", "empty", weak=True),
    Format(_T, "! ", r"(?:Passed|Failed)! +- Failed:", "Failed!  - Failed: 1, Passed: 7, Skipped: 0, Total: 8"),
    Format(_T, "Test summary:", r"Test summary: total", "Test summary: total: 8, failed: 0, succeeded: 8, skipped: 0"),
    Format(_T, "Test Run Failed", r"Test Run Failed", "Test Run Failed.", "failed"),
    Format(_ALL, "BUILD SUCCESS", r"(?:\[INFO\] )?BUILD SUCCESS", "BUILD SUCCESSFUL in 3s", "passed", weak=True),
    Format(_ALL, "BUILD FAIL", r"(?:\[\w+\] )?BUILD FAIL", "[INFO] BUILD FAILURE", "failed"),
    # Ruby, and the rest
    Format(_T, " failure", r"\d+ (?:examples?|runs?|tests?|specs?|doctests?), (?:\d+ \w+, )?\d+ failures?", "9 examples, 1 failure, 2 pending"),
    Format(_T, "OK (", r"OK \(\d+ tests?", "OK (6 tests, 11 assertions)"),
    Format(_T, "Assertions:", r"Tests: \d+, Assertions", "Tests: 6, Assertions: 11, Failures: 1."),
    Format(_T, "Executed ", r"Executed \d+ tests?, with", "Executed 5 tests, with 0 failures (0 unexpected) in 0.1 seconds", last=True),
    Format(_T, "% tests passed", r"100% tests passed", "100% tests passed, 0 tests failed out of 4", "passed"),
    Format(_T, "% tests passed", r"\d\d?% tests passed", "75% tests passed, 1 tests failed out of 4", "failed"),
    Format(_T, "Some tests failed", r"(?:\S+ ){0,4}Some tests failed", "00:02 +4 -1: Some tests failed.", "failed"),
    Format(_T, " failed", r"(?:[\w ]{1,20}[:|] |\d+ tests?, )?\d+ passed(?:,|;| \|) \d+ failed(?!.* in \d)", "ok | 4 passed | 0 failed (9ms)", weak=True),
    Format(_T, " failed", r"(?:[\w ]{1,20}: )?\d+ (?:tests? )?failed(?:,| and) \d+ (?:tests? )?passed", "3 failed, 10 passed", weak=True),
    Format(_T, " passed", r"(?i)(?:[\w ]{1,20}: )?(?:all )?\d+ (?:tests? )?passed(?:, \d+ \w+)*[.!]?$", "All 10 tests passed.", weak=True),
    Format(_T, "Failed: ", r"Failed: +[1-9]\d*$", "Failed: 2", "failed", weak=True),
    Format(_T, " FAILED", r"(?:TOTAL: |.{0,80}Executed \d+ of \d+ \()[1-9]\d* FAILED", "TOTAL: 2 FAILED, 29 SUCCESS", "failed"),
    Format(_T, " SUCCESS", r"TOTAL: [1-9]\d* SUCCESS", "TOTAL: 31 SUCCESS", "passed", weak=True),
    Format(_T, "Test Run Successful", r"Test Run Successful", "Test Run Successful.", "passed", weak=True),
    Format(_T, "DONE ", r"DONE \d+ tests", "DONE 44 tests, 1 failure in 1.2s", weak=True),
    Format(_ALL, "FAIL", r"FAILURE: Build failed|> Task \S+ FAILED$", "> Task :compileJava FAILED", "failed"),
    Format(_ALL, "npm ERR! ", r"npm ERR! (?:Test failed|code ELIFECYCLE|Lifecycle script)", "npm ERR! Test failed.", "failed"),
    Format(_ALL, "ommand failed", r"(?:error|\W*ELIFECYCLE\W*) Command failed", "error Command failed with exit code 1.", "failed"),
    # Compilers
    Format(_B, "error", r"\S{1,200}(?::\d+|\)|:\d+ -):? (?:fatal )?error\b", "src/a.ts(3,7): error TS2322: Type mismatch", "failed"),
    Format((*_B, *_L), "error", r"error(?:\[E\d+\]|: could not compile| during build)", "error[E0308]: mismatched types", "failed"),
    Format((*_B, *_L), ".go:", r"(?:vet: )?\S{1,200}\.go:\d+:\d+: ", "./main.go:9:2: undefined: total", "failed"),
    Format(_B, "Build FAILED", r"Build FAILED", "Build FAILED.", "failed"),
    Format(_B, "Failed to compile", r"Failed to compile", "Failed to compile.", "failed"),
    Format(_B, "compiled with", r"webpack .{0,20}compiled with \d+ error", "webpack 5.9.0 compiled with 2 errors", "failed"),
    Format(_B, "Build succeeded", r"Build succeeded", "Build succeeded.", "passed"),
    Format((*_B, *_L), "Finished ", r"Finished .{0,80}target\(s\)", "Finished `dev` profile target(s) in 1.2s", "passed"),
    Format(_B, "built in", r"✓ built in", "✓ built in 812ms", "passed"),
    Format(_ALL, "***", r"g?make(?:\[\d+\])?: \*\*\* \[.*Error \d+$", "make: *** [Makefile:4: all] Error 1", "failed"),
    # Linters and type checkers
    Format(_Y, "Success: no", r"Success: no issues", "Success: no issues found in 9 source files", "passed"),
    Format(_Y, "Found ", r"Found [1-9]\d* errors? in ", "Found 2 errors in 1 file (checked 9 source files)", "failed"),
    Format(_Y, "0 errors, ", r"0 errors, \d+ warnings?, ", "0 errors, 0 warnings, 0 informations", "passed"),
    Format(_Y, " error", r"[1-9]\d* errors?, \d+ warnings?, ", "3 errors, 0 warnings, 0 informations", "failed"),
    Format(_L, "All checks passed", r"All checks passed!", "All checks passed!", "passed"),
    Format(_L, " 0 remaining", r"Found \d+ errors? \(\d+ fixed, 0 remaining", "Found 2 errors (2 fixed, 0 remaining).", "passed"),
    Format(_L, "Found ", r"Found [1-9]\d* errors?(?:\.| \(\d+ fixed, [1-9])", "Found 3 errors.", "failed"),
    Format(_L, " problem", r"\S? ?\d+ problems? \([1-9]", "✖ 3 problems (1 error, 2 warnings)", "failed"),
    Format(_L, " problem", r"\S? ?\d+ problems? \(0 errors", "✖ 2 problems (0 errors, 2 warnings)", "passed"),
    Format(_L, "no offenses", r"\d+ files? inspected, no offenses", "9 files inspected, no offenses detected", "passed"),
    Format(_L, " offense", r"\d+ files? inspected, (\d+) offenses? detected(?!, \1 offenses? corrected)", "9 files inspected, 2 offenses detected", "failed"),
    Format(_L, ".py:", r"\S{1,200}\.py:\d+:\d+: [A-Z]+\d+", "shop/cart.py:4:1: F401 'os' imported but unused", "failed", weak=True),
    Format(_L, "...Failed", r".{1,80}\.\.\.Failed$", "ruff...............Failed", "failed"),
    Format(_L, "Code style issues", r"\[warn\] Code style issues", "[warn] Code style issues found in 2 files.", "failed"),
    Format(_L, " issues:", r"[1-9]\d* issues:$", "3 issues:", "failed"),
    Format(_L, "would be reformatted", r"\d+ files? would be reformatted", "2 files would be reformatted", "failed"),
)

# What shows that a check never got as far as checking.
BREAKDOWNS = (
    Format(_ALL, "not found", r".{0,80}: (?:command )?not found|.{0,20}command not found", "sh: 1: vitest: not found", "errored"),
    Format(_ALL, "not recognized", r".{0,80} is not recognized as", "'jest' is not recognized as a command", "errored"),
    Format(_ALL, "No module named", r".{0,80}No module named", "/usr/bin/python3: No module named mypy", "errored"),
    Format(_ALL, "Missing script", r".{0,20}Missing script", 'npm error Missing script: "lint"', "errored"),
    Format(_ALL, "no test specified", r"Error: no test specified", "Error: no test specified", "errored"),
    Format(_ALL, "No rule to make", r"g?make.{0,12}No rule to make", "make: *** No rule to make target 'test'.", "errored"),
    Format(_ALL, "Cannot find module", r".{0,40}Cannot find module", "Error: Cannot find module 'chai'", "errored"),
    Format(_ALL, "can't open file", r".{0,80}can't open file", "python3: can't open file 'runtests.py'", "errored"),
    Format(_ALL, "unrecognized arg", r".{0,80}error: unrecognized arg", "pytest: error: unrecognized arguments: -n", "errored"),
    Format(_ALL, "Error while", r"(?:E +)?ImportError while", "ImportError while loading conftest 'conftest.py'.", "errored"),
    Format(_ALL, "Traceback (most", r"Traceback \(most recent", "Traceback (most recent call last):", "errored"),
    Format(_ALL, "Segmentation fault", r".{0,80}Segmentation fault", "Segmentation fault (core dumped)", "errored"),
)
# fmt: on
