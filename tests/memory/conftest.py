import pytest

from tests.support.memories import Clock, memory_of


@pytest.fixture
def clock(store):
    store.clock = Clock()
    return store.clock


@pytest.fixture
def memory(store, clock):
    return memory_of(store)
