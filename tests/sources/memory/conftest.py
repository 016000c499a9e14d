import pytest

from benchmarks.simulated_agent import SimulatedAgent
from tests.support.memories import Clock, memory_of
from tests.support.recalling import Desk


@pytest.fixture
def clock(store):
    store.clock = Clock()
    return store.clock


@pytest.fixture(scope="session")
def simulated():
    return SimulatedAgent(topics=24)


@pytest.fixture
def memory(store, clock):
    return memory_of(store)


@pytest.fixture
def desk(store, tmp_path):
    return Desk(store, tmp_path)
