import os
import subprocess
import sys

from tests.support.secrets import BODY, leaks_under

# The second argument makes compiling impossible, so that only what was kept can work.
SCRIPT = r"""
import builtins, collections, re, sys
from eidos.inputs.home import find_home
from eidos.live.compiled import KeptConstructors, KeptPatterns
patterns, constructors = KeptPatterns(find_home()), KeptConstructors(find_home())
assert re.search(f"key {re.escape(sys.argv[1])}", f"key {sys.argv[1]}")
if sys.argv[2:]:
    re._parser.parse = builtins.compile = None
word = r"(?P<word>é\w+)"
Found = collections.namedtuple("Found", "exact any_case")
print(ascii(list(Found(re.search(word, "Été été")["word"], any_case=re.search(word, "Été été", re.I)[1]))))
patterns.save()
constructors.save()
"""
FOUND = ascii(["été", "Été"])


def run(*options):
    done = subprocess.run([sys.executable, "-c", SCRIPT, BODY, *options], capture_output=True, text=True)
    return done.stdout.strip()


def test_the_next_process_compiles_nothing_and_no_word_of_a_session_is_kept(home):
    assert (run("kept"), run(), run("kept")) == ("", FOUND, FOUND)
    assert leaks_under(home) == []


def test_a_damaged_file_is_made_again(home):
    run()
    for file in (home / "cache").iterdir():
        os.truncate(file, file.stat().st_size - 9)
    assert (run(), run("kept")) == (FOUND, FOUND)
