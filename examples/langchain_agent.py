"""Eidos in LangChain. A tool fails, the next runs are briefed, and a false claim is caught.

    pip install '.[langchain]' && python examples/langchain_agent.py

The framework's own fake model stands in for a real one, so this needs no key. It writes no file.
"""

from fake_shell import COMMANDS, FALSE_CLAIM, QUESTION, bash, show
from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage

from eidos import Eidos
from eidos.integrations.langchain import EidosMiddleware


class Model(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self

    def invoke(self, messages, *more, **options):
        if messages[-1].type == "human":
            print("Instructions:", messages[0].text)
        return super().invoke(messages, *more, **options)


def script():
    while True:
        for command in COMMANDS:
            yield AIMessage("", tool_calls=[{"name": "bash", "args": {"command": command}, "id": command}])
        yield FALSE_CLAIM


middleware = EidosMiddleware(eidos=Eidos(":memory:"), on_verdict=show)
agent = create_agent(Model(messages=script()), [bash], system_prompt="Be brief.", middleware=[middleware])
for _ in range(3):
    agent.invoke({"messages": [QUESTION]})
