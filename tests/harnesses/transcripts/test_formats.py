"""The conformance suite: every transcript format, in every version, must pass all of it."""

import gzip
import json
import random

import pytest

from eidos.core.steps import Prompt, Step, Stop
from eidos.harnesses.transcripts.formats import FORMATS
from tests.support import secrets
from tests.support.histories import replay_into
from tests.support.transcripts import VERSIONS, lines, ran, read, story, write

ITEMS = story(
    "Fix the café's menu",
    ran("make test", "make: *** No rule to make target 'test'.", 2),
    ran("grep -r 'Exit code' docs", "docs/a.md: it prints\nExit code 7\nand stops"),
    "The Makefile has no such target.",
    "Use just",
    ran("just test", "4 passed ✓"),
    "All tests pass.",
)
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "one indented array": lambda text: json.dumps([json.loads(row) for row in text.splitlines()], indent=2).encode(),
}
ODD_VALUES = (
    None,
    True,
    -1,
    0,
    1e308,
    10**30,
    float("nan"),
    "",
    "\ud800\0",
    "{",
    "9" * 5000,
    [],
    [[]],
    [None],
    {},
    [{}],
)


@pytest.fixture(params=VERSIONS)
def rows(request):
    return VERSIONS[request.param].rows("s-1", ITEMS)


def gist(items):
    return [
        (one.command, one.output, one.exit_code) if isinstance(one, Step) else (type(one), one.text) for one in items
    ]


def test_every_registered_format_is_in_this_suite():
    assert {version.reader for version in VERSIONS.values()} == set(FORMATS)


def test_prompts_calls_and_answers_are_read_as_they_happened(rows, tmp_path):
    (thread,), skipped = read(write(tmp_path / "no suffix", rows))
    assert (thread.session.id, gist(thread.items), skipped) == ("s-1", gist(ITEMS), [])
    assert [one.status for one in thread.items if isinstance(one, Step)] == ["error", "ok", "ok"]


def test_a_file_reads_alike_however_it_was_saved(rows, tmp_path):
    clean = read(write(tmp_path / "clean", rows))
    assert [name for name, save in SAVED.items() if read(write(tmp_path / name, save(lines(rows)))) != clean] == []


def test_bad_rows_are_counted_and_cost_nothing_else(rows, tmp_path):
    text = lines(rows).encode()
    damaged = b'{"torn\n' + text + b'{"type": "from-the-future"}\n\xff\xfe\xfd\n' + b"[" * 200_000 + b'\n{"half": "a ro'
    (thread,), skipped = read(write(tmp_path / "damaged", damaged))
    assert gist(thread.items) == gist(ITEMS)
    assert {"its JSON is cut short", "it is not valid JSON", "it is nested too deeply"} < set(skipped)


def test_invalid_utf8_costs_only_that_character(rows, tmp_path):
    (thread,), skipped = read(write(tmp_path / "latin", lines(rows).encode().replace("é".encode(), b"\xe9")))
    assert (thread.items[0].text, gist(thread.items[1:]), skipped) == ("Fix the caf\ufffd's menu", gist(ITEMS[1:]), [])


def test_what_was_read_stays_so_as_the_file_grows(rows, tmp_path):
    (whole,), _ = read(write(tmp_path / "whole", rows))
    for length in range(len(rows)):
        for thread in read(write(tmp_path / "part", rows[:length]), over_before=0)[0]:
            assert thread.items == whole.items[: len(thread.items)]


@pytest.mark.parametrize("name", VERSIONS)
def test_a_grown_file_adds_only_what_is_new(name, store, tmp_path):
    path = write(tmp_path / "a.jsonl", VERSIONS[name].rows("s-1", ITEMS[:4]))
    assert replay_into(store, path).new == (1, 2, 1)
    summary = replay_into(store, write(path, VERSIONS[name].rows("s-1", ITEMS)))
    assert (summary.total, summary.new) == ((1, 3, 1), (1, 1, 0))
    assert replay_into(store, write(tmp_path / "copy.jsonl", path.read_bytes())).new == (0, 0, 0)


@pytest.mark.parametrize("name", VERSIONS)
def test_no_secret_reaches_the_store_or_the_report(name, cli, home, tmp_path):
    token = f"ghp_{secrets.BODY}"
    failing = ran(f"deployer --token {secrets.BODY}", f"deployer: error: unknown option --token, for {token}", 2)
    for number in range(3):
        items = story(
            f"Use {token}, not the old one", failing, ran(f"KEY={token} deployer"), f"Tests pass with {token}."
        )
        write(tmp_path / f"{number}.jsonl", VERSIONS[name].rows(f"s-{number}", items))
    assert secrets.leaks(cli("replay", tmp_path).output) == []
    assert secrets.leaks_under(home) == []


def test_no_field_of_the_wrong_type_or_place_stops_a_replay(rows, store, tmp_path):
    rng = random.Random(1)
    for number in range(60):
        mutant = json.loads(json.dumps(rows).replace("s-1", f"s-{number}"))
        for _ in range(rng.randint(1, 4)):
            places = list(_places(mutant))
            (holder, key), (other, name) = rng.choices(places, k=2)
            holder[key] = json.loads(json.dumps(rng.choice((*ODD_VALUES, *[other[name]] * 4))))
        path = write(tmp_path / f"{number}.jsonl", "".join(json.dumps(row) + "\n" for row in mutant))
        for thread in read(path)[0]:
            assert all(isinstance(field, str) for field in thread.session)
            assert all(map(_is_well_formed, thread.items))
    assert replay_into(store, tmp_path).total.commands > 60


def _places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def _is_well_formed(item):
    if isinstance(item, Prompt | Stop):
        return isinstance(item.text, str) and item.at >= 0
    texts = (item.call, item.tool, item.command, item.output, item.cwd, *item.paths)
    return all(isinstance(text, str) for text in texts) and isinstance(item.exit_code, int | None) and item.at >= 0
