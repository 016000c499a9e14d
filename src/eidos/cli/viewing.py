"""What `eidos serve` and `eidos report` look at."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext

import click

from eidos.cli.state import announce_migration, current_config, current_project
from eidos.config.home import find_home
from eidos.config.settings import Config
from eidos.serve.dashboard.view import Look, View
from eidos.store.log import Store


def viewer(examples: bool) -> Look:
    """How to open a view of the user's store, or of the example sessions."""
    if not examples:
        return _own_view
    from eidos.sessions.replay.examples import replay_examples

    store = Store()
    click.get_current_context().call_on_close(store.close)
    replay_examples(store)
    return lambda: nullcontext(View(store, Config(), "", examples=True))


@contextmanager
def _own_view() -> Iterator[View]:
    """The store and the config are opened anew, so that a running dashboard follows their change or deletion."""
    with closing(Store(find_home().store, on_migration=announce_migration)) as store:
        yield View(store, current_config(), current_project(), os.getcwd())
