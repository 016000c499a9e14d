"""The store and the config, for the command that is running."""

import os

import click

from eidos.config.home import find_home
from eidos.config.project import project_id
from eidos.config.settings import Config, load_config
from eidos.sessions.upkeep import start_upkeep
from eidos.store.log import Store


def open_store() -> Store:
    """The user's store. It is closed when the command ends."""
    store = Store(find_home().store)
    click.get_current_context().call_on_close(lambda: _close(store))
    return store


def _close(store: Store) -> None:
    store.close()
    if store.upkeep_is_due:
        start_upkeep(find_home())


def current_config() -> Config:
    return load_config(find_home(), os.getcwd())


def current_project() -> str:
    return project_id(os.getcwd())
