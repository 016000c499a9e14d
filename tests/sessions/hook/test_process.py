"""The hook as a real process. Whatever happens it exits 0, and `doctor` names the cause."""

import json
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from eidos.config.home import find_home
from eidos.sessions import spool
from tests.support.payloads import Claude, stored_items
from tests.support.secrets import PLANTED, leaks_under


@pytest.fixture
def hook(cli):
    def run(payload, *arguments, **options):
        stdin = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        done = cli.process("hook", *(arguments or ["claude"]), stdin=stdin, **options)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout.decode()

    return run


def result(command, output="ok", code=0):
    return Claude().call(command, output, code)[1]


@contextmanager
def locked(home):
    with closing(sqlite3.connect(home / "eidos.db", isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield


def test_16_hooks_at_once_on_a_new_store_lose_nothing(hook, cli, home):
    with ThreadPoolExecutor(16) as pool:
        assert set(pool.map(hook, [result(f"echo {n}") for n in range(16)])) == {""}
    hook(result("echo 16"))
    assert sorted(step.command for step in stored_items(home)) == sorted(f"echo {n}" for n in range(17))


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        (b"", "not valid JSON"),
        (bytes(range(256)) * 9, "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"[1]", "not a JSON object"),
        (b'{"hook_event_name": ["Stop"], "session_id": 1}', "not one of claude's"),
        (b'{"prompt": "' + b"x" * 50_000_000 + b'"}', "larger than the limit of 16 MB"),
    ],
    ids=["nothing", "noise", "deep", "list", "types", "50 MB"],
)
def test_garbage_gets_silence(hook, cli, payload, cause):
    assert hook(payload) == ""
    assert cause in cli("doctor").stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_payload_from_powershell_reads_as_a_clean_one(hook, home, encoding):
    hook((json.dumps(result("echo é"), ensure_ascii=False) + "\r\n").encode(encoding))
    assert [step.command for step in stored_items(home)] == ["echo é"]


def test_an_unknown_harness_or_option_does_not_fail_the_agent(hook, cli, home):
    assert hook(result("ls"), "nonesuch") == hook(result("ls"), "claude", "--of-a-later-version") == ""
    assert "no harness is called 'nonesuch'" in cli("doctor").stdout
    assert len(stored_items(home)) == 1


def test_eidos_disable_touches_nothing(hook, home):
    assert hook(result("ls"), env={**os.environ, "EIDOS_DISABLE": "1"}) == ""
    assert not home.exists()


def test_a_locked_store_spools_without_secrets_and_the_next_writer_takes_it_in_once(hook, cli, home):
    hook(result("first"))
    with locked(home):
        assert hook(result("second " + PLANTED[0], "\n".join(PLANTED), 1)) == ""
    assert len(spool.waiting(find_home())) == 1
    assert leaks_under(home) == []
    (file,) = (home / "spool").iterdir()
    spooled = file.read_bytes()
    hook(result("third"))
    file.parent.mkdir()
    file.write_bytes(spooled)  # As if the hook had been killed before it removed the file.
    (file.parent / "0.json").write_text("half a fi")
    assert "is locked by another process" in cli("doctor").stdout
    assert [step.command.split()[0] for step in stored_items(home)] == ["first", "second", "third"]
    assert not file.parent.exists()


def test_a_corrupt_store_is_never_overwritten_and_what_happened_meanwhile_is_kept(hook, cli, home):
    hook(result("first"))
    hook(Claude("another").start())
    assert (home / "eidos.db-wal").stat().st_size
    (home / "eidos.db").write_bytes(damaged := b"rubbish " * 2_000)
    assert "eidos doctor --repair" in json.loads(hook(Claude().start()))["systemMessage"]
    assert hook(result("second")) == ""
    assert "is corrupt" in cli("doctor", "--strict", status=1).stdout
    assert (home / "eidos.db").read_bytes() == damaged
    cli("doctor", "--repair", "--strict")
    assert [step.command for step in stored_items(home)] == ["second"]


def test_a_read_only_store_is_named(hook, cli, home):
    hook(result("first"))
    for path in (*home.iterdir(), home):
        path.chmod(0o500)
    assert hook(result("second")) == ""
    assert "read-only" in cli("doctor", "--strict", status=1).stdout


def test_a_home_that_cannot_be_created_is_named(hook, cli, home):
    home.write_text("a file")
    assert hook(result("ls")) == ""
    assert f"cannot create {home}" in cli("doctor", "--strict", status=1).stdout


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("advice: [", "not valid YAML"),
        ("advice: {budget: lots}", "advice.budget must be a number"),
        ("changes: {ignore: [nonesuch]}", "changes.ignore names no pattern"),
        ("advice: {guard: perhaps}", "advice.guard must be one of"),
        ("judge: {checklists: [nonesuch]}", "unknown check 'nonesuch'"),
        (f"advice: {{budget: {PLANTED[0]}}}", "advice.budget must be a number"),
    ],
)
def test_a_broken_config_is_named_and_recording_goes_on(hook, cli, home, config, cause):
    home.mkdir()
    (home / "config.yaml").write_text(config)
    assert hook(result("ls")) == ""
    assert cause in cli("doctor", "--strict", status=1).stdout
    assert len(stored_items(home)) == 1
    assert leaks_under(home) in ([], [home / "config.yaml"])


@pytest.mark.skipif(sys.platform == "win32", reason="there, the harness's own timeout ends the hook")
def test_a_hook_whose_input_never_ends_gives_up(cli):
    script = "from eidos.sessions.hook import process; process.PATIENCE = 1; process.run_and_exit(['claude'])"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE) as process:
        assert process.wait(30) == 0
    assert "gave up" in cli("doctor").stdout


def test_the_write_ahead_log_is_folded_in_when_the_session_ends(hook, home):
    for payload in (result("first"), result("second"), Claude().end()):
        hook(payload)
    assert list(home.glob("eidos.db-*")) == []
    assert len(stored_items(home)) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="there, the harness's own timeout ends the hook")
def test_a_hook_that_runs_out_of_time_spools_its_step(hook, cli, home):
    script = """import time; from eidos.sessions.hook import process; from eidos.loop import stages
import eidos.sessions.hook.answer; stages.turn = lambda *_: time.sleep(60)
process.PATIENCE = 1; process.run_and_exit(['claude'])"""
    subprocess.run([sys.executable, "-c", script], input=json.dumps(result("slow")).encode(), timeout=30, check=True)
    assert "gave up" in cli("doctor").stdout
    assert [step.command for step in stored_items(home)] == ["slow"]


def test_the_first_releases_caches_of_code_are_removed(home):
    (home / "cache").mkdir(parents=True)
    for name in ("patterns-0a", "constructors-0a", "config-0a.json"):
        (home / "cache" / name).touch()
    Claude().send(Claude().start())
    assert os.listdir(home / "cache") == ["config-0a.json"]
