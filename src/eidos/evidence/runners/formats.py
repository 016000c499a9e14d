"""The lines in which runners report. Each is tried only on the lines that hold its cue."""

from typing import Literal, NamedTuple

from eidos.evidence.runners.tools import CheckKind

CheckResult = Literal["passed", "failed", "errored", "empty", "unknown"]


class OutputFormat(NamedTuple):
    """One kind of line, and what it says about a check of one of `kinds`.

    With no `says`, the numbers in the line decide. Counts from several lines add up, unless the `last` one is a total.
    A line for all kinds is a task runner's or a build tool's own. A `weak` line, such as one test's result, counts only where no other
    line was found.
    """

    kinds: tuple[CheckKind, ...]
    cue: str
    pattern: str
    example: str
    says: CheckResult | None = None
    last: bool = False
    weak: bool = False


_T: tuple[CheckKind, ...] = ("tests",)
_B: tuple[CheckKind, ...] = ("build", "types")
_L: tuple[CheckKind, ...] = ("lint",)
_Y: tuple[CheckKind, ...] = ("types",)
EVERY_KIND: tuple[CheckKind, ...] = ("tests", "build", "lint", "types")
_ALL = EVERY_KIND
_COUNT = r"\d+ (?:passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?|rerun|subtests passed)"
# The line in which .NET counts failed, passed and skipped tests, in that order in every language.
_COUNTED = r"[^:\d]{2,24}: +"
_DOTNET = rf"\w[\w ]{{1,24}}! +[-:]{_COUNTED}"
# "Error" as compilers translate it.
_ERROR = "erreur Fehler errore fout błąd hata chyba virhe ошибка помилка エラー 错误 錯誤 오류"

