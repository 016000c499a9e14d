"""An agent whose notes differ in the five dimensions, and whose feedback follows a rule that memory is not told."""

import random
from collections.abc import Callable
from copy import copy
from statistics import fmean

from eidos.core.times import DAY
from eidos.sources.memory.api import Memory
from eidos.sources.memory.owner import owner_of
from eidos.sources.memory.settings import MemorySettings
from eidos.store.log import Store

NOTES_A_TOPIC, SHOWN, TOP = 14, 10, 3
Rule = Callable[[dict[str, float]], float]  # from a note's dimensions to the chance that it helps


class SimulatedAgent:
    """A topic's notes match its query about equally well. Feedback covers half the topics, and the rest measure it."""

    def __init__(self, topics: int = 60, seed: int = 0) -> None:
        self._chance, self._now = random.Random(seed), 1.7e9
        self.store = Store(clock=lambda: self._now)
        self.memory = Memory(owner_of(self.store, "simulated"), MemorySettings())
        names = [self._word() for _ in range(topics)]
        self._rated, self._unrated = names[::2], names[1::2]
        common, order = [self._word() for _ in range(topics * 2)], names * NOTES_A_TOPIC
        self._chance.shuffle(order)
        for topic in order:
            self._now += 90 * DAY / len(order)
            self._write(topic, self._chance.choice(common))
        self.memory.sleep()

    def twin(self, settings: MemorySettings) -> "SimulatedAgent":
        """The same notes and the same luck from here on, under other settings."""
        twin = copy(self)
        twin._chance, twin.store = copy(self._chance), Store(clock=lambda: twin._now)
        self.store.db.backup(twin.store.db)
        twin.memory = Memory(owner_of(twin.store, "simulated"), settings)
        return twin

    def work(self, rule: Rule, recalls: int = 10) -> None:
        """Recall and rate, then sleep once."""
        for _ in range(recalls):
            self._now += 1
            id, shown = self._recall(self._chance.choice(self._rated), SHOWN)
            helped = {note: self._chance.random() < rule(dimensions) for note, dimensions in shown.items()}
            self.memory.feedback(id, {note: "positive" if did else "negative" for note, did in helped.items()})
        self.memory.sleep()

    def quality(self, rule: Rule) -> float:
        """The chance that one of the first few results helps, on topics that never had feedback."""
        return fmean(rule(one) for topic in self._unrated for one in self._recall(topic, TOP)[1].values())

    def _recall(self, topic: str, limit: int) -> tuple[str, dict[str, dict[str, float]]]:
        recall, weights = self.memory.recall(topic, limit), self.memory.weights
        shown = {one.id: {name: one.contributions[name] / weights[name] for name in weights} for one in recall.results}
        return recall.id, shown

    def _write(self, topic: str, common: str) -> None:
        """A word in capitals is an entity. A common one recurs, and so brings a reflection."""
        chance, named = self._chance, self._chance.randrange(9)
        words = [self._word().upper() if n < named else self._word() for n in range(8)]
        text = " ".join([topic, common.upper() if chance.random() < 0.5 else common, *words])
        note = self.memory.remember(text)
        for _ in range(chance.choice((0, 1))):
            self._now += 1
            note = self.memory.remember(text)
        for revision in range(chance.choice((0, 1, 1, 2))):
            self.memory.revise(note.id, text + "." * (revision + 1))

    def _word(self) -> str:
        return "".join(self._chance.choices("bcdfghjkmpqvwxz", k=8))


def driven_by(dimension: str) -> Rule:
    return lambda dimensions: 0.05 + 0.9 * dimensions[dimension]
