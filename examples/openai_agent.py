"""Eidos in the OpenAI Agents SDK. A tool fails, the next runs are briefed, and a false claim is caught.

    pip install '.[openai-agents]' && python examples/openai_agent.py

The framework's own fake model stands in for a real one, so this needs no key. It writes no file.
"""

from agents import Agent, RunConfig, Runner, function_tool
from agents.testing import ScriptedModel, assistant_message, function_call
from fake_shell import COMMANDS, FALSE_CLAIM, QUESTION, bash, show

from eidos import Eidos
from eidos.integrations.openai_agents import with_eidos

agent = with_eidos(Agent("builder", tools=[function_tool(bash)]), eidos=Eidos(":memory:"), on_verdict=show)
for _ in range(3):
    calls = [[function_call("bash", {"command": command}, call_id=command)] for command in COMMANDS]
    model = ScriptedModel([*calls, [assistant_message(FALSE_CLAIM)]])
    Runner.run_sync(agent, QUESTION, run_config=RunConfig(model=model, tracing_disabled=True))
    print("Instructions:", model.calls[0].system_instructions)
