"""The store and the config, for the command that is running."""

import os

import click

from eidos.cli.output import warn
from eidos.config.home import find_home
from eidos.config.project import project_id
from eidos.config.settings import Config, load_config
from eidos.sessions.upkeep import start_upkeep
from eidos.store.log import Store

LARGE_STORE = 10_000  # events, from which a migration takes over a second


def open_store() -> Store:
    """The user's store. It is closed when the command ends."""
    store = Store(find_home().store, on_migration=announce_migration)
    click.get_current_context().call_on_close(lambda: _close(store))
    return store


def announce_migration(events: int) -> None:
    """Say why the command is about to take long."""
    if events >= LARGE_STORE:
        warn(f"eidos: migrating the store's {events:,} events to this release. This happens once.")


def _close(store: Store) -> None:
    store.close()
    if store.upkeep_is_due:
        start_upkeep(find_home())


def current_config() -> Config:
    return load_config(find_home(), os.getcwd())


def current_project() -> str:
    return project_id(os.getcwd())
