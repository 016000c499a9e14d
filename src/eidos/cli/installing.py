"""What `install` and `uninstall` share: their arguments, and carrying out a plan for each harness."""

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

import click

from eidos.cli.output import print_json, say, warn
from eidos.cli.root import BAD_INPUT
from eidos.config.project import nearest
from eidos.core.errors import EidosError
from eidos.core.text import redact
from eidos.harnesses.harness import Harness
from eidos.harnesses.install.documents import Document
from eidos.harnesses.registry import HARNESSES, harness_named

harnesses_argument = click.argument("harnesses", nargs=-1, type=click.Choice(HARNESSES, case_sensitive=False))
project_option = click.option("--project", is_flag=True, help="In this project's settings, in place of your own.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show the change, and write nothing.")


class Installed(NamedTuple):
    """What installing did for one harness.

    `files` are those that changed, or would. `note` is what the user must do next.
    """

    harness: str
    files: list[str]
    diff: str = ""
    error: str | None = None
    note: str = ""


def project_folder() -> str:
    """The top of the work tree, else the working folder."""
    return nearest(os.getcwd(), ".git") or os.getcwd()


def carry_out(names: Sequence[str], plan: Callable[[Harness], list[Document]], dry_run: bool) -> list[Installed]:
    """Apply a plan of changes to each harness's settings. One harness's broken file does not hold up the others."""
    results = []
    for name in dict.fromkeys(names):
        try:
            documents = plan(harness_named(name))
            diff = redact("\n".join(document.diff() for document in documents))
            for document in () if dry_run else documents:
                document.save()
            results.append(Installed(name, [document.path for document in documents], diff))
        except EidosError as error:
            results.append(Installed(name, [], error=redact(str(error)), note=error.hint))
    return results


def report(results: Sequence[Installed], done: str, unchanged: str, dry_run: bool, as_json: bool) -> None:
    """Print the results, and end with a status of failure if any is one."""
    if as_json:
        print_json([result._asdict() for result in results])
    for result in results:
        title, files = harness_named(result.harness).title, " and ".join(result.files)
        if result.error:
            warn(f"eidos: {title}: {result.error}\n{result.note}".rstrip())
        elif not as_json:
            change = f"would change {files}\n{result.diff}" if dry_run else f"{done} {files}"
            say(f"{title}: {change if files else unchanged}" + (f"\n  {result.note}" if result.note else ""))
    if any(result.error for result in results):
        click.get_current_context().exit(BAD_INPUT)
