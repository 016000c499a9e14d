"""Replay's progress bar."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console

from eidos.sessions.replay.run import Progress, unwatched


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show a progress bar on standard error, if that is a terminal. It leaves nothing behind."""
    if not sys.stderr.isatty():
        yield unwatched
        return
    from rich import progress

    columns = progress.SpinnerColumn(), "{task.description}", progress.BarColumn(), progress.TaskProgressColumn()
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Looking for sessions", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)
