"""Secrets are planted by every way in, and looked for in every way out. The team's tests look in PostgreSQL."""

import json
from pathlib import Path

import pytest

from eidos import Eidos
from tests.support.payloads import HARNESSES, stored_items
from tests.support.secrets import PLANTED, leaks, leaks_under

ORDINARY = "git show 3f9a1c07d2b84e6f9a1c07d2b84e6f9a1c07d2b8 -- src/token_store.py"
ESCAPES = "\x1b]0;owned\x07\x1b[2J\x9b31m"
LISTINGS = ("export", "predictions", "lessons --all", "log", "doctor", "rules --all", "memory list", "accuracy")


def through_hooks(cli, texts, harness):
    for session in ("first", "second"):
        agent = HARNESSES[harness](session, "--auto-revise")
        agent.send(agent.start())
        for text in texts:
            agent.send(agent.prompt(f"No, use uv, not pip. {text}"))
            agent.run(f"deploy {text}", f"error: cannot log in with {text}", 3)
            agent.run(f"deploy --offline {text}", text)
            agent.send(agent.stop(f"All tests pass with {text}"))
        agent.send(agent.end())


def through_a_transcript(cli, texts):
    for session in ("first", "second"):
        messages = []
        for number, text in enumerate(texts):
            function = {"name": "fetch", "arguments": json.dumps({"with": text})}
            messages += [
                {"role": "user", "content": f"Use uv, not pip. {text}"},
                {"role": "assistant", "tool_calls": [{"id": f"c{number}", "type": "function", "function": function}]},
                {"role": "tool", "tool_call_id": f"c{number}", "content": f"Error: refused {text}"},
                {"role": "assistant", "content": f"All tests pass with {text}"},
            ]
        Path(f"{session}.json").write_text(json.dumps(messages))
    return cli("replay", ".").output


def through_python(cli, texts):
    with Eidos() as eidos, eidos.session(project="shop") as session:
        memory = eidos.memory("default")
        for text in texts:
            session.briefing(text)
            session.after("http", {"with": [text]}, error=PermissionError(text))
            session.stop(f"All tests pass with {text}")
            note = memory.remember(f"Log in with {text}", thread=text[:190])
            memory.revise(note.id, f"Now log in with {text}")
            memory.feedback(memory.recall(f"log in {text}").id, {note.id: "positive"})
        memory.sleep()


def through_commands(cli, texts):
    for number, text in enumerate(texts):
        cli("predict", f"it works with {text}", "--name", "deploy", "--correlation-id", number)
        cli("observe", number, "--happened", "--note", f"it took {text}")
        cli("lessons", "add", f"Log in with {text}", "--fix", f"Use {text}")
        cli("judge", f"All tests pass with {text}")
        added = "".join(f"+{line}\n" for line in f"{text}  # type: ignore".split("\n"))
        cli("judge", "--diff", "-", stdin=f"--- /dev/null\n+++ b/a.py\n@@ -0,0 +1,{added.count(chr(10))} @@\n{added}")


WAYS = {name: lambda cli, texts, name=name: through_hooks(cli, texts, name) for name in HARNESSES}
WAYS |= {"transcript": through_a_transcript, "python": through_python, "commands": through_commands}


def everything_shown(cli, color=False):
    return "\n".join([*(cli(*listing.split(), color=color).output for listing in LISTINGS), cli("report", "-").output])


@pytest.mark.parametrize("way", WAYS)
def test_no_secret_is_kept_or_shown(cli, home, way):
    """The harnesses share all but their payloads' form, so they share the secrets out between them."""
    texts = PLANTED[list(HARNESSES).index(way) :: len(HARNESSES)] if way in HARNESSES else PLANTED
    said = WAYS[way](cli, texts) or ""
    assert leaks_under(home) == []
    assert leaks(said + everything_shown(cli)) == []
    assert "[redacted]" in cli("export").output


@pytest.mark.parametrize("way", WAYS)
def test_stored_escapes_never_reach_a_terminal(cli, way):
    WAYS[way](cli, [f"before{ESCAPES}after"])
    shown = everything_shown(cli, color=True)  # Without it, Click would strip escapes where there is no terminal.
    assert "before" in shown
    assert set("\x1b\x07\x9b").isdisjoint(shown)


def test_an_ordinary_command_stays_whole(home):
    HARNESSES["claude"]().run(ORDINARY, ORDINARY)
    assert [(step.command, step.output) for step in stored_items(home)] == [(ORDINARY, ORDINARY)]
