"""A hook's time is its imports. This pins what one may load when it has nothing to say."""

import json
import subprocess
import sys

import pytest

from tests.support.payloads import Claude

# Each module of ours costs about 1% of such a hook. Import lazily before you add one here.
OURS = {
    "config": "home project settings",
    "core": "automata errors events moments patterns steps text",
    "core.secrets": "finding names places recurring shapes",
    "harnesses": "calls claude fields harness payloads registry results tails transcripts.claude_results",
    "loop": "notes scene settings stages",
    "sessions": "feed hook.answer hook.process keys shield",
    "sources": "lessons.cues registry",
    "store": "database log migrations queries.lesson_cues working",
}
A_SOURCES_ENTRY = ("source", "notes")
LIBRARIES = "gc hashlib json re signal sqlite3 typing"
_LIST = "print(*sorted(name for name, module in sys.modules.items() if not hasattr(module, '__path__')))"


def loaded(script, stdin=""):
    command = [sys.executable, "-c", f"import sys; {script}; {_LIST}"]
    return set(subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout.split())


@pytest.mark.parametrize("which", [0, 1], ids=["before", "after"])
def test_a_hook_with_no_match_loads_only_these_modules(which):
    claude = Claude()
    claude.send(claude.prompt("Look around"))
    claude.run("ls")
    payload = json.dumps(claude.call("git status --short", " M cart.py")[which])
    hook = loaded("from eidos.sessions.hook.process import respond; assert not respond(['claude'])", payload)
    allowed = loaded(f"import {', '.join(LIBRARIES.split())}")
    allowed |= {f"eidos.{package}.{name}" for package, names in OURS.items() for name in names.split()}
    entries = {name for name in hook if name.startswith("eidos.sources.") and name.split(".", 3)[-1] in A_SOURCES_ENTRY}
    assert entries
    assert not (extra := sorted(hook - allowed - entries)), f"also loaded: {extra}"
