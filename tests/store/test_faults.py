"""Real processes are killed, race and run out of space. Every acknowledged event must survive."""

import json
import os
import subprocess
import sys
from contextlib import closing

import pytest

from eidos import Eidos, EidosError
from eidos.store.log import Store
from tests.support.stores import assert_rebuilds_and_converges

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and POSIX limits")

# Forking skips the interpreter's start, so the kills land in the store's own work: creation, writes and closing.
KILLER = """
import json, os, random, signal, sys, time
from eidos import Eidos
Eidos(":memory:").predict("load the modules", name="warm")
chance, acknowledged = random.Random(7), {}
for kill in range(200):
    home = f"{sys.argv[1]}/{kill // 20}"
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        os.write(writer, b"!")
        while True:
            with Eidos(home) as eidos:
                for _ in range(3):
                    id = eidos.predict("x" * 3000, name="kill").id
                    eidos.observe(id, happened=True)
                    os.write(writer, id.encode() + b" ")
    os.close(writer)
    with os.fdopen(reader, "rb") as said:
        said.read(1)
        time.sleep(chance.uniform(0, 0.03))
        os.kill(child, signal.SIGKILL)
        assert os.WIFSIGNALED(os.waitpid(child, 0)[1]), "a writer failed by itself"
        acknowledged.setdefault(home, []).extend(said.read().decode().split())
print(json.dumps(acknowledged))
"""

FILLER = """
import resource, sys
from eidos import Eidos, EidosError
resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))
with Eidos(sys.argv[1]) as eidos:
    try:
        for _ in range(9999):
            print(eidos.predict("x " * 9000, name="fill").id)
    except EidosError as error:
        sys.exit(f"{error} {error.hint}")
"""

RACER = """
import os, sys
from eidos import Eidos
for _ in range(4):
    os.fork()
with Eidos(sys.argv[1]) as eidos:
    os.write(1, eidos.predict("first", name="race").id.encode() + b" ")
"""


def run(script, home):
    return subprocess.run([sys.executable, "-c", script, str(home)], capture_output=True, text=True, timeout=300)


def stored(home):
    with closing(Store(f"{home}/eidos.db")) as store:
        assert store.db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert_rebuilds_and_converges(store)
    with Eidos(home) as eidos:
        return {prediction.id: prediction.accuracy for prediction in eidos.predictions()}


def test_200_killed_writers_lose_nothing_that_they_acknowledged(tmp_path):
    done = run(KILLER, tmp_path)
    assert done.returncode == 0, done.stderr
    acknowledged = json.loads(done.stdout)
    assert any(acknowledged.values())
    for home, ids in acknowledged.items():
        found = stored(home)
        assert [found.get(id) for id in ids] == [1] * len(ids)


def test_a_file_that_cannot_grow_loses_nothing_and_says_why(home):
    done = run(FILLER, home)
    assert "space" in done.stderr
    assert "Traceback" not in done.stderr
    assert list(stored(home)) == done.stdout.split() != []


def test_a_full_disk_is_named_and_writing_resumes_when_there_is_room():
    with Eidos() as eidos:
        eidos._store.db.execute("PRAGMA max_page_count = 1")
        with pytest.raises(EidosError, match="is full"):
            eidos.predict("x " * 9000, name="fill")
        eidos._store.db.execute("PRAGMA max_page_count = 99999")
        eidos.predict("later", name="fill")
        assert [prediction.predicted_outcome for prediction in eidos.predictions()] == ["later"]


def test_16_processes_race_to_create_the_store(home):
    done = run(RACER, home)
    assert done.stderr == ""
    assert sorted(stored(home)) == sorted(done.stdout.split())
    assert len(done.stdout.split()) == 16
