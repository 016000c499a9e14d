"""The parser against real bash, with two stand-in programs that only log how they were called."""

import random
import shutil
import subprocess
import sys

import pytest

from eidos.sources.rewrites.grammar import parse
from eidos.sources.rewrites.matching import apply_edits, find_edits
from eidos.sources.rewrites.rules import Rule
from tests.support.shell import soup

BASH = shutil.which("bash")
pytestmark = pytest.mark.skipif(not BASH or sys.platform == "win32", reason="needs bash")

# `shown` marks a call whose output a person sees, and `data` one whose output is used.
ARGUMENTS = ("old", "'a; old b'", '"a\nold b"', "a\\;old", "\\\n old", "a#old", "${u:-; old}", "$'\\'; old'", "é", "do")
ARGUMENTS += ('"$(old data ")")"', "`old data`", "$((1<<2))", "2>&1", "</dev/null", '"<<E"')
PREFIXES = ("", "", "A=old ", "A='; old' B=1 ", "env A=1 ", "nice -n 1 ", "2>/dev/null ", "\\\n")
FORMS = (
    "{0}; {1}",
    "{0} && {1}",
    "{0} # ; old a\n{1}",
    "false || {{ {0}; }}",
    "( {0} )",
    "{{ {0}; }} | cat",
    "if {0}; then {1}; fi",
    "for old in old; do {0}; done",
    "case old in (x|old) {0};; esac",
    "cat <<'E' && true\nold a\n E\n$(\nE\n{0}",
    "cat <<-E\n\told a\\\nE\n\tE\n{0}",
    "[[ old < older ]] && {0}",
    "{{ {data}; }} > out",
    "( {data} ) | cat | wc -c",
    'A="$( {data} )"',
)


def script(chance, role, depth):
    if not depth:
        return f"{chance.choice(PREFIXES)}old {role} {' '.join(chance.sample(ARGUMENTS, 2))}"
    parts = [script(chance, part, chance.randrange(depth)) for part in (role, role, "data")]
    return chance.choice(FORMS).format(*parts[:2], data=parts[2])


def run(text, folder):
    (folder / "log").write_text("")
    environment = {"PATH": f"{folder}:/usr/bin:/bin", "LOG": str(folder / "log")}
    done = subprocess.run([BASH, "-c", text], cwd=folder, env=environment, capture_output=True, timeout=60, input=b"")
    calls = [call.split(" ", 1) for call in (folder / "log").read_text("utf-8").split("\0")[:-1]]
    return done.returncode, done.stdout, calls


@pytest.mark.parametrize("seed", range(40))
def test_bash_runs_the_same_calls_with_only_the_shown_ones_replaced(seed, tmp_path):
    for name in ("old", "new"):
        (tmp_path / name).write_text(f'#!/bin/sh\nprintf "{name} %s\\0" "$*" >> "$LOG"\n')
        (tmp_path / name).chmod(0o700)
    text = script(random.Random(seed), "shown", 4)
    status, output, calls = run(text, tmp_path)
    expected = [["new" if arguments.startswith("shown") else "old", arguments] for _, arguments in calls]
    assert status == 0
    assert calls
    assert run(apply_edits(text, find_edits(text, [Rule("old", "new", "*")])), tmp_path) == (0, output, expected)


def test_what_the_parser_accepts_bash_accepts():
    accepted = [text for text in soup(0, 1500) if parse(text) and text[0] != "-"][:120]
    assert len(accepted) == 120
    assert [text for text in accepted if subprocess.run([BASH, "-nc", text], capture_output=True).returncode] == []
