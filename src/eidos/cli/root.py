"""The root command, and the one boundary that turns errors into a message, a hint and an exit status."""

import importlib
import io
import pkgutil
import sys
from typing import Any

import click

from eidos.cli import commands
from eidos.core.errors import EidosError
from eidos.core.text import inert, redact

BAD_INPUT = 2
# The groups of `--help`. A command that is not named here goes under the last.
_GROUPS = {
    "Start here": "replay install doctor uninstall",
    "See what Eidos found": "lessons instructions why compare serve report log",
    "Steer your agent": "rules trust memory judge projects",
    "Check the track record": "accuracy calibration predictions predict observe",
    "Share and maintain": "sync export import sleep rebuild",
    "For hooks and programs": "hook mcp process rewrite",
}


class _Root(click.Group):
    """Imports a command's module only when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if module := _modules().get(cmd_name):
            command: click.Command = importlib.import_module(f"{commands.__name__}.{module}").command
            return command
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups = {title: names.split() for title, names in _GROUPS.items()}
        names, width = self.list_commands(ctx), max(map(len, _modules()))
        [*groups.values()][-1].extend([name for name in names if not any(name in one for one in groups.values())])
        for title, group in groups.items():
            found = [(name, command) for name in group if (command := self.get_command(ctx, name))]
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), one.get_short_help_str(200)) for name, one in found])

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # A terminal that is not UTF-8 must not cost the report.
        try:
            return super().invoke(ctx)
        except EidosError as error:
            click.echo(inert(redact(f"eidos: {error}\n{error.hint}")).rstrip(), err=True)
            ctx.exit(BAD_INPUT)


def _modules() -> dict[str, str]:
    return {module.name.rstrip("_"): module.name for module in pkgutil.iter_modules(commands.__path__)}


@click.group(cls=_Root, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="eidos-loop")
def root() -> None:
    """Give your coding agent a track record.

    \b
    Examples:
      eidos replay     See which mistakes your agent keeps repeating
      eidos install    Prevent them, inside Claude Code, Codex and other agents
    """
