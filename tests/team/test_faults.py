"""Eight machines at once, while clients are killed and the server crashes."""

import os
import subprocess
import sys
import time
from contextlib import closing

from eidos import track
from eidos.inputs.home import find_home
from eidos.store.log import Store
from tests.support.postgres import ask
from tests.support.stores import events_of, tables
from tests.support.teamwork import predict, work_session

# The real command, in batches so small that a sync is long enough to interrupt.
CLIENT = "import eidos.team.sync as sync; sync.BATCH = 3; from eidos.__main__ import main; main()"


def start(home, url):
    command = [sys.executable, "-c", CLIENT, "sync", url, "--share", "lessons,records,judgments,weights,evidence"]
    return subprocess.Popen(command, env={**os.environ, "EIDOS_HOME": str(home)}, stdout=subprocess.DEVNULL)


def on_server(url):
    return (
        ask(url, "SELECT count(*) FROM eidos.events")[0][0]
        if ask(url, "SELECT to_regclass('eidos.events')")[0][0]
        else 0
    )


def wait_for(url, events, clients):
    while on_server(url) < events:
        assert any(client.poll() is None for client in clients)
        time.sleep(0.02)


def test_eight_stores_end_with_the_same_events_and_scores(postgres, url, machine, cli):
    homes, paths, keys = [], [], set()
    for number in range(8):
        homes.append(machine(str(number)))
        paths.append(find_home().store)
        with closing(Store(paths[-1])) as store:
            work_session(store, f"session {number // 2}")  # Each is recorded on two machines, at different times.
            for turn in range(20):
                predict(store, f"guess {turn}", f"subject {turn % 3}", (turn + number) % 4 > 0)
            keys |= {event.key for event in events_of(store)}

    clients = [start(home, url) for home in homes]
    try:
        wait_for(url, len(keys) // 8, clients)
        for number in (0, 3, 6):
            clients[number].kill()
            assert clients[number].wait() != 0
            clients[number] = start(homes[number], url)
        wait_for(url, len(keys) // 2, clients)
        postgres.crash()
        assert any(client.poll() is None for client in clients)
        postgres.start()
        clients[1].kill()
        statuses = [client.wait(120) for client in clients]
    finally:
        for client in clients:
            client.kill()
    assert 0 in statuses, "a client that had reached the server waits for it to come back"

    for number in [*range(8), *range(8)]:
        machine(str(number))
        assert cli.json("sync", url, "--share", "lessons,records,judgments,weights,evidence")["skipped"] == []
    first, *others = stores = [Store(path) for path in paths]
    assert {event.key for event in events_of(first)} == keys
    for other in others:
        assert sorted(events_of(other)) == sorted(events_of(first))
        assert tables(other) == tables(first)
        assert track.accuracy(other) == track.accuracy(first)
    for store in stores:
        store.close()
