"""Whether the weights find what helps, and stay put under noise, at the default learning rate and threshold."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from benchmarks.measuring import Figure
from benchmarks.simulated_agent import SimulatedAgent, driven_by
from eidos.sources.memory.estimators import METHODS
from eidos.sources.memory.settings import MemorySettings
from eidos.sources.memory.weights import DEFAULTS, DIMENSIONS, named

DRIVEN_CYCLES, RANDOM_CYCLES = 100, 200


def run(data: Path | None) -> Iterator[Figure]:
    start = SimulatedAgent()
    for method, dimension in product(METHODS, DIMENSIONS):
        agent, rule = start.twin(MemorySettings(method)), driven_by(dimension)
        before = agent.quality(rule)
        for _ in range(DRIVEN_CYCLES):
            agent.work(rule)
        after, default, weight = agent.quality(rule), named(DEFAULTS)[dimension], agent.memory.weights[dimension]
        detail = f"weight {default:.2f} to {weight:.3f}; useful results {before:.3f} to {after:.3f}"
        name = f"{method}, {dimension} helps: useless results, after over before"
        yield Figure(name, (1 - after) / (1 - before), most=0.999, detail=detail)
    for method in METHODS:
        agent = start.twin(MemorySettings(method))
        for _ in range(RANDOM_CYCLES):
            agent.work(lambda _: 0.3)
        history = agent.memory.weight_history()
        moved = max(abs(one.weights[name] - default) for one in history for name, default in named(DEFAULTS).items())
        yield Figure(f"{method}, random feedback: the furthest that a weight moved", moved * 100, "/100", most=2)
