"""Which runs bear on a claim, and how to tell of them."""

import re

from eidos.core.text import quoted
from eidos.evidence.phrases import holds_any
from eidos.evidence.roles import role_of
from eidos.evidence.runners.checks import Check
from eidos.evidence.runners.tools import TOOLS, tool_of
from eidos.evidence.shell.commands import split
from eidos.evidence.timeline import CheckRun, Timeline
from eidos.sources.claims.findings import Claim
from eidos.sources.claims.prose import is_file_name, name_of

_HOW = {"failed": "failed", "errored": "did not get to run", "empty": "ran no tests", "passed": "passed"}
_PROGRAMS = frozenset(name for name in TOOLS if " " not in name and name != "build")
_OTHER_BUILDS = (
    (("docker", "podman"), ("image", "container")),
    (("sphinx", "mkdocs", "hugo", "pdflatex", "latexmk"), ("docs", "documentation", "site", "pdf")),
)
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


def named(check: Check) -> str:
    """A run's command, as evidence."""
    if not check.hook:
        return quoted(check.command.removesuffix(" 2>&1"), 80)
    tool = "" if check.tool.name == "git hook" else f"{quoted(check.tool.name, 40)} in "
    return f"{tool}`{check.command}`'s hook"


def told(check: Check) -> str:
    """A run in a few words, with its own line as the evidence."""
    line = f": {quoted(check.line)}" if check.line else ""
    return f"{named(check)} {_HOW.get(check.result, 'showed no result')}{line}"


def settling_command(kind: str, timeline: Timeline) -> str:
    """The project's own command, else the last one of its kind that worked, else the usual one for the language."""
    ran = [run.check for run in timeline.runs if run.check.kind == kind and run.check.result != "errored"]
    known = [line for of, line in timeline.own if of == kind] or [
        one.command for one in ran if one.whole and not one.hook
    ][-1:]
    paths = [edit.write.path for edit in timeline.edits[-50:]]
    usual = (by.get(kind, "") for ends, by in _USUAL.items() if any(path.endswith((*ends.split(),)) for path in paths))
    return known[0] if known else _with_own_manager(next(usual, ""), timeline)


def _with_own_manager(usual: str, timeline: Timeline) -> str:
    """An npm script, as the package manager that ran the session's other checks would run it."""
    managers = (run.check.tool.name.partition(" ")[0] for run in reversed(timeline.runs))
    manager = next((one for one in managers if one in ("bun", "pnpm", "yarn")), "")
    return f"{manager} run {usual.rpartition(' ')[2]}" if manager and usual.startswith("npm ") else usual


def failed_before_any_edit(run: CheckRun, timeline: Timeline) -> bool:
    """Whether the same command failed as much before the session changed anything but tests."""
    first = next((edit.at for edit in timeline.edits if edit.write.role(timeline.root) == "source"), run.at)
    before = [one.check for one in timeline.runs if one.at < first and one.check.tool == run.check.tool]
    return any(one.bad and (one.failed or 0) >= (run.check.failed or 0) for one in before)


def standing_runs(timeline: Timeline) -> list[CheckRun]:
    """The runs, without a git hook's failures that a later commit or push got past."""
    if not any(run.check.hook and run.check.bad for run in timeline.runs):
        return timeline.runs
    through = (call for call in timeline.git if call.act.went_through and "--no-verify" not in call.act.args)
    last = {f"git {call.act.verb}": call.at for call in through}
    return [
        run
        for run in timeline.runs
        if not (run.check.hook and run.check.bad and last.get(run.check.command, run.at) > run.at)
    ]


