import gc
import itertools
import json
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from eidos.cli.root import root
from eidos.core.events import fresh_key
from eidos.sessions import upkeep
from eidos.store import database, log
from eidos.store.log import Store

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


_MACHINES = itertools.count()


def pytest_collection_finish():
    """Thousands of collected tests live to the end, and every search for garbage would walk through them."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a process or the disk."""
    return psutil.cpu_count() + 1


def pytest_sessionfinish(session):
    """CI installs everything, so there a skipped test means that an install step has broken."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """EIDOS_HOME. Every test also gets an empty HOME and working folder, so none sees the developer's own."""
    base = tmp_path_factory.mktemp(f"machine{next(_MACHINES)}", numbered=False)  # pytest would list all the others.
    for name in ("user", "project"):
        (base / name).mkdir()
    for name in list(os.environ):
        if name.startswith(
            ("EIDOS_", "XDG_", "CLAUDE", "CODEX_", "GEMINI_", "ANTHROPIC_", "OPENAI_", "GIT_", "COPILOT_", "PI_")
        ):
            monkeypatch.delenv(name)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # Each process would compile Eidos anew.
    monkeypatch.setenv("HOME", str(base / "user"))
    monkeypatch.setenv("USERPROFILE", str(base / "user"))
    monkeypatch.setenv("EIDOS_HOME", str(base / "eidos"))
    monkeypatch.chdir(base / "project")
    monkeypatch.setattr(upkeep, "_spawn", lambda home: None)  # It would outlive the test.
    return base / "eidos"


@pytest.fixture(scope="session", autouse=True)
def _copied_tables():
    """A store in memory starts as a copy of an empty one, ten times sooner. A store in a file makes its own tables."""

    def connect(path, timeout):
        db = database.connect(path, timeout)
        if path == database.IN_MEMORY:
            empty.db.backup(db)
            db.execute("UPDATE local SET value = json_quote(?) WHERE name = 'origin'", [fresh_key()[:16]])
        return db

    with closing(Store()) as empty, pytest.MonkeyPatch.context() as patch:
        patch.setattr(log, "connect", connect)
        yield


@pytest.fixture
def store():
    opened = Store()
    yield opened
    opened.close()


class Cli:
    def __call__(self, *args, stdin=None, status=0, color=False):
        """Run a command in this process, and check its exit status."""
        result = CliRunner().invoke(root, [str(arg) for arg in args], input=stdin, catch_exceptions=False, color=color)
        assert result.exit_code == status, result.output
        return result

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).stdout)

    def process(self, *args, stdin=b"", **options):
        """Run the installed command as a process of its own."""
        program = Path(sys.executable).with_name("eidos")
        return subprocess.run([program, *map(str, args)], input=stdin, capture_output=True, timeout=120, **options)


@pytest.fixture
def cli():
    return Cli()
