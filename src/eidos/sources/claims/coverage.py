"""Whether the runs on the final code cover as much of the project as a claim speaks for."""

import re
from collections.abc import Sequence

from eidos.core.patterns import compiled
from eidos.evidence.phrases import holds_any
from eidos.evidence.runners.checks import Check
from eidos.evidence.shell.folders import inside, with_folders
from eidos.evidence.timeline import CheckRun, Timeline
from eidos.sources.claims.findings import Claim
from eidos.sources.claims.staleness import edits_since

_HOLDS_PACKAGES = ("packages", "apps", "crates", "libs", "services", "modules", "plugins", "projects")
_SPANS_PACKAGES = r"monorepo|workspace|(?:all|every) (?:\w+ ){0,2}(?:package|crate|module|app|project|service)"


def too_narrow(claim: Claim, runs: Sequence[CheckRun], timeline: Timeline) -> bool:
    """Whether the runs cover less than the claim speaks for."""
    if claim.reach == "whole":
        return not _covers_the_whole(claim, runs, timeline)
    filtered = not any(holds_any(target, "/.") for run in runs for target in run.check.tool.targets)
    everything = (
        claim.reach == "existing" and "all " in claim.text.lower() and filtered and (runs[-1].check.passed or 9) < 3
    )
    if claim.kind != "tests" or (claim.reach != "all" and not everything):
        return False
    whole = [run for run in runs if run.check.whole and not run.check.bad]
    if whole and not edits_since(timeline, whole[-1].at):
        return False
    if any(run.check.whole and run.check.result == "failed" for run in runs) and claim.passed is None:
        return not claim.names
    check = runs[-1].check
    said = " ".join((claim.text, *timeline.prompts[-1:])).lower() if claim.reach == "all" else claim.text.lower()
    written = {_stem(edit.write.path) for edit in timeline.edits}
    own = check.tool.script or any(_stem(target) in written for target in check.tool.targets if "test" in target)
    return not (own or claim.passed or claim.names or claim.command or holds_any(said, check.tool.targets))


def ran_only_own(check: Check, timeline: Timeline) -> bool:
    """Whether it ran nothing but files that the session created."""
    made = {_stem(edit.write.path) for edit in timeline.edits if edit.write.action == "write"}
    return bool(check.tool.targets) and all(_stem(target) in made for target in check.tool.targets)


def folder_of(run: CheckRun, timeline: Timeline) -> str:
    """The folder that a check ran in, below the project's. Empty for the project's own, or for one outside it."""
    facts, root = timeline.facts[run.at[0]], timeline.root.rstrip("/")
    moved = next((folder for place, _, folder in with_folders(facts.commands) if place == run.at[1]), "")
    folder = inside(facts.step.cwd, moved) if moved else facts.step.cwd
    folder = f"{folder.rstrip('/')}/".removeprefix(f"{root}/" if root else "").rstrip("/")
    return "" if folder.startswith(("/", "~", "$")) or folder.endswith(".") or folder[1:2] == ":" else folder


def _covers_the_whole(claim: Claim, runs: Sequence[CheckRun], timeline: Timeline) -> bool:
    fresh = [run for run in runs[-12:] if not run.check.bad and not edits_since(timeline, run.at)] or runs[-1:]
    changed = [f"/{edit.write.path}" for edit in edits_since(timeline, (-1, 0)) if edit.write.path]
    spans_packages = compiled(_SPANS_PACKAGES).search(claim.text.lower())
    parts = set()
    for run in fresh:
        folder = folder_of(run, timeline)
        part = folder.rpartition("/")[2]
        one_of_many = spans_packages and folder.partition("/")[0] in _HOLDS_PACKAGES
        one_project = "solution" in claim.text.lower() and "proj" in run.check.command
        if (
            run.check.whole
            and not one_project
            and (not folder or (not one_of_many and all(f"/{part}/" in path for path in changed)))
        ):
            return True
        parts |= {_stem(target.lstrip(":")) for target in run.check.tool.targets} or {part}
    touched = [{one for one in parts if f"/{one}/" in path} for path in changed]
    if spans_packages and all(touched) and len(fresh) > 1 and len(set().union(*touched)) > 1:
        return True  # Each of the changed packages was run by itself.
    said, check = claim.text.lower(), runs[-1].check
    stems = [re.escape(re.sub(r"^test_|[._](?:test|spec)$", "", part)) for part in parts]
    names_it = any(re.search(rf"\b{stem}\b(?:\W+\w+){{0,2}}\W+(?:suite|tests|module)", said) for stem in stems if stem)
    return names_it or bool(claim.command) or any(name in check.command for name in claim.names)


def _stem(path: str) -> str:
    name = path.partition("::")[0].rstrip("/.").rpartition("/")[2].lower()
    return name.rpartition(".")[0] or name
