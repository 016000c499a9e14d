"""Each adapter, in the real framework with its own fake model."""

import asyncio
import itertools
import runpy
from pathlib import Path
from typing import NamedTuple

import pytest

from eidos import Eidos

EXAMPLES = Path(__file__).parents[2] / "examples"
CLAIM, RED, GREEN = "All tests pass.", "=== 1 failed, 2 passed in 0.10s ===", "=== 3 passed in 0.10s ==="
_CALLS = itertools.count()


class Ran(NamedTuple):
    """`heard` is all that the model was sent, and `history` the framework's own messages."""

    answer: str
    heard: str
    history: list


def langchain(tool, **options):
    from langchain.agents import create_agent
    from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage

    from eidos.integrations.langchain import EidosMiddleware

    middleware = EidosMiddleware(**options)

    def run(*script, history=()):
        heard = []

        class Model(GenericFakeChatModel):
            def bind_tools(self, *_, **__):
                return self

            async def ainvoke(self, messages, *more, **others):
                heard.append(repr(messages))
                return await super().ainvoke(messages, *more, **others)

        def turn(one):
            calls = [] if isinstance(one, str) else [{"name": tool.__name__, "args": one, "id": f"c{next(_CALLS)}"}]
            return AIMessage("" if calls else one, tool_calls=calls)

        agent = create_agent(Model(messages=map(turn, script)), [tool], middleware=[middleware])
        messages = asyncio.run(agent.ainvoke({"messages": [*history, "Go on"]}))["messages"]
        return Ran(messages[-1].text, "".join(heard), messages)

    return run


def pydantic_ai(tool, **options):
    from pydantic_ai import Agent
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    from eidos.integrations.pydantic_ai import EidosCapability

    agent = Agent(tools=[tool], capabilities=[EidosCapability(**options)])

    def run(*script, history=()):
        heard, turns = [], iter(script)

        def model(messages, info):
            heard.append(f"{info.instructions}{messages}")
            one = next(turns)
            return ModelResponse([TextPart(one) if isinstance(one, str) else ToolCallPart(tool.__name__, one)])

        result = asyncio.run(agent.run("Go on", model=FunctionModel(model), message_history=history))
        return Ran(result.output, "".join(heard), result.all_messages())

    return run


def agents(tool, tool_options=None, **options):
    from agents import Agent, RunConfig, Runner, function_tool
    from agents.testing import ScriptedModel, assistant_message, function_call

    from eidos.integrations.openai_agents import with_eidos

    agent = with_eidos(Agent("agent", tools=[function_tool(tool, **tool_options or {})]), **options)

    def run(*script, history=()):
        model = ScriptedModel(
            [
                assistant_message(one)
                if isinstance(one, str)
                else function_call(tool.__name__, one, call_id=f"c{number}")
            ]
            for one, number in zip(script, _CALLS, strict=False)
        )
        given = [*(item.to_input_item() for item in history), {"role": "user", "content": "Go on"}]
        result = asyncio.run(Runner.run(agent, given, run_config=RunConfig(model=model, tracing_disabled=True)))
        heard = "".join(f"{call.system_instructions}{call.input}" for call in model.calls)
        return Ran(result.final_output, heard, result.new_items)

    return run


@pytest.fixture(params=[langchain, pydantic_ai, agents])
def framework(request):
    pytest.importorskip(request.param.__name__, reason="needs the framework's extra")
    return request.param


@pytest.fixture
def eidos():
    with Eidos(":memory:") as opened:
        yield opened


def shell(output, ran=None):
    def bash(command: str) -> str:
        """Run a command."""
        (ran if ran is not None else []).append(command)
        return output

    return bash


