import os

import click

from eidos.cli.installing import project_folder
from eidos.cli.output import json_option, print_json, say, time_text
from eidos.cli.state import announce_migration
from eidos.config.home import find_home
from eidos.core.text import counted
from eidos.core.times import iso
from eidos.harnesses.install.setup import detected
from eidos.harnesses.registry import every_harness
from eidos.views.doctor import Checkup, check_state, repair_store
from eidos.views.probe import check_harness, last_fired


@click.command("doctor")
@click.option("--repair", is_flag=True, help="Set a corrupt store aside, and recover what can be read from it.")
@click.option("--strict", is_flag=True, help="Exit with 1 if there is a problem.")
@json_option
def command(repair: bool, strict: bool, as_json: bool) -> None:
    """Check the store, the config, the hooks and their errors.

    \b
    Examples:
      eidos doctor
      eidos doctor --repair
    """
    home, present = find_home(), detected()
    findings = [*(repair_store(home) if repair else ()), *check_state(home, os.getcwd(), announce_migration)]
    for harness in every_harness():
        findings += check_harness(home, harness, project_folder(), harness.name in present)
    problems = sum(finding.status == "problem" for finding in findings)
    if as_json:
        fired = {
            one.name: {event: at and iso(at) for event, at in last_fired(home, one).items()} for one in every_harness()
        }
        rows = [{**finding._asdict(), "at": finding.at and iso(finding.at)} for finding in findings]
        print_json({"ok": not problems, "findings": rows, "fired": fired})
    else:
        _print(findings, problems)
    if strict and problems:
        click.get_current_context().exit(1)


def _print(findings: list[Checkup], problems: int) -> None:
    """Plain lines, since a table would break the paths and commands that a user copies."""
    warnings = sum(finding.status == "warning" for finding in findings)
    say(f"{counted(problems, 'problem')}, {counted(warnings, 'warning')}." if problems or warnings else "All is well.")
    for finding in findings:
        when = f" (last at {time_text(finding.at)})" if finding.at else ""
        say(f"{finding.status:8} {finding.check}: {finding.detail}{when}")
        if finding.hint:
            say(f"{'':8} {finding.hint}")
