"""A memory on a store whose time the test moves."""

from eidos.core.times import DAY, seconds
from eidos.sources.memory.api import Memory
from eidos.sources.memory.owner import owner_of
from eidos.sources.memory.settings import MemorySettings


class Clock:
    def __init__(self):
        self.now = seconds("2025-03-01T12:00")

    def __call__(self):
        self.now += 0.001
        return self.now

    def skip(self, days):
        self.now += days * DAY


def memory_of(store, agent="builder", domain=None, project=None, **settings):
    return Memory(owner_of(store, agent, domain, project), MemorySettings(**settings))


def recalled(memory, query, limit=10):
    return [result.text for result in memory.recall(query, limit).results]


def rate_recalls(memory, recalls):
    """Ten ratings a recall, in which the one note that was never revised helps."""
    if not memory.notes():
        for n in range(10):
            note = memory.remember(f"deploy step {n}")
            if n:
                memory.revise(note.id, f"deploy stage {n}")
    for _ in range(recalls):
        recall = memory.recall("deploy")
        memory.feedback(recall.id, {one.id: "positive" if "step" in one.text else "negative" for one in recall.results})


def bytes_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
