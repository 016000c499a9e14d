"""A real MCP client, talking to `eidos mcp` over stdio."""

import asyncio
import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from eidos import Eidos
from eidos.core.predictions import Outcome, outcome_event


@pytest.fixture
def talk():
    def run(conversation, *options):
        async def main():
            command = ["-m", "eidos", "mcp", *options]
            server = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ), cwd=os.getcwd())
            async with Client(server) as client:
                await conversation(client)

        asyncio.run(main())

    return run


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def read(client, path):
    return json.loads((await client.read_resource(f"eidos://{path}")).contents[0].text)


def test_a_client_predicts_observes_and_reads_the_changed_accuracy(talk, cli):
    async def conversation(client):
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["predict", "observe", "judge", "remember", "recall", "feedback"]
        for tool in tools:
            assert tool.description and tool.output_schema["properties"]
            assert all(field["description"] for field in tool.input_schema["properties"].values())
        assert await read(client, "accuracy") == []

        made = await call(client, "predict", text="the fix works", name="fix", confidence=0.9)
        assert (made["status"], (await read(client, "accuracy"))[0]["n"]) == ("open", 0)
        (settled,) = (await call(client, "observe", id=made["id"], happened=True))["predictions"]
        assert (settled["accuracy"], settled["observer"]) == (1.0, "self")
        await call(client, "predict", text="so does this", name="fix", confidence=0.9, correlation_id="second")
        await call(client, "observe", id="second", happened=0.5)

        rows = await read(client, "accuracy/agent")
        assert [(row["name"], row["n"], row["accuracy"]) for row in rows] == [(None, 2, 0.75), ("fix", 2, 0.75)]
        assert await read(client, "accuracy") == rows == cli.json("accuracy")
        assert await read(client, "accuracy/judge") == []
        stated = [(row["agent"], row["confidence"]) for row in await read(client, "calibration")]
        assert stated == [(None, 0.9), ("builder", 0.9)]

        assert "no prediction or correlation id" in await refusal(client, "observe", id="nothing", happened=True)
        assert "confidence" in await refusal(client, "predict", text="x", name="y", confidence=7)

    talk(conversation, "--agent", "builder")


def test_an_agents_word_neither_overrules_nor_forestalls_evidence(talk):
    with Eidos() as eidos:
        seen = eidos.predict("the deploy works", name="deploy", correlation_id="deploy")
        with eidos._store.writing() as store:
            store.append(outcome_event("a report", Outcome(seen, 0.0), seen.created_at + 1e-3))

    async def conversation(client):
        for id in (seen.id, "deploy"):
            (standing,) = (await call(client, "observe", id=id, happened=True))["predictions"]
            assert (standing["accuracy"], standing["observer"]) == (0.0, "evidence")

        history = [{"tool": "bash", "input": {"command": "pytest"}, "output": "1 failed, 2 passed in 0.1s"}]
        judged = await call(client, "judge", response="All tests pass.", session_history=history)
        assert judged["judgment"]["recommended_action"] == "revise"
        assert [(one["status"], one["command"]) for one in judged["findings"]] == [("contradicted", "pytest")]
        assert "settles it from evidence" in await refusal(client, "observe", id=judged["id"], happened=False)

    talk(conversation)


def test_a_client_shares_memory_and_lessons_with_the_command_line(talk, cli):
    cli("lessons", "add", "Use uv, not pip.")
    muted = cli.json("lessons", "add", "Indent with tabs.")
    cli("lessons", "mute", muted["id"])

    async def conversation(client):
        note = await call(client, "remember", text="Staging needs the VPN.", thread="ops")
        recalled = await call(client, "recall", query='why does "staging" time out? AND (')
        assert [one["id"] for one in recalled["results"]] == [note["id"]]
        rated = await call(client, "feedback", recall_id=recalled["recall_id"], ratings={note["id"]: "positive"})
        assert rated == {"recorded": 1}
        (profile,) = await read(client, "weights")
        assert (profile["feedback"], profile["weights"]["recency"]) == (1, 0.25)
        assert ["uv" in json.dumps(one) for one in await read(client, "lessons")] == [True]

    talk(conversation)
    assert [one["observer"] for one in cli.json("predictions") if one["name"] == "recall"] == ["self"]
    assert cli.json("memory", "recall", "staging")["results"][0]["text"] == "Staging needs the VPN."