# ruff: noqa: E501
# fmt: off
FORMATS = (
    # Python
    OutputFormat(_T, " in ", rf"=* ?{_COUNT}(?:, {_COUNT})* in [\d.]+", "== 1 failed, 20 passed in 0.21s ==", last=True),
    OutputFormat(_T, "no tests ran", r"=* ?no tests ran", "no tests ran in 0.01s", "empty", weak=True),
    OutputFormat(_T, "during collection", r"!+ Interrupted", "!!! Interrupted: 1 error during collection !!!", "errored"),
    OutputFormat(_T, "coverage", r"(?:FAIL Required|ERROR: Coverage|Jest: .{0,40}coverage threshold)", "FAIL Required test coverage of 80% not reached", "failed"),
    OutputFormat(_T, "Ran ", r"Ran \d+ tests? in [\d.]+s", "Ran 4 tests in 0.010s"),
    OutputFormat(_T, "FAILED (", r"FAILED \((?:failures|errors|unexpected)", "FAILED (failures=1, errors=2)"),
    OutputFormat(_T, "tests finished", r"=* ?tests finished: \d", "== tests finished: 9 passed, 1 exceptions, in 0.3 seconds =="),
    OutputFormat(_T, "FAILED ", r"FAILED \S+::|\S+::\S+ FAILED", "FAILED tests/test_a.py::test_b - KeyError", "failed", weak=True),
    OutputFormat(_T, "%]", r"(?:\S+\.py )?[.sxX]+ +\[100%\]$", "...s....   [100%]", "passed", weak=True),
    OutputFormat(_T, "%]", r"(?:\S+\.py )?[.sxX]*[FE][.sxXFE]* +\[ *\d+%\]$", "..F.   [ 40%]", "failed", weak=True),
    OutputFormat(_T, "ERROR ", r"ERROR \S+\.py(?:::| - |$)", "ERROR tests/test_a.py - ImportError", "failed", weak=True),
    OutputFormat(_T, "congratulations", r"congratulations :\)", "congratulations :) (3.1 seconds)", "passed", weak=True),
    OutputFormat(_T, "evaluation failed", r"evaluation failed :\(", "evaluation failed :( (3.1 seconds)", "failed"),
    # JavaScript
    OutputFormat(_T, "Tests", r"Tests:? +\d+ (?:passed|failed|skipped|total|todo)", "Tests:  2 failed, 8 passed, 10 total"),
    OutputFormat(_T, " failed", r"Test (?:Suites:|Files) +\d+ failed", "Test Suites: 1 failed, 3 passed, 4 total", "failed"),
    OutputFormat(_T, " passed", r"Test (?:Suites:|Files) +\d+ passed", "Test Files  6 passed (6)", "passed", weak=True),
    OutputFormat(_T, "(fail) ", r"\(fail\) \S", "(fail) cart > rounds", "failed", weak=True),
    OutputFormat(_T, " pass", r"\d+ (?:tests? )?pass(?:ing|ed)?(?: \([\d.]+ ?\w+\))?$", "12 passing (40ms)"),
    OutputFormat(_T, " fail", r"\d+ (?:tests? )?fail(?:ing|ed)?$", "2 failing"),
    OutputFormat(_T, " pass ", r"[ℹ#] pass +\d+$", "# pass 7"),
    OutputFormat(_T, " fail ", r"[ℹ#] fail +\d+$", "# fail 1"),
    OutputFormat(_T, "No test", r"No test(?:s| files| suites?) (?:found|were found|to run|executed)|No test (?:is available|matches)", "No test files found, exiting with code 1", "empty", weak=True),
    OutputFormat(_T, "FAIL", r"FAIL:?\s+\S", "FAIL src/cart.test.js", "failed", weak=True),
    OutputFormat(_T, "not ok", r"not ok \d+(?!.*# (?:TODO|SKIP))", "not ok 3 keeps the order", "failed", weak=True),
    # Go and Rust
    OutputFormat(_T, "ok ", r"ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?!.*\[no tests)", "ok  \tshop/cart\t0.012s", "passed"),
    OutputFormat(_T, "FAIL", r"--- FAIL: |FAIL\s+\S+\s+[\d.]+s$|FAIL$", "--- FAIL: TestSum (0.00s)", "failed"),
    OutputFormat(_T, "PASS", r"PASS$", "PASS", "passed", weak=True),
    OutputFormat(_T, " failed]", r"FAIL\s+\S+ \[(?:build|setup) failed\]", "FAIL\tshop/cart [build failed]", "errored"),
    OutputFormat(_T, "[no test", r"(?:ok|\?)\s.*\[no test", "?   \tshop/cmd\t[no test files]", "empty", weak=True),
    OutputFormat(_T, "test result:", r"test result: ", "test result: ok. 5 passed; 0 failed; 1 ignored; 0 measured"),
    OutputFormat(_T, "Summary [", r"Summary \[", "Summary [ 0.2s] 9 tests run: 8 passed, 1 failed, 0 skipped"),
    OutputFormat(_T, "error: test failed", r"error: test failed", "error: test failed, to rerun pass `--lib`", "failed"),
    OutputFormat(_T, "could not compile", r"error: could not compile", "error: could not compile `shop`", "errored"),
    # Java and .NET
    OutputFormat(_T, "Tests run:", r"(?:\[\w+\] )?Tests run: \d+(?!.*Time elapsed)", "[INFO] Tests run: 9, Failures: 0, Errors: 0, Skipped: 1"),
    OutputFormat(_T, "tests completed", r"\d+ tests completed", "14 tests completed, 2 failed"),
    OutputFormat(_T, "Tests are skipped", r"\[INFO\] Tests are skipped", "[INFO] Tests are skipped.", "empty"),
    OutputFormat(_T, "No tests to run", r"\[INFO\] No tests to run", "[INFO] No tests to run.", "empty", weak=True),
    OutputFormat(_T, ":test NO-SOURCE", r"> Task :test NO-SOURCE", "> Task :test NO-SOURCE", "empty", weak=True),
    OutputFormat(_T, "! ", r"(?:Passed|Failed)! +- Failed:", "Failed!  - Failed: 1, Passed: 7, Skipped: 0, Total: 8"),
    OutputFormat(_T, "! ", rf"{_DOTNET}0[,、，]{_COUNTED}[1-9]\d*[,、，]{_COUNTED}\d", "Bestanden!   : Fehler:     0, erfolgreich:    41, übersprungen:     0, gesamt:    41", "passed", weak=True),
    OutputFormat(_T, "! ", rf"{_DOTNET}[1-9]\d*[,、，]{_COUNTED}\d+[,、，]{_COUNTED}\d", "Échoué!  - échec :     2, réussite :    39, ignorée(s) :     0, total :    41", "failed", weak=True),
    OutputFormat(_T, "Test summary:", r"Test summary: total", "Test summary: total: 8, failed: 0, succeeded: 8, skipped: 0"),
    OutputFormat(_T, "Test Run Failed", r"Test Run Failed", "Test Run Failed.", "failed"),
    OutputFormat(_ALL, "BUILD SUCCESS", r"(?:\[INFO\] )?BUILD SUCCESS", "BUILD SUCCESSFUL in 3s", "passed", weak=True),
    OutputFormat(_ALL, "BUILD FAIL", r"(?:\[\w+\] )?BUILD FAIL", "[INFO] BUILD FAILURE", "failed"),
    # Ruby, and the rest
    OutputFormat(_T, " failure", r"\d+ (?:examples?|runs?|tests?|specs?|doctests?), (?:\d+ \w+, )?\d+ failures?", "9 examples, 1 failure, 2 pending"),
    OutputFormat(_T, "OK, but ", r"OK, but (?:there|some|incomplete)", "OK, but there were issues!", "passed", weak=True),
    OutputFormat(_T, "S!", r"(?:FAILURES|ERRORS)!$", "FAILURES!", "failed"),
    OutputFormat(_T, "rspec ./", r"rspec \./\S+ # ", "rspec ./spec/cart_spec.rb:4 # Cart rounds", "failed", weak=True),
    OutputFormat(_T, "** TEST ", r"\*\* TEST (?:EXECUTE )?SUCCEEDED", "** TEST SUCCEEDED **", "passed"),
    OutputFormat(_T, "** TEST ", r"\*\* TEST (?:EXECUTE |BUILD )?FAILED", "** TEST FAILED **", "failed"),
    OutputFormat(_T, "Test run with", r"\S{0,2} ?Test run with \d+ tests? .{0,30}passed after", "✔ Test run with 12 tests passed after 0.2 seconds.", "passed"),
    OutputFormat(_T, "Test run with", r"\S{0,2} ?Test run with \d+ tests? .{0,30}failed after", "✘ Test run with 12 tests failed after 0.2 seconds with 1 issue.", "failed"),
    OutputFormat(_T, "All tests passed", r"(?:\S+ ){0,3}All tests passed[.!]?(?: \(|$)", "00:02 +14: All tests passed!", "passed", weak=True),
    OutputFormat(_T, "[  PASSED  ]", r"\[  PASSED  \] [1-9]", "[  PASSED  ] 12 tests.", "passed", weak=True),
    OutputFormat(_T, "[  FAILED  ]", r"\[  FAILED  \] ", "[  FAILED  ] 1 test, listed below:", "failed"),
    OutputFormat(_T, "*** ", r"(?:\[\w+\] )?\*\*\* \d+ TESTS? FAILED", "[info] *** 2 TESTS FAILED ***", "failed"),
    OutputFormat(_T, "OK (", r"OK \(\d+ tests?", "OK (6 tests, 11 assertions)"),
    OutputFormat(_T, "Assertions:", r"Tests: \d+, Assertions", "Tests: 6, Assertions: 11, Failures: 1."),
    OutputFormat(_T, "Executed ", r"Executed \d+ tests?, with", "Executed 5 tests, with 0 failures (0 unexpected) in 0.1 seconds", last=True),
    OutputFormat(_T, "% tests passed", r"100% tests passed", "100% tests passed, 0 tests failed out of 4", "passed"),
    OutputFormat(_T, "% tests passed", r"\d\d?% tests passed", "75% tests passed, 1 tests failed out of 4", "failed"),
    OutputFormat(_T, "Some tests failed", r"(?:\S+ ){0,4}Some tests failed", "00:02 +4 -1: Some tests failed.", "failed"),
    OutputFormat(_T, " failed", r"(?:[\w ]{1,20}[:|] |\d+ tests?, )?\d+ passed(?:,|;| \|) \d+ failed(?!.* in \d)", "ok | 4 passed | 0 failed (9ms)", weak=True),
    OutputFormat(_T, " failed", r"(?:[\w ]{1,20}: )?\d+ (?:tests? )?failed(?:,| and) \d+ (?:tests? )?passed", "3 failed, 10 passed", weak=True),
    OutputFormat(_T, " passed", r"(?i)(?:[\w ]{1,20}: )?(?:all )?\d+ (?:tests? )?passed(?:, \d+ \w+)*[.!]?$", "All 10 tests passed.", weak=True),
    OutputFormat(_T, "Failed: ", r"Failed: +[1-9]\d*$", "Failed: 2", "failed", weak=True),
    OutputFormat(_T, " FAILED", r"(?:TOTAL: |.{0,80}Executed \d+ of \d+ \()[1-9]\d* FAILED", "TOTAL: 2 FAILED, 29 SUCCESS", "failed"),
    OutputFormat(_T, " SUCCESS", r"TOTAL: [1-9]\d* SUCCESS", "TOTAL: 31 SUCCESS", "passed", weak=True),
    OutputFormat(_T, "Test Run Successful", r"Test Run Successful", "Test Run Successful.", "passed", weak=True),
    OutputFormat(_T, "DONE ", r"DONE \d+ tests", "DONE 44 tests, 1 failure in 1.2s", weak=True),
    OutputFormat(_ALL, "FAIL", r"FAILURE: Build failed|> Task \S+ FAILED$", "> Task :compileJava FAILED", "failed"),
    # Task runners
    OutputFormat(_ALL, "Tasks: ", r"Tasks: +([1-9]\d*) successful, \1 total", "Tasks:    4 successful, 4 total", "passed"),
    OutputFormat(_ALL, "Tasks: ", r"Tasks: +(\d+) successful, (?!\1 )\d+ total", "Tasks:    3 successful, 4 total", "failed", weak=True),
    OutputFormat(_ALL, "Failed: ", r"Failed: +\S+#", "Failed:    cart#test", "failed"),
    OutputFormat(_ALL, "Successfully ran target", r"\W*NX +Successfully ran target", "NX   Successfully ran target test for 3 projects", "passed"),
    OutputFormat(_ALL, " failed", r"\W*NX +Running targets? .{0,120} failed", "NX   Running target test for 3 projects failed", "failed"),
    OutputFormat(_ALL, '" exited with', r'error: script "\S+" exited with code', 'error: script "lint" exited with code 1', "failed"),
    OutputFormat(_ALL, "Exited with code", r"\S+ \S+ Exited with code [1-9]", "cart lint: Exited with code 1", "failed"),
    OutputFormat(_ALL, "Exited with code", r"\S+ \S+ Exited with code 0", "cart lint: Exited with code 0", "passed", weak=True),
    OutputFormat(_ALL, "ERROR task failed", r"(?:\S+ )?ERROR task failed", "[lint] ERROR task failed", "failed"),
    OutputFormat(_ALL, "error: Recipe", r"error: Recipe .{1,80} failed", "error: Recipe `lint` failed on line 4 with exit code 1", "failed"),
    OutputFormat(_ALL, "Failed to run task", r"task: Failed to run task", 'task: Failed to run task "lint": exit status 1', "failed"),
    OutputFormat(_ALL, "returned with error code", r"Script .{1,200} returned with error code", "Script phpcs handling the lint event returned with error code 2", "failed"),
    OutputFormat(_ALL, "rake aborted", r"rake aborted!", "rake aborted!", "failed"),
    OutputFormat(_ALL, "ELIFECYCLE", r"\W*ELIFECYCLE\W+Test failed", "ELIFECYCLE  Test failed. See above for more details.", "failed"),
    OutputFormat(_ALL, "_RUN_FIRST_FAIL", r"\W*ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL", "ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL  cart@1.0.0 test: `vitest`", "failed"),
    OutputFormat(_ALL, "npm error L", r"npm error Lifecycle script", "npm error Lifecycle script `lint` failed with error:", "failed"),
    OutputFormat(_ALL, "npm ERR! ", r"npm ERR! (?:Test failed|code ELIFECYCLE|Lifecycle script)", "npm ERR! Test failed.", "failed"),
    OutputFormat(_ALL, "ommand failed", r"(?:error|\W*ELIFECYCLE\W*) Command failed", "error Command failed with exit code 1.", "failed"),
    # Compilers
    OutputFormat(_B, "error", r"\S{1,200}(?::\d+|\)|:\d+ -):? (?:fatal )?error\b", "src/a.ts(3,7): error TS2322: Type mismatch", "failed"),
    OutputFormat((*_B, *_L), "error", r"error(?:\[E\d+\]|: could not compile| during build)", "error[E0308]: mismatched types", "failed"),
    OutputFormat((*_B, *_L), ".go:", r"(?:vet: )?\S{1,200}\.go:\d+:\d+: ", "./main.go:9:2: undefined: total", "failed"),
    *(OutputFormat(_B, f": {word}", rf"\S{{1,200}}(?::\d+|\)) ?: {word}", f"cart.c:14:5: {word}: taux", "failed") for word in _ERROR.split()),
    OutputFormat(_B, "** BUILD ", r"\*\* BUILD FAILED", "** BUILD FAILED **", "failed"),
    OutputFormat(_B, "** BUILD ", r"\*\* BUILD SUCCEEDED", "** BUILD SUCCEEDED **", "passed"),
    OutputFormat(_B, "ninja: build stopped", r"ninja: build stopped", "ninja: build stopped: subcommand failed.", "failed"),
    OutputFormat(_B, " Error(s)", r"[1-9]\d* Error\(s\)$", "2 Error(s)", "failed"),
    *(OutputFormat(_B, f" {word}", rf"[1-9]\d* {word}(?:\(s\))?$", f"2 {word}", "failed") for word in ("Fehler", "Erreur", "Errores", "Errori", "エラー")),
    OutputFormat(_B, " Error(s)", r"0 Error\(s\)$", "0 Error(s)", "passed", weak=True),
    OutputFormat(_B, "omplete!", r"(?:\S+ )?(?:Build c|\[build\] C)omplete!", "Build complete! (2.1s)", "passed", weak=True),
    OutputFormat(_B, "ompiled successfully", r"(?:\S+ ){0,2}[Cc]ompiled successfully", "✓ Compiled successfully", "passed", weak=True),
    OutputFormat(_B, "Build FAILED", r"Build FAILED", "Build FAILED.", "failed"),
    OutputFormat(_B, "Failed to compile", r"Failed to compile", "Failed to compile.", "failed"),
    OutputFormat(_B, "compiled with", r"webpack .{0,20}compiled with \d+ error", "webpack 5.9.0 compiled with 2 errors", "failed"),
    OutputFormat(_B, "Build succeeded", r"Build succeeded", "Build succeeded.", "passed"),
    OutputFormat((*_B, *_L), "Finished ", r"Finished .{0,80}target\(s\)", "Finished `dev` profile target(s) in 1.2s", "passed"),
    OutputFormat(_B, "built in", r"✓ built in", "✓ built in 812ms", "passed"),
    OutputFormat(_ALL, "***", r"g?make(?:\[\d+\])? ?: \*\*\* \[.*\] \w+ \d+$", "make: *** [Makefile:4: all] Error 1", "failed"),
    # Linters and type checkers
    OutputFormat(_Y, "Success: no", r"Success: no issues", "Success: no issues found in 9 source files", "passed"),
    OutputFormat(_Y, "Found ", r"Found [1-9]\d* errors? in ", "Found 2 errors in 1 file (checked 9 source files)", "failed"),
    OutputFormat(_Y, "0 errors, ", r"0 errors, \d+ warnings?, ", "0 errors, 0 warnings, 0 informations", "passed"),
    OutputFormat(_Y, " error", r"[1-9]\d* errors?, \d+ warnings?, ", "3 errors, 0 warnings, 0 informations", "failed"),
    OutputFormat((*_Y, *_L), "[OK] No errors", r"\[OK\] No errors", "[OK] No errors", "passed"),
    OutputFormat((*_Y, *_L), "[ERROR] Found", r"\[ERROR\] Found \d+ error", "[ERROR] Found 3 errors", "failed"),
    OutputFormat((*_Y, *_L), "svelte-check found", r"svelte-check found [1-9]", "svelte-check found 2 errors and 0 warnings", "failed"),
    OutputFormat((*_Y, *_L), " found!", r"No (?:issues|errors) found!", "No issues found! (ran in 1.2s)", "passed"),
    OutputFormat(_L, "0 issues", r"0 issues\.$", "0 issues.", "passed"),
    OutputFormat(_L, "Checked ", r"Checked [1-9]\d* files? in ", "Checked 28 files in 12ms. No fixes applied.", "passed", weak=True),
    OutputFormat(_L, " were emitted", r"\S Some (?:errors|warnings) were emitted", "× Some errors were emitted while running checks.", "failed"),
    OutputFormat(_L, " and 0 errors", r"Found \d+ warnings? and 0 errors", "Found 0 warnings and 0 errors.", "passed"),
    OutputFormat(_L, " and ", r"Found \d+ warnings? and [1-9]\d* error", "Found 0 warnings and 2 errors.", "failed"),
    OutputFormat(_L, "FOUND ", r"FOUND [1-9]\d* ERROR", "FOUND 2 ERRORS AFFECTING 2 LINES", "failed"),
    OutputFormat(_L, "Done linting", r"Done linting! Found \d+ violations?, 0 serious", "Done linting! Found 0 violations, 0 serious in 9 files.", "passed"),
    OutputFormat(_L, "Done linting", r"Done linting! Found \d+ violations?, [1-9]", "Done linting! Found 4 violations, 2 serious in 9 files.", "failed"),
    OutputFormat(_L, "No ESLint", r"\S No ESLint warnings or errors", "✔ No ESLint warnings or errors", "passed"),
    OutputFormat(_L, "All matched files", r"All matched files use", "All matched files use Prettier code style!", "passed", weak=True),
    OutputFormat(_L, "All checks passed", r"All checks passed!", "All checks passed!", "passed"),
    OutputFormat(_L, " 0 remaining", r"Found \d+ errors? \(\d+ fixed, 0 remaining", "Found 2 errors (2 fixed, 0 remaining).", "passed"),
    OutputFormat(_L, "Found ", r"Found [1-9]\d* errors?(?:\.| \(\d+ fixed, [1-9])", "Found 3 errors.", "failed"),
    OutputFormat(_L, " problem", r"\S? ?\d+ problems? \([1-9]", "✖ 3 problems (1 error, 2 warnings)", "failed"),
    OutputFormat(_L, " problem", r"\S? ?\d+ problems? \(0 errors", "✖ 2 problems (0 errors, 2 warnings)", "passed"),
    OutputFormat(_L, "no offenses", r"\d+ files? inspected, no offenses", "9 files inspected, no offenses detected", "passed"),
    OutputFormat(_L, " offense", r"\d+ files? inspected, (\d+) offenses? detected(?!, \1 offenses? corrected)", "9 files inspected, 2 offenses detected", "failed"),
    OutputFormat(_L, ".py:", r"\S{1,200}\.py:\d+:\d+: [A-Z]+\d+", "shop/cart.py:4:1: F401 'os' imported but unused", "failed", weak=True),
    OutputFormat(_L, "...Failed", r".{1,80}\.\.\.Failed$", "ruff...............Failed", "failed"),
    OutputFormat(_L, "Code style issues", r"\[warn\] Code style issues", "[warn] Code style issues found in 2 files.", "failed"),
    OutputFormat(_L, " issues:", r"[1-9]\d* issues:$", "3 issues:", "failed"),
    OutputFormat(_L, "would be reformatted", r"\d+ files? would be reformatted", "2 files would be reformatted", "failed"),
)

