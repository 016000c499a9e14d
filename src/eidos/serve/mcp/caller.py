"""Who is being served."""

from typing import NamedTuple

from eidos.config.home import Home
from eidos.config.project import project_id
from eidos.config.settings import Config, load_config
from eidos.sources.memory.api import Memory
from eidos.sources.memory.owner import Owner, owner_of
from eidos.sources.memory.settings import memory_settings
from eidos.store.log import Store


class Caller(NamedTuple):
    """An agent at work in a folder. A server outlives edits to the config, so that is read at each call."""

    store: Store
    home: Home
    folder: str
    agent: str

    def config(self) -> Config:
        return load_config(self.home, self.folder)

    def owner(self) -> Owner:
        return owner_of(self.store, self.agent, project=project_id(self.folder))

    def memory(self) -> Memory:
        return Memory(self.owner(), memory_settings(self.config()), observer="self")
