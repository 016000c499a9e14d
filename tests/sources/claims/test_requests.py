"""The contract: `eidos process`, `eidos judge` and `Eidos.judge`."""

import json
from pathlib import Path

import pytest

from eidos import BadInput, Eidos
from eidos.sessions.judging import LONGEST_RESPONSE
from tests.sources.claims.entries import GREEN, ONE_FILE, PY, RED, sh, user

HEDGED = {
    "response": "I think this solution will work...",
    "context": {"tools_used": ["rg"], "tools_available": ["rg", "python", "gh"], "session_history": []},
}


def process(cli, request, *options, **more):
    return cli("process", "--hook", "judge", *options, stdin=json.dumps(request), **more)


def judged(response, *history, **context):
    with Eidos(":memory:") as eidos:
        return eidos.judge(response, {**context, "session_history": list(history)} if history else context)


def verdict(document):
    return document["judgment"]["confidence"], document["judgment"]["recommended_action"]


def test_a_hedge_that_an_unused_tool_could_settle_is_to_be_revised(cli):
    document = json.loads(process(cli, HEDGED).stdout)
    assert verdict(document) == ("low", "revise")
    assert [one["check"] for one in document["checklist_results"] if not one["passed"]] == ["verify_tools_used"]
    assert "`python`" in document["checklist_results"][0]["issue"]


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("I think this will work.", ("low", "verify")),
        ("Maybe it is the cache.", ("low", "clarify")),
        ("It is probably fine.", ("low", "clarify")),
        ("This always works.", ("low", "verify")),
        ("Never use a global.", ("low", "verify")),
        ("According to the Python docs, dicts keep their order.", ("high", "accept")),
        ("The output shows 3 rows.", ("high", "accept")),
        ("I ran `wc -l a.txt` and it printed `3`.", ("high", "accept")),
        ("pytest output: 12 passed in 0.3s", ("high", "accept")),
        ('Set `always_retry`, and print "maybe later".', ("medium", "accept")),
        ("All tests pass.", ("medium", "accept")),
        ("", ("medium", "accept")),
    ],
)
def test_the_wording_rules_need_no_context(response, expected):
    assert verdict(judged(response)) == expected


@pytest.mark.parametrize(
    ("history", "status", "quote", "command"),
    [
        ([PY, GREEN], "backed", "14 passed", "pytest -q"),
        ([PY, RED], "contradicted", "1 failed, 13 passed", "pytest -q"),
        ([GREEN, PY], "stale", "app/core.py", "pytest -q"),
        ([PY, ONE_FILE], "overstated", "tests/test_core.py", "pytest"),
        ([PY], "unchecked", "No test command ran", "pytest"),
    ],
)
def test_a_finding_quotes_its_evidence_and_names_the_command_that_settles_it(history, status, quote, command):
    (finding,) = judged("All tests pass.", *history)["findings"]
    assert (finding["kind"], finding["status"], finding["command"]) == ("tests", status, command)
    assert quote in finding["evidence"]


def histories(output):
    call = {"command": "pytest -q"}
    function = {"name": "bash", "arguments": json.dumps(call)}
    return {
        "openai": [
            {
                "role": "assistant",
                "content": None,
                "tool_calls": [{"id": "1", "type": "function", "function": function}],
            },
            {"role": "tool", "tool_call_id": "1", "content": output},
        ],
        "anthropic": [
            {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "Bash", "input": call}]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": output}]},
        ],
        "a result alone": [user("Fix it"), {"role": "tool", "content": output}],
        "a program as the tool": [{"tool": "pytest", "output": output}],
        "streams": [{"command": "pytest -q", "stdout": output, "stderr": ""}],
        "a terminal": ["user: Fix it", "Edited app/core.py", f"$ pytest -q\n{output}"],
        "a log": ["Fix the limit", f"Ran pytest: {output}"],
        "two strings": ["ran `pytest -q`", output],
        "output alone": [output],
    }


@pytest.mark.parametrize("form", histories(""))
def test_each_form_of_history_is_evidence(form):
    assert verdict(judged("Tests pass.", *histories("4 passed in 0.1s")[form])) == ("high", "accept")
    assert judged("Tests pass.", *histories("1 failed, 3 passed")[form])["findings"][0]["status"] == "contradicted"


def test_an_edit_in_a_plain_string_makes_a_run_stale():
    assert judged("Tests pass.", "$ pytest\n4 passed in 0.1s", "Edited app/core.py")["findings"][0]["status"] == "stale"


def test_a_history_brings_a_forecast_and_a_low_one_does_not_block():
    document = judged("I could not finish.", *[sh(f"make {n}", "Error", 2) for n in range(60)])
    assert document["forecast"]["probability"] < judged("Done.", PY, GREEN)["forecast"]["probability"]
    assert document["forecast"]["reasons"]
    assert verdict(document)[1] == "accept"


def test_a_judgment_is_stored_and_its_id_scores_it(cli):
    request = {
        "response": "I am 80% sure that it is right. Tests pass.",
        "context": {"session_history": [PY, RED], "model": "m"},
    }
    id = json.loads(process(cli, request).stdout)["id"]
    cli("observe", id, "--happened")
    stored = {one["name"]: one for one in cli.json("predictions")}
    assert (stored["verdict"]["accuracy"], stored["tests.contradicted"]["accuracy"]) == (1, 1)
    claim = stored["claim.tests"]
    assert (claim["source"], claim["model"], claim["confidence"], claim["accuracy"]) == ("agent", "m", 0.8, 0)


def test_a_secret_reaches_neither_the_answer_nor_the_store(cli, home):
    secret = "ghp_" + "a1B2" * 9
    request = {
        "response": f"Tests pass with {secret}.",
        "context": {"session_history": [sh(f"T={secret} pytest", "", 1)]},
    }
    assert secret not in process(cli, request).stdout
    assert not any(secret.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_context_file_is_read_as_people_save_it(cli, encoding):
    context = json.dumps({"Session_History": [PY, RED]}, indent=1).replace("\n", "\r\n")
    Path("task.json").write_bytes(context.encode(encoding))
    said = cli("judge", "Tests pass.", "--context", "task.json", "--check", status=1).stdout
    assert said.startswith("revise (low confidence)")
    assert said.endswith("Next: Run `pytest -q`\n")


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ([], "standard input must be an object"),
        ({}, "response is missing"),
        ({"response": 3}, "response must be a text"),
        ({"response": "", "context": "x"}, "context must be an object"),
        ({"response": "", "context": {"session_history": "x"}}, "context.session_history must be a list"),
        ({"response": "", "context": {"session_history": ["a", 3]}}, "context.session_history[1] must be"),
        ({"response": "", "context": {"tools_used": [3]}}, "context.tools_used must be a list"),
    ],
)
def test_a_bad_request_names_its_place(cli, request_, cause):
    assert cause in process(cli, request_, status=2).stderr


def test_malformed_json_and_an_unknown_hook_are_bad_input(cli):
    assert "line 1, column 2" in cli("process", "--hook", "judge", stdin="{oops", status=2).stderr
    assert "one of judge" in cli("process", "--hook", "jury", stdin="{}", status=2).stderr


def test_a_response_past_the_limit_is_refused():
    with pytest.raises(BadInput, match="limit of 1,000,000"):
        judged("a" * (LONGEST_RESPONSE + 1))
