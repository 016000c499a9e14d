import click

from eidos.cli import installing
from eidos.cli.output import json_option
from eidos.core.errors import EidosError
from eidos.harnesses.install.plugins import plugin_removal
from eidos.harnesses.install.setup import hooks_document, installed_hooks, plan_uninstall
from eidos.harnesses.registry import HARNESSES, harness_named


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
    results = [one if one.error else one._replace(note=_left_elsewhere(one.harness, project)) for one in results]
    installing.report(results, "removed from", "not installed", dry_run, as_json)


def _left_elsewhere(name: str, project: bool) -> str:
    """Say so if hooks remain: a plugin's, or those in the settings that were not asked for."""
    harness, folder = harness_named(name), installing.project_folder()
    if removal := plugin_removal(harness):
        return f"The plugin remains. To remove it: {removal}"
    if harness.path(harness.hooks_file, folder) == harness.path(harness.hooks_file):
        return ""
    try:
        other = hooks_document(harness, None if project else folder)
        if not installed_hooks(harness, other):
            return ""
    except EidosError:
        return ""
    return f"Hooks remain in {other.path}. To remove them: eidos uninstall {name}{'' if project else ' --project'}"