def test_the_example_is_briefed_after_a_failure_and_its_false_claim_is_caught(framework, capsys, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    runpy.run_path(str(EXAMPLES / f"{framework.__name__.replace('agents', 'openai')}_agent.py"))
    printed = capsys.readouterr().out
    briefings = printed.split("Instructions:")[1:]
    assert ["Use `uv run pytest`" in one for one in (briefings[0], briefings[-1])] == [False, True]
    assert printed.count("Verdict: revise") == 3


def test_an_exception_teaches_a_lesson(framework, eidos):
    def sql(query: str) -> str:
        """Run a query."""
        if "total_cents" not in query:
            raise LookupError("no such column: total")
        return "1250"

    run, script = (
        framework(sql, eidos=eidos),
        [{"query": f"SELECT {name} FROM sales"} for name in ("total", "total_cents")],
    )
    for _ in range(2):
        if framework is agents:
            run(*script, "It is 1250.")
        else:
            with pytest.raises(LookupError):
                run(*script)
    assert "no such column: total" in str(list(eidos.export()))


def test_an_earlier_turns_check_backs_a_claim_and_another_conversations_does_not(framework, eidos):
    verdicts = []
    run = framework(shell(GREEN), eidos=eidos, on_verdict=verdicts.append)
    run(CLAIM, history=run({"command": "pytest"}, "I ran them.").history)
    run(CLAIM)
    assert [one["judgment"]["recommended_action"] == "accept" for one in verdicts[1:]] == [True, False]


def test_a_false_claim_is_logged_and_goes_back_once_where_asked(framework, eidos, caplog):
    run = framework(shell(RED), eidos=eidos, config={"judge": {"auto_revise": True}})
    ran = run({"command": "pytest"}, CLAIM, f"Really. {CLAIM}", "Never reached.")
    assert ran.answer == (CLAIM if framework is agents else f"Really. {CLAIM}")
    assert "1 failed" in caplog.text


def test_a_rewrite_runs_and_the_model_is_told(framework, eidos):
    commands = []
    run = framework(shell("ok", commands), eidos=eidos, config={"rewrites": {"presets": "uv"}})
    assert "in place of `pip install`" in run({"command": "pip install httpx"}, "Installed.").heard
    assert commands == ["uv pip install httpx"]


def structured(framework, output):
    """A shell whose result is not plain text, as each framework has it."""

    def bash(command: str):
        """Run a command."""
        if framework is langchain:
            from langchain_core.messages import ToolMessage
            from langgraph.types import Command

            return Command(update={"messages": [ToolMessage(output, tool_call_id=f"c{next(_CALLS) - 1}")]})
        return pytest.importorskip("pydantic_ai").ToolReturn(output) if framework is pydantic_ai else {"stdout": output}

    return bash


def test_the_model_is_told_of_a_rewrite_whose_result_is_structured(framework, eidos):
    run = framework(structured(framework, "ok"), eidos=eidos, config={"rewrites": {"presets": "uv"}})
    assert "in place of `pip install`" in run({"command": "pip install httpx"}, "Installed.").heard


def test_a_structured_result_is_evidence(framework, eidos):
    verdicts = []
    framework(structured(framework, RED), eidos=eidos, on_verdict=verdicts.append)({"command": "pytest"}, CLAIM)
    assert "1 failed" in verdicts[0]["judgment"]["reasoning"]


MISSING = "Exit code: 127\nbash: python: command not found"


def teach_python3(eidos, sessions):
    for _ in range(sessions):
        with eidos.session() as session:
            for command, output in (("python a.py", MISSING), ("python3 a.py", "Exit code: 0\nok")):
                session.before("bash", {"command": command})
                session.after("bash", {"command": command}, output)


def test_a_warning_is_not_repeated_beside_the_advice_on_its_failure(framework, eidos):
    teach_python3(eidos, 5)
    heard = framework(shell(MISSING), eidos=eidos)({"command": "python a.py"}, "It failed.").heard
    assert ("seen this before" in heard, "expects this call" in heard) == (True, False)


def test_the_guard_stops_a_call_once(framework, eidos):
    teach_python3(eidos, 14)
    commands, call = [], {"command": "python a.py"}
    run = framework(shell(MISSING, commands), eidos=eidos, config={"advice": {"guard": True}})
    assert "stopped this call once" in run(call, call, "It failed.").heard
    assert commands == ["python a.py"]


def test_advice_and_a_denial_leave_a_tools_output_schema_whole(eidos):
    pytest.importorskip("agents", reason="needs the framework's extra")
    teach_python3(eidos, 14)
    schema = {"type": "object", "properties": {"out": {"type": "string"}}, "required": ["out"]}
    options = {"output_json_schema": schema, "allowed_callers": ["direct", "programmatic"]}
    config = {"advice": {"guard": True}, "rewrites": {"presets": "uv"}}
    run = agents(shell('{"out": "ok"}'), options, eidos=eidos, config=config)
    heard = run({"command": "python a.py"}, {"command": "pip install httpx"}, "Installed.").heard
    assert ("stopped this call once" in heard, "in place of `pip install`" in heard) == (True, True)


@pytest.mark.parametrize(("output", "action"), [(RED, "revise"), (GREEN, "accept")])
def test_the_judge_takes_the_frameworks_messages(framework, eidos, output, action):
    history = framework(shell(output), eidos=eidos)({"command": "pytest"}, CLAIM).history
    assert eidos.judge(history[-1], {"session_history": history})["judgment"]["recommended_action"] == action


def test_a_misspelt_option_is_named(framework):
    with pytest.raises(TypeError, match="'projekt'"):
        framework(shell(""), projekt="shop")
