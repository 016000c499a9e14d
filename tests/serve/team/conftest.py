import pytest

from tests.support.postgres import ABSENT, Postgres, find_programs


@pytest.fixture(scope="session")
def postgres():
    if not find_programs():
        pytest.skip(ABSENT)
    with Postgres() as server:
        yield server


@pytest.fixture
def url(postgres):
    return postgres.emptied()


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """Call it with a name to work on that machine from then on. It returns the machine's EIDOS_HOME."""

    def move_to(name):
        monkeypatch.setenv("EIDOS_HOME", str(tmp_path / name))
        return tmp_path / name

    return move_to
