"""A memory on a store whose time the test moves."""

from eidos.core.times import DAY, seconds
from eidos.memory.agent import Memory
from eidos.memory.owner import owner_of
from eidos.memory.settings import Settings


class Clock:
    def __init__(self):
        self.now = seconds("2025-03-01T12:00")

    def __call__(self):
        self.now += 0.001
        return self.now

    def skip(self, days):
        self.now += days * DAY


def memory_of(store, agent="builder", domain=None, project=None, **settings):
    return Memory(owner_of(store, agent, domain, project), Settings(**settings))


def recalled(memory, query, limit=10):
    return [result.text for result in memory.recall(query, limit).results]
