"""The Python API."""

import os
from collections.abc import Iterator, Mapping
from typing import Any, Self

from eidos.config.home import find_home
from eidos.config.project import project_id
from eidos.config.settings import Config, load_config
from eidos.core.arguments import check_text
from eidos.core.events import fresh_key
from eidos.core.predictions import Prediction, Subject
from eidos.core.steps import Session
from eidos.loop import track
from eidos.sessions.agent.session import HARNESS, AgentSession
from eidos.sessions.upkeep import start_upkeep
from eidos.sources.memory.api import Memory
from eidos.sources.memory.owner import owner_of
from eidos.sources.memory.settings import memory_settings
from eidos.store.database import IN_MEMORY
from eidos.store.exchange import export_documents
from eidos.store.log import Store
from eidos.store.queries.predictions import list_predictions


class Eidos:
    """An agent's track record. One instance may be shared between threads.

    State lives in `home`, else in `EIDOS_HOME`, else in the platform's usual folder. `Eidos(":memory:")` touches no
    file, which suits tests.

    >>> with Eidos(":memory:") as eidos:
    ...     _ = eidos.predict("the migration ends within a minute", name="eta", correlation_id="deploy-42")
    ...     eidos.observe("deploy-42", happened=True)[0].accuracy
    1.0
    """

    def __init__(self, home: str | os.PathLike[str] | None = None) -> None:
        self._home = None if home == IN_MEMORY else find_home(home)
        self._store = Store(self._home.store if self._home else IN_MEMORY)
        if self._home and self._store.upkeep_is_due:
            start_upkeep(self._home)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def predict(
        self,
        text: str,
        name: str,
        *,
        source: str = "agent",
        confidence: float | None = None,
        correlation_id: str | None = None,
        expires_in_days: float | None = None,
    ) -> Prediction:
        """Record that `text` will happen. Predictions of one `name` share a track record."""
        return track.predict(self._store, text, Subject(source, name), confidence, correlation_id, expires_in_days)

    def observe(self, id: str, happened: bool | float, *, note: str = "") -> list[Prediction]:
        """Say how far a prediction happened, from 0 to 1, and return the predictions that this settled.

        A prediction's id settles or corrects that one. A correlation id settles all its open predictions.
        """
        return track.observe(self._store, id, happened, note)

    def predictions(self, *, source: str | None = None, name: str | None = None) -> list[Prediction]:
        """Predictions, oldest first."""
        with self._store.reading(whole=True):
            return list(list_predictions(self._store, source=source, name=name))

    def accuracy(self, source: str | None = None) -> list[track.Accuracy]:
        """The record of each source, followed by those of its subjects."""
        return track.accuracy(self._store, source)

    def session(
        self,
        agent: str = "agent",
        project: str | os.PathLike[str] | None = None,
        *,
        id: str | None = None,
        model: str = "",
        config: Mapping[str, Any] | None = None,
    ) -> AgentSession:
        """The loop, for one conversation of your own agent.

        `project` is a name, or a `Path` to its folder; the default is the working folder. Give an earlier session's
        `id` to resume it. `config` holds sections as the config file does, and they replace the files' own.
        """
        folder = os.path.abspath(project if isinstance(project, os.PathLike) else ".")
        scope = check_text("project", project) if isinstance(project, str) else project_id(folder)
        id = fresh_key() if id is None else check_text("id", id)
        session = Session(HARNESS, id, scope, folder, check_text("agent", agent), model)
        return AgentSession(self._store, self._home, self._config(folder).replacing(config or {}), session)

    def judge(
        self, response: object, context: Mapping[str, Any] | None = None, *, role: str | None = None
    ) -> dict[str, Any]:
        """Hold a response against its evidence. The result is what `eidos process --hook judge` prints.

        The response is a text. It and the entries of `session_history` may also be a framework's message objects.

        >>> Eidos(":memory:").judge("I think this will work")["judgment"]["recommended_action"]
        'verify'
        """
        from eidos.sessions.judging import judge_response

        return judge_response(self._store, self._config(), os.getcwd(), response, context, role)

    def memory(self, agent: str, *, domain: str | None = None, project: str | None = None) -> Memory:
        """One agent's memory. A `domain` shares its notes and learns weights of its own. With a `project`, only that
        project's lessons are recalled beside the notes."""
        return Memory(owner_of(self._store, agent, domain, project), memory_settings(self._config()))

    def export(self) -> Iterator[dict[str, Any]]:
        """The whole event log, as JSON data."""
        return export_documents(self._store)

    def rebuild(self) -> int:
        """Recreate every derived table from the log, and return the number of events read."""
        return self._store.rebuild()

    def _config(self, folder: str = ".") -> Config:
        return load_config(self._home, folder) if self._home else Config()
