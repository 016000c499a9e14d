"""Keeping a fault of one source, or of one config file, from stopping the rest."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from eidos.config.home import Home
from eidos.config.settings import Config, load_config
from eidos.core.errors import BadInput, StoreError
from eidos.core.moments import Moment
from eidos.loop.scene import Scene, Source
from eidos.loop.settings import advice_settings
from eidos.sessions.feed import Sources
from eidos.sources.registry import sources_at

_OUR_OWN_SQL = (0, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISMATCH, sqlite3.SQLITE_RANGE)


def shielded(report: Callable[[Exception], None], sources: Sources = sources_at) -> Sources:
    return lambda moment, live: [_Shielded(source, report) for source in sources(moment, live)]


@contextmanager
def reporting(report: Callable[[Exception], None]) -> Iterator[None]:
    """Report a fault and carry on after the block. A fault of the store is everyone's, and is passed on."""
    try:
        yield
    except Exception as error:
        if isinstance(error, StoreError) or getattr(error, "sqlite_errorcode", 0) & 0xFF not in _OUR_OWN_SQL:
            raise
        report(error)


class _Shielded:
    """A source that falls silent where it fails."""

    def __init__(self, source: Source, report: Callable[[Exception], None]) -> None:
        self._source, self._report = source, report

    def prepare(self, *arguments: object) -> None:
        if prepare := getattr(self._source, "prepare", None):
            with reporting(self._report):
                prepare(*arguments)

    def settle(self, scene: Scene, moment: Moment) -> Iterator[Any]:
        return self._call(self._source.settle, scene, moment)

    def distill(self, scene: Scene, moment: Moment) -> Iterator[Any]:
        return self._call(self._source.distill, scene, moment)

    def speak(self, scene: Scene, moment: Moment) -> Iterator[Any]:
        return self._call(self._source.speak, scene, moment)

    def _call(self, job: Callable[[Scene, Moment], Iterable[Any]], scene: Scene, moment: Moment) -> Iterator[Any]:
        with reporting(self._report):
            yield from job(scene, moment)


def usable_config(home: Home, folder: str, report: Callable[[Exception], None]) -> Config:
    """The config, less a file that cannot be used: a typing mistake must not stop the recording."""
    for user, project in ((home, folder), (home, ""), (None, folder)):
        try:
            config = load_config(user, project)
            advice_settings(config)
            return config
        except BadInput as error:
            report(error)
    return Config()
