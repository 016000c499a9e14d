import importlib.util

import click

from eidos.cli import installing
from eidos.cli.output import json_option, say
from eidos.core.errors import BadInput, MissingExtra
from eidos.harnesses.install.commands import HookCommand, this_program
from eidos.harnesses.install.setup import detected, plan_install
from eidos.harnesses.registry import HARNESSES, harness_named


@click.command("install")
@installing.harnesses_argument
@installing.project_option
@installing.dry_run_option
@click.option("--guard", is_flag=True, help="Deny once a call that breaks a rule, commits a cheat or will fail.")
@click.option("--auto-revise", is_flag=True, help="Send the agent back, once, when its answer does not hold.")
@click.option("--mcp", is_flag=True, help="Also register Eidos's MCP server.")
@json_option
def command(
    harnesses: tuple[str, ...], project: bool, dry_run: bool, guard: bool, auto_revise: bool, mcp: bool, as_json: bool
) -> None:
    """Add Eidos's hooks to Claude Code, Codex and other agents.

    With no name, it installs in each one that it finds. Your other settings and hooks are kept. To change the
    options, run it again with those that you want. After Eidos has moved, running it with none keeps them.

    \b
    Examples:
      eidos install
      eidos install claude --guard --auto-revise --dry-run
    """
    names = harnesses or detected()
    if not names:
        raise BadInput("found no harness on this machine", f"Name one: eidos install {' | '.join(HARNESSES)}")
    if mcp and importlib.util.find_spec("mcp") is None:
        raise MissingExtra("--mcp", "mcp")
    hook = HookCommand(this_program(), ["--guard"] * guard + ["--auto-revise"] * auto_revise)
    folder = installing.project_folder() if project else None
    results = [
        result if result.error else result._replace(note=harness_named(result.harness).approval)
        for result in installing.carry_out(names, lambda harness: plan_install(harness, folder, hook, mcp), dry_run)
    ]
    installing.report(results, "installed in", "already installed", dry_run, as_json)
    if not (dry_run or as_json):
        say("Start a new session, then check with: eidos doctor")
