import pytest

from tests.support.working import Workplace


@pytest.fixture
def place(store):
    return Workplace(store)
