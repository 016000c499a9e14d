import click

from eidos.cli import installing
from eidos.cli.output import json_option
from eidos.harnesses.install.setup import plan_uninstall
from eidos.harnesses.registry import HARNESSES


@click.command("uninstall")
@installing.harnesses_argument
@installing.project_option
@installing.dry_run_option
@json_option
def command(harnesses: tuple[str, ...], project: bool, dry_run: bool, as_json: bool) -> None:
    """Remove Eidos's hooks and MCP server, and nothing else.

    What Eidos has learned is kept. To turn the hooks off for a while, set EIDOS_DISABLE=1 instead.

    \b
    Example:
      eidos uninstall codex
    """
    folder = installing.project_folder() if project else None
    results = installing.carry_out(harnesses or HARNESSES, lambda harness: plan_uninstall(harness, folder), dry_run)
    installing.report(results, "removed from", "not installed", dry_run, as_json)
