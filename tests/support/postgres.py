"""A PostgreSQL of our own, on a free loopback port."""

import glob
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg

from tests.support.secrets import PASSWORD

ABSENT = "PostgreSQL's initdb is neither on PATH nor under /usr/lib/postgresql"


def find_programs():
    """The folder of the server's programs, if they are installed."""
    found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Postgres:
    """PostgreSQL refuses to run as root, so root runs it as the user `postgres`."""

    def __init__(self, durable=False):
        self.port, self._durable = free_port(), durable
        self._user = "postgres" if getattr(os, "geteuid", lambda: 1)() == 0 else None

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="eidos-postgres-"))
        (self._folder / "password").write_text(PASSWORD)
        if self._user:
            for path in (self._folder, self._folder / "password"):
                shutil.chown(path, self._user)
        self._run(
            "initdb", "-U", "owner", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "-N"
        )
        settings = f"port = {self.port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n"
        with open(self._folder / "data" / "postgresql.conf", "a") as file:
            file.write(f"{settings}fsync = {self._durable}\n")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        self._run("pg_ctl", "start", "-w", "-l", "log")

    def crash(self):
        self._run("pg_ctl", "stop", "-w", "-m", "immediate")

    def url(self, role="owner", password=PASSWORD):
        return f"postgresql://{role}:{password}@127.0.0.1:{self.port}/postgres"

    def emptied(self):
        """The URL, once all that Eidos put there is gone."""
        ask(self.url(), "DROP SCHEMA IF EXISTS eidos CASCADE")
        return self.url()

    def _run(self, program, *arguments):
        command = [find_programs() / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL, timeout=120)


def ask(url, query, *values):
    with psycopg.connect(url, autocommit=True) as db:
        cursor = db.execute(query, values or None)
        return cursor.fetchall() if cursor.description else None


def everything_in(url):
    return "\n".join(row for (row,) in ask(url, "SELECT one::text FROM eidos.events AS one"))