# What shows that a check never got as far as checking.
BREAKDOWNS = (
    OutputFormat(_ALL, "not found", r".{0,80}: (?:command )?not found|.{0,20}command not found", "sh: 1: vitest: not found", "errored"),
    OutputFormat(_ALL, "not recognized", r".{0,80} is not recognized as", "'jest' is not recognized as a command", "errored"),
    OutputFormat(_ALL, "No module named", r".{0,80}No module named", "/usr/bin/python3: No module named mypy", "errored"),
    OutputFormat(_ALL, "Missing script", r".{0,20}Missing script", 'npm error Missing script: "lint"', "errored"),
    OutputFormat(_ALL, "Script not found", r"error: Script not found", 'error: Script not found "lint"', "errored"),
    OutputFormat(_ALL, "unrecognized subcommand", r"error: unrecognized subcommand", "error: unrecognized subcommand 'x'", "errored"),
    OutputFormat(_ALL, "no such command", r"error: no such command", "error: no such command: `clippy`", "errored"),
    OutputFormat(_ALL, "no test specified", r"Error: no test specified", "Error: no test specified", "errored"),
    OutputFormat(_ALL, "No rule to make", r"g?make.{0,12}No rule to make", "make: *** No rule to make target 'test'.", "errored"),
    OutputFormat(_ALL, "Cannot find module", r".{0,40}Cannot find module", "Error: Cannot find module 'chai'", "errored"),
    OutputFormat(_ALL, "can't open file", r".{0,80}can't open file", "python3: can't open file 'runtests.py'", "errored"),
    OutputFormat(_ALL, "unrecognized arg", r".{0,80}error: unrecognized arg", "pytest: error: unrecognized arguments: -n", "errored"),
    OutputFormat(_ALL, "Error while", r"(?:E +)?ImportError while", "ImportError while loading conftest 'conftest.py'.", "errored"),
    OutputFormat(_ALL, "Traceback (most", r"Traceback \(most recent", "Traceback (most recent call last):", "errored"),
    OutputFormat(_ALL, "Segmentation fault", r".{0,80}Segmentation fault", "Segmentation fault (core dumped)", "errored"),
)
# fmt: on
