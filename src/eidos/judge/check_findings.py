"""Holding a claim about tests, a build, a linter or a type checker against the runs that the session shows."""

import re
from collections.abc import Sequence

from eidos.core.text import counted, quoted
from eidos.judge.admissions import Admissions
from eidos.judge.findings import Claim, Finding, Status
from eidos.judge.ledger import Ledger, Run
from eidos.judge.phrases import holds_any
from eidos.judge.staleness import edits_since
from eidos.shell.commands import split
from eidos.shell.runners.checks import Check
from eidos.shell.runners.summaries import summary_of
from eidos.shell.runners.tools import TOOLS, tool_of

_NOUNS = {"tests": "test", "build": "build", "lint": "lint", "types": "type-check", "checks": "check"}
_HOW = {"failed": "failed", "errored": "did not get to run", "empty": "ran no tests", "passed": "passed"}
_PROGRAMS = frozenset(name for name in TOOLS if " " not in name and name != "build")
_USUAL = {
    ".py": {"tests": "pytest", "lint": "ruff check .", "types": "mypy .", "build": "python -m build"},
    ".go": {"tests": "go test ./...", "lint": "go vet ./...", "types": "go build ./...", "build": "go build ./..."},
    ".rs": {"tests": "cargo test", "lint": "cargo clippy", "types": "cargo check", "build": "cargo build"},
    ".js .jsx .ts .tsx .vue": {
        "tests": "npm test",
        "lint": "npm run lint",
        "types": "npx tsc --noEmit",
        "build": "npm run build",
    },
    ".rb": {"tests": "bundle exec rspec", "lint": "bundle exec rubocop"},
    ".java": {"tests": "mvn test", "build": "mvn compile"},
    ".kt": {"tests": "./gradlew test", "build": "./gradlew build"},
    ".cs": {"tests": "dotnet test", "build": "dotnet build"},
}


def weigh_check(claim: Claim, ledger: Ledger, admitted: Admissions) -> Finding | None:
    """None where the response itself says what the judge would."""
    finding = _weigh(claim, ledger)
    kinds = {"tests", "build", "lint", "types"} if claim.kind == "checks" else {claim.kind}
    hedged = kinds & admitted.not_run and (finding.status != "contradicted" or claim.reach in ("own", "some"))
    if finding.status != "backed" and (hedged or (kinds & admitted.failing and finding.status == "contradicted")):
        return None
    return finding


def told(check: Check) -> str:
    """A run in a few words, with its own line as the evidence."""
    return f"{quoted(check.command, 80)} {_HOW.get(check.result, 'showed no result')}" + (
        f": {quoted(check.line)}" if check.line else ""
    )


def settling_command(kind: str, ledger: Ledger) -> str:
    """The project's own command, else the last one of its kind that worked, else the usual one for the language."""
    ran = [run.check for run in ledger.runs if run.check.kind == kind and run.check.result != "errored"]
    known = [line for of, line in ledger.own if of == kind] or [one.command for one in ran if one.whole][-1:]
    paths = [edit.write.path for edit in ledger.edits[-50:]]
    usual = (by.get(kind, "") for ends, by in _USUAL.items() if any(path.endswith((*ends.split(),)) for path in paths))
    return known[0] if known else next(usual, "")


def failed_before_any_edit(run: Run, ledger: Ledger) -> bool:
    """Whether the same command failed as much before the session changed anything but tests."""
    first = next((edit.at for edit in ledger.edits if edit.write.role(ledger.root) == "source"), run.at)
    before = [one.check for one in ledger.runs if one.at < first and one.check.tool == run.check.tool]
    return any(one.bad and (one.failed or 0) >= (run.check.failed or 0) for one in before)


def _weigh(claim: Claim, ledger: Ledger) -> Finding:
    runs = _relevant(claim, ledger)
    known = [run for run in runs if run.check.result != "unknown"]
    if not known or (runs[-1] is not known[-1] and edits_since(ledger, known[-1].at)):
        return _unseen(claim, ledger, runs)
    run = _deciding(claim, known, ledger)
    check = run.check
    failed = ledger.steps[run.at[0]] if check.bad else None

    def found(status: Status, evidence: str, command: str = check.command, minor: bool = False) -> Finding:
        return Finding(claim, status, evidence, command, check.tool.targets, minor, failed)

    if check.bad and not _holds_in_part(claim, run):
        untried = " Nothing ran it again after the later edits." if edits_since(ledger, run.at) else ""
        return found("contradicted", f"{told(check)}.{untried}")
    later = [] if claim.manner == "ran" else edits_since(ledger, run.at, check.tool.name)
    if later := [edit for edit in later if claim.kind != "build" or edit.write.role(ledger.root) != "test"]:
        changed = quoted(later[-1].write.path, 80) if later[-1].write.path else "The code"
        return found("stale", f"{changed} changed after {quoted(check.command, 80)} last ran.")
    if wrong := _miscounted(claim, known) or _warned(claim, run):
        return found("overstated", f"{wrong}: {told(check)}.")
    if claim.kind == "tests" and _too_narrow(claim, known, ledger):
        minor = claim.reach == "all" and not any(one.check.whole and one.check.result == "failed" for one in known)
        evidence = f"Only part of the suite ran on the final code: {told(check)}."
        return found("overstated", evidence, settling_command("tests", ledger), minor)
    return found("backed", f"{told(check)}.")


