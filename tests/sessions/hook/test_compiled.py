import subprocess
import sys

import pytest

from tests.support.secrets import BODY, leaks_under

# The second argument makes compiling impossible, so that only what was kept can work.
SCRIPT = r"""
import builtins, collections, re, sys
from eidos.config.home import find_home
from eidos.sessions.hook.compiled import KeptConstructors, KeptPatterns
patterns, constructors = KeptPatterns(find_home()), KeptConstructors(find_home())
assert re.search(f"key {re.escape(sys.argv[1])}", f"key {sys.argv[1]}")
if sys.argv[2:]:
    re._parser.parse = builtins.compile = None
word = r"(?P<word>é\w+)"
Found = collections.namedtuple("Found", "exact any_case")
count = re.search(r"(?i)(?<!§)(?P<count>\d+) (tests?|specs) pass", "§1 tests pass, 12 Specs PASS")
assert (count.span(), count["count"], count.groups()) == ((15, 28), "12", ("12", "Specs"))
print(ascii(list(Found(re.search(word, "Été été")["word"], any_case=re.search(word, "Été été", re.I)[1]))))
patterns.save()
constructors.save()
"""
FOUND = ascii(["été", "Été"])


def run(*options):
    done = subprocess.run([sys.executable, "-c", SCRIPT, BODY, *options], capture_output=True, text=True)
    return done.stdout.strip() if done.returncode == 0 else ""


def test_the_next_process_compiles_nothing_and_no_word_of_a_session_is_kept(home):
    assert (run("kept"), run(), run("kept")) == ("", FOUND, FOUND)
    assert leaks_under(home) == []


@pytest.mark.parametrize(
    "damage", [lambda kept: kept[:-9], lambda kept: b"", lambda kept: kept[:40], lambda kept: b"N"]
)
def test_a_damaged_file_is_made_again(home, damage):
    run()
    for file in (home / "cache").iterdir():
        file.write_bytes(damage(file.read_bytes()))
    assert (run(), run("kept")) == (FOUND, FOUND)


def test_a_folder_that_cannot_be_made_costs_only_time(home):
    home.touch()
    assert run() == FOUND
