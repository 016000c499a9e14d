"""Eidos in Pydantic AI. A tool fails, the next runs are briefed, and a false claim is caught.

    pip install '.[pydantic-ai]' && python examples/pydantic_ai_agent.py

The framework's own fake model stands in for a real one, so this needs no key. It writes no file.
"""

from fake_shell import COMMANDS, FALSE_CLAIM, QUESTION, bash, show
from pydantic_ai import Agent
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from eidos import Eidos
from eidos.integrations.pydantic_ai import EidosCapability


def model(messages, info):
    turn = sum(isinstance(message, ModelResponse) for message in messages)
    if turn == 0:
        print("Instructions:", info.instructions)
    return ModelResponse([ToolCallPart("bash", {"command": COMMANDS[turn]}) if turn < 2 else TextPart(FALSE_CLAIM)])


capability = EidosCapability(eidos=Eidos(":memory:"), on_verdict=show)
agent = Agent(FunctionModel(model), tools=[bash], capabilities=[capability])
for _ in range(3):
    agent.run_sync(QUESTION)