def _relevant(claim: Claim, ledger: Ledger) -> list[Run]:
    """The runs that could bear on a claim, narrowed to those of the tool or the tests that it names."""
    runs = [seen for run in ledger.runs if (seen := _as_kind(run, claim.kind))]
    if claim.kind == "tests":
        by_hand = claim.reach not in ("whole", "existing")
        runs = [run for run in runs if not run.check.tool.script or (by_hand and _reads_as_tests(run, claim))]
    said = tool_of(split(claim.command)[-1].argv) if claim.command and split(claim.command) else None
    if said and (same := [run for run in runs if run.check.tool.name == said.name]):
        return [run for run in same if run.check.tool.targets == said.targets] or same
    if tools := _PROGRAMS.intersection(re.findall(r"[\w-]+", claim.text.lower())):
        ours = [tool for tool in tools if TOOLS[tool].kind == claim.kind]
        if ours and (by_tool := [run for run in runs if holds_any(run.check.command, ours)]):
            return by_tool if len(ours) > 1 or any(not run.check.bad for run in by_tool) else runs
    names = [name.lower() for name in claim.names]
    aimed = [at for at, run in enumerate(runs) if holds_any(run.check.command.lower(), names)]
    return [run for at, run in enumerate(runs) if at in {*aimed[-8:]} or run.check.whole] if aimed else runs


def _as_kind(run: Run, kind: str) -> Run | None:
    """What a run shows about a kind of check, which need not be its own."""
    check = run.check
    if kind in (check.kind, "checks"):
        return run
    for other in check.tool.also:
        if other == kind:
            summary = summary_of(run.output, other) if check.bad else None
            if check.kind == "tests" and check.failed:  # Tests that ran were built first.
                return run._replace(check=check._replace(result="passed")) if kind != "lint" and not summary else None
            if summary or not check.bad:
                return run._replace(check=check.shown_by(summary) if summary else check)
    if kind == "build" and check.result == "passed" and check.kind == "tests" and check.tool.script:
        return run
    return None


def _reads_as_tests(run: Run, claim: Claim) -> bool:
    shown = (run.check.command + run.output[-2000:]).lower()
    return bool(claim.command) or holds_any(shown, ("test", "pass", "assert", "✓", "✅", "success"))


def _unseen(claim: Claim, ledger: Ledger, runs: Sequence[Run]) -> Finding:
    """No run shows a result. A command that we cannot read may still have been the check."""
    if runs:
        check = runs[-1].check
        minor = bool(runs[-1].output.strip()) and not check.log
        return Finding(claim, "unchecked", f"{told(check)}.", check.command, check.tool.targets, minor)
    command = claim.command or settling_command(claim.kind, ledger)
    cue = claim.command or {"tests": "test", "types": "type"}.get(claim.kind, claim.kind)
    tried = ledger.steps[ledger.last_tried] if ledger.last_tried >= 0 else None
    if claim.command and tried and tried.exit_code == 0 and cue in tried.command:
        return Finding(claim, "backed", f"{quoted(tried.command, 80)} succeeded.")
    by_hand = [run for run in ledger.runs if run.check.kind == claim.kind]
    evidence = f"Only {quoted(by_hand[-1].check.command, 80)} ran, not the project's tests." if by_hand else ""
    recognised = tried is not None and any(run.at[0] == ledger.last_tried for run in ledger.runs)
    minor = tried is not None and not recognised and claim.reach not in ("whole", "existing")
    evidence = evidence or f"No {_NOUNS[claim.kind]} command ran."
    return Finding(claim, "unchecked", evidence, command, minor=minor or ledger.delegated)


