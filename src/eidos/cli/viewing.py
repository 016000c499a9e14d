"""What `eidos serve` and `eidos report` look at."""

from collections.abc import Callable

import click

from eidos.cli.state import current_config, current_project, open_store
from eidos.config.settings import Config
from eidos.serve.dashboard.view import View
from eidos.store.log import Store


def viewer(examples: bool) -> Callable[[], View]:
    """The config is read anew for each view, so that a running dashboard follows edits to it."""
    if not examples:
        store, project = open_store(), current_project()
        return lambda: View(store, current_config(), project)
    from eidos.sessions.replay.examples import replay_examples

    store = Store()
    click.get_current_context().call_on_close(store.close)
    replay_examples(store)
    return lambda: View(store, Config(), "", examples=True)