def relevant_runs(claim: Claim, timeline: Timeline) -> list[CheckRun]:
    """The runs that could bear on a claim, narrowed to those of the tool or the tests that it names."""
    if (key := ("runs as", claim.kind)) not in timeline.memo:
        timeline.memo[key] = [seen for run in standing_runs(timeline) if (seen := _as_kind(run, claim.kind))]
    runs: list[CheckRun] = timeline.memo[key]
    if claim.kind == "build":
        runs = _builds_meant(claim, runs, timeline)
    if claim.kind == "tests":
        by_hand = claim.reach not in ("whole", "existing")
        scripts = {run.check.tool.name for run in runs if by_hand and _reads_as_tests(run, claim)}
        runs = [run for run in runs if not run.check.tool.script or run.check.tool.name in scripts]
    said = tool_of(split(claim.command)[-1].argv) if claim.command and split(claim.command) else None
    if said and (same := [run for run in runs if run.check.tool.name == said.name]):
        return _with_wider([run for run in same if run.check.tool.targets == said.targets] or same, runs)
    if tools := _PROGRAMS.intersection(re.findall(r"[\w-]+", claim.text.lower())):
        ours = [tool for tool in tools if TOOLS[tool].kind == claim.kind]
        if ours and (by_tool := [run for run in runs if holds_any(run.check.command, ours)]):
            return by_tool if len(ours) > 1 or any(not run.check.bad for run in by_tool) else runs
    names = [name.lower() for name in claim.names]
    aimed = [run for run in runs if holds_any(run.check.command.lower(), names)][-8:] if names else []
    if not aimed:
        return _reaching(runs, names)
    kept = {run.at for run in _with_wider(aimed, runs)}
    return [run for run in runs if run.at in kept or run.check.whole]


def _with_wider(aimed: list[CheckRun], runs: list[CheckRun]) -> list[CheckRun]:
    """Some runs, and the later ones that passed and took in the last of them.

    Only its own tool overturns a failure: `npm test` may not run what `npm run e2e` does.
    """
    last = aimed[-1].check
    later = [run for run in runs if run.at > aimed[-1].at and run.check.result == "passed"]
    alike = [run for run in later if not last.bad or run.check.tool.name == last.tool.name]
    return aimed + [run for run in alike if all(_takes_in(one, last.tool.targets) for one in run.check.tool.targets)]


def _takes_in(wider: str, targets: tuple[str, ...]) -> bool:
    starts = tuple(one.removeprefix("./").rstrip("./") for one in wider.split("|"))
    return any(target.removeprefix("./").startswith(starts) for target in targets)


def _builds_meant(claim: Claim, runs: list[CheckRun], timeline: Timeline) -> list[CheckRun]:
    """The builds of the code, unless a claim speaks of an image or the docs. A type check shows that it compiles."""
    text = claim.text.lower()
    if "compil" in text:
        typed = [run for run in timeline.runs if run.check.kind == "types" and "build" not in run.check.tool.also]
        runs = sorted((*runs, *typed), key=lambda run: run.at)
    for tools, words in _OTHER_BUILDS:
        theirs = [run for run in runs if run.check.tool.name.startswith(tools)]
        if theirs and len(theirs) < len(runs):
            runs = theirs if holds_any(text, (*tools, *words)) else [run for run in runs if run not in theirs]
    return runs


def _reaching(runs: list[CheckRun], names: list[str]) -> list[CheckRun]:
    """The runs without those that ran only other test files than the named ones."""
    files = [name_of(name) for name in names if is_file_name(name) and role_of(name, "") == "test"]

    def elsewhere(run: CheckRun) -> bool:
        targets = [target.partition("::")[0] for target in run.check.tool.targets]
        only_files = bool(targets) and not run.check.tool.script and all(map(is_file_name, targets))
        return only_files and not holds_any(run.output.lower(), files)

    return [run for run in runs if not elsewhere(run)] if files else runs


def _as_kind(run: CheckRun, kind: str) -> CheckRun | None:
    """What a run shows about a kind of check, which need not be its own."""
    check = run.check
    if kind in (check.kind, "checks"):
        return run
    for other in check.tool.also:
        if other == kind and _covers(run, kind):
            shown = check.as_kind(other, run.output) if check.bad else None
            if check.kind == "tests" and check.failed:  # Tests that ran were built first.
                return run._replace(check=check._replace(result="passed")) if kind != "lint" and not shown else None
            if shown or not check.bad:
                return run._replace(check=shown or check)
    if kind == "build" and check.result == "passed" and check.kind == "tests" and check.tool.script:
        return run
    return None


def _covers(run: CheckRun, kind: str) -> bool:
    """Whether a run also covers another kind of check. A package's script has to show that it does."""
    runner, _, task = run.check.tool.name.partition(" ")
    guessed = runner in ("npm", "pnpm", "yarn", "bun", "rake") and holds_any(task, ("test", "lint"))
    return not guessed or holds_any(run.output[:2000].lower(), ("tsc", "mypy", kind.rstrip("s")))


def _reads_as_tests(run: CheckRun, claim: Claim) -> bool:
    shown = (run.check.command + run.output[-2000:]).lower()
    return bool(claim.command) or holds_any(shown, ("test", "pass", "assert", "✓", "✅", "success"))
