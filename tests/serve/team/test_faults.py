"""Eight machines at once, while clients are killed and the server crashes."""

import os
import sys
import time
from contextlib import closing
from subprocess import PIPE, Popen

from eidos.config.home import find_home
from eidos.loop import track
from eidos.store.log import Store
from tests.support.postgres import ask
from tests.support.stores import events_of, tables
from tests.support.teamwork import predict, work_session

SHARE = ("--share", "lessons,records,judgments,weights,memories,evidence")
# The real command, in small batches over a slow link, so that it lasts long enough to interrupt on any machine.
CLIENT = """
import sys, time
from eidos.__main__ import main
from eidos.store.postgres import server
from eidos.serve.team import sync

push, sync.BATCH = server.Server.push, 5
server.Server.push = lambda *arguments: time.sleep(0.2) or push(*arguments)
print("ready", flush=True)
sys.stdin.read()
main()
"""


def start(homes, url):
    """Clients that set off together."""
    command, pipes = [sys.executable, "-c", CLIENT, "sync", url, *SHARE], {"stdin": PIPE, "stdout": PIPE}
    clients = [Popen(command, env={**os.environ, "EIDOS_HOME": str(home)}, **pipes) for home in homes]
    for client in clients:
        client.stdout.readline()
    for client in clients:
        client.stdin.close()
    return clients


def on_server(url):
    return (
        ask(url, "SELECT count(*) FROM eidos.events")[0][0]
        if ask(url, "SELECT to_regclass('eidos.events')")[0][0]
        else 0
    )


def wait_for(url, events, clients):
    while on_server(url) < events:
        assert any(client.poll() is None for client in clients)
        time.sleep(0.1)  # Each look is a new login, which is dear.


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

    clients = start(homes, url)
    try:
        wait_for(url, len(keys) // 8, clients)
        for client in clients[:3]:
            client.kill()
        assert 0 not in [client.wait() for client in clients[:3]]
        clients += start(homes[:3], url)
        wait_for(url, len(keys) // 2, clients)
        postgres.crash()
        assert any(client.poll() is None for client in clients)
        postgres.start()
        clients[-1].kill()
        statuses = [client.wait(120) for client in clients]
    finally:
        for client in clients:
            client.kill()
            client.stdout.close()
    assert 0 in statuses, "a client that had reached the server waits for it to come back"

    for number in [*range(8), *range(8)]:
        machine(str(number))
        assert cli.json("sync", url, *SHARE)["skipped"] == []
    first, *others = stores = [Store(path) for path in paths]
    assert {event.key for event in events_of(first)} == keys
    for other in others:
        assert sorted(events_of(other)) == sorted(events_of(first))
        assert tables(other) == tables(first)
        assert track.accuracy(other) == track.accuracy(first)
    for store in stores:
        store.close()
