"""Sync's throughput, beside a bare COPY of the same events into a table with no index."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

from benchmarks.measuring import Figure, timed
from eidos.core.events import Event
from eidos.serve.team.sharing import Sharing
from eidos.serve.team.sync import sync
from eidos.store.log import Store, to_json
from eidos.store.postgres.address import read_address
from tests.support.postgres import ABSENT, Postgres, find_programs
from tests.support.teamwork import predict

EVENTS = 20_000
COLUMNS = ", ".join(Event._fields)


def run(data: Path | None) -> Iterator[Figure]:
    if not find_programs():
        print(f"  skipped: {ABSENT}")
        return
    with Postgres(durable=True) as server, TemporaryDirectory() as folder, psycopg.connect(server.url()) as db:
        sender, receiver, address = Store(f"{folder}/a"), Store(f"{folder}/b"), read_address(server.url())
        with sender.writing():
            for number in range(EVENTS // 2):
                predict(sender, f"deploy {number} ends within a minute", f"subject {number % 100}")
        rows = [one._replace(data=to_json(one.data), text=to_json(one.text)) for _, one in sender.events()]

        def copy() -> None:
            with db.cursor().copy(f"COPY bare ({COLUMNS}) FROM STDIN") as sink:
                for row in rows:
                    sink.write_row(row)
            db.commit()

        sync(receiver, address, Sharing())
        db.execute(f"CREATE TABLE bare AS SELECT {COLUMNS} FROM eidos.events")
        bare = timed(copy, 3)
        sending, taking, idle = (timed(lambda: sync(one, address, Sharing())) for one in (sender, receiver, receiver))  # noqa: B023
        rebuilding = timed(receiver.rebuild)
        sender.close()
        receiver.close()
    yield Figure("a bare COPY", EVENTS / bare / 1e3, "k/s")
    yield Figure("send, over COPY", sending / bare, detail=f"{EVENTS / sending:,.0f} events a second")
    yield Figure("receive, over COPY", taking / bare, detail=f"{EVENTS / taking:,.0f} events a second")
    yield Figure("receive, over a local rebuild of the same events", taking / rebuilding)
    yield Figure("a sync with nothing new", idle * 1e3, "ms")