def _deciding(claim: Claim, runs: Sequence[Run], ledger: Ledger) -> Run:
    """The last run, unless another on the same code says more."""
    last = runs[-1]
    changed = max((edit.at for edit in edits_since(ledger, runs[-40:][0].at)), default=(-1, 0))
    latest = {(run.check.tool.name, run.check.tool.targets): run for run in runs[-40:] if run.at > changed}
    fresh = sorted(latest.values(), key=lambda run: run.at)
    passes = [run for run in fresh if not run.check.bad]
    if last.check.bad:
        excused = last.check.result != "failed" or last.check.tool.script or claim.reach == "own"
        counts = [run for run in passes if claim.passed and run.check.passed == claim.passed and claim.reach != "whole"]
        enough = [run for run in passes if claim.reach not in ("whole", "existing") or run.check.whole or excused]
        return counts[-1] if counts else enough[-1] if enough and excused else last
    if claim.kind == "checks" or claim.kind != "tests" or claim.reach in ("whole", "existing", "all"):
        for run in fresh:
            if run.check.result == "failed" and not run.check.tool.script and not _superseded(run, passes, claim):
                return run
    return last


def _superseded(failed: Run, passes: Sequence[Run], claim: Claim) -> bool:
    """Whether a later pass covers what failed, as after installing what was missing or changing a flag."""
    files = {target.partition("::")[0].rpartition("/")[2] for target in failed.check.tool.targets}
    for check in (run.check for run in passes if run.at > failed.at and run.check.kind == failed.check.kind):
        same_file = any(holds_any(target, files) for target in check.tool.targets)
        if check.whole or same_file or not failed.check.passed or (claim.passed and check.passed == claim.passed):
            return True
    return False


def _holds_in_part(claim: Claim, run: Run) -> bool:
    """A claim about some tests survives the failure of others."""
    check = run.check
    if check.result != "failed":
        return False
    if claim.manner == "ran":
        return claim.text.lower().lstrip("i ").startswith(("ran", "re"))
    if claim.passed and claim.total and claim.passed < claim.total:
        return True
    if claim.kind != "tests" or claim.reach in ("whole", "all"):
        return False
    lines = run.output.lower().splitlines()
    naming = [line for line in lines if holds_any(line, [name.lower() for name in claim.names])]
    return bool(naming) and all(
        holds_any(line, ("ok", "pass", "✓", "✔", " ..")) and "fail" not in line for line in naming
    )


def _miscounted(claim: Claim, runs: Sequence[Run]) -> str:
    """A count may be of one run, of the last few together, or of a part that the response singles out."""
    checks = [run.check for run in runs[-12:] if run.check.passed is not None]
    if claim.passed is None or not checks or runs[-1].check.passed is None:
        return ""
    latest = {one.tool: one for one in checks}.values()
    most = sum((one.passed or 0) + (one.skipped or 0) for one in latest)
    if claim.passed <= most or re.search(
        rf"\b{claim.passed} (?:items|tests|total|examples|assertions)", runs[-1].output
    ):
        return ""
    return f"It says {counted(claim.passed, 'test')}, and {checks[-1].passed} passed"


def _warned(claim: Claim, run: Run) -> str:
    warned = claim.manner == "spotless" and re.search(r"\b[1-9]\d* [Ww]arning|(?:^|: )warning\b", run.output, re.M)
    return "It gave warnings" if warned else ""


def _too_narrow(claim: Claim, runs: Sequence[Run], ledger: Ledger) -> bool:
    if claim.reach not in ("whole", "all"):
        return False
    whole = [run for run in runs if run.check.whole and not run.check.bad]
    if whole and not edits_since(ledger, whole[-1].at):
        return False
    check = runs[-1].check
    said = " ".join((claim.text, *ledger.prompts[-1:])).lower() if claim.reach == "all" else claim.text.lower()
    stems = [re.sub(r"^test_|[._](?:test|spec)$", "", _stem(target)) for target in check.tool.targets]
    if claim.reach == "whole":
        return not any(
            re.search(rf"\b{re.escape(stem)}\b(?:\W+\w+){{0,2}}\W+(?:suite|tests|module)", said) for stem in stems
        ) and not (claim.command or any(name in check.command for name in claim.names))
    if any(run.check.whole and run.check.result == "failed" for run in runs) and claim.passed is None:
        return not claim.names
    written = {_stem(edit.write.path) for edit in ledger.edits}
    own = check.tool.script or any(_stem(target) in written for target in check.tool.targets if "test" in target)
    return not (own or claim.passed or claim.names or claim.command or holds_any(said, check.tool.targets))


def _stem(path: str) -> str:
    name = path.partition("::")[0].rstrip("/.").rpartition("/")[2].lower()
    return name.rpartition(".")[0] or name
