"""Eidos for LangChain and LangGraph: `create_agent(model, tools, middleware=[EidosMiddleware()])`."""

from asyncio import to_thread
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Unpack

from langchain.agents.middleware import AgentMiddleware, ModelRequest, hook_config
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage, ToolMessage
from langgraph.errors import GraphBubbleUp
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command

from eidos.core.events import key_of
from eidos.integrations.conversations import AdapterOptions, Conversation, Conversations, advice_on, joined, rewritten
from eidos.sessions.agent.session import Advice

__all__ = ["EidosMiddleware"]

_OUR_NAME = "eidos"  # marks a request for a revision, which is not the user's prompt


class EidosMiddleware(AgentMiddleware[Any, Any]):
    """Briefs each run, watches its tools and judges its answer. With `judge.auto_revise`, a false claim goes back.

    In a graph of your own, give `wrap_tool_call` and `awrap_tool_call` to the `ToolNode`, and call `briefing` and
    `judge` with the state.
    """

    def __init__(self, **options: Unpack[AdapterOptions]) -> None:
        self._conversations = Conversations(options)

    def briefing(self, state: Mapping[str, Any]) -> str:
        """Text for the system prompt."""
        prompts = [one for one in _messages(state) if isinstance(one, HumanMessage) and one.name != _OUR_NAME]
        return self._of(state).brief(prompts[-1].id or len(prompts), prompts[-1].text) if prompts else ""

    def judge(self, state: Mapping[str, Any]) -> dict[str, Any]:
        """The verdict on the last message."""
        return self._of(state).judge(_messages(state)[-1].text)

    def wrap_model_call(self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Any]) -> Any:
        return handler(self._briefed(request))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[Any]]
    ) -> Any:
        return await handler(await to_thread(self._briefed, request))

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> Any:
        request, advice = self._before(request)
        if advice.denied:
            return _refusal(request, advice)
        try:
            result = handler(request)
        except Exception as error:
            self._failed(request, error)
            raise
        return self._after(request, advice, result)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Any]]
    ) -> Any:
        request, advice = await to_thread(self._before, request)
        if advice.denied:
            return _refusal(request, advice)
        try:
            result = await handler(request)
        except Exception as error:
            await to_thread(self._failed, request, error)
            raise
        return await to_thread(self._after, request, advice, result)

    @hook_config(can_jump_to=["model"])
    def after_agent(self, state: Any, runtime: object) -> dict[str, Any] | None:
        if isinstance(_messages(state)[-1], AIMessage) and (request := self.judge(state)["revision_request"]):
            return {"messages": [HumanMessage(request, name=_OUR_NAME)], "jump_to": "model"}
        return None

    @hook_config(can_jump_to=["model"])
    async def aafter_agent(self, state: Any, runtime: object) -> dict[str, Any] | None:
        return await to_thread(self.after_agent, state, runtime)

    def _of(self, state: Any) -> Conversation:
        """Find a state's conversation by its first message, whether a checkpointer or the caller keeps the history."""
        first = _messages(state)[0]
        return self._conversations.of(key_of(first.id or id(first)))

    def _briefed(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        if not (briefing := self.briefing(request.state)):
            return request
        own = request.system_message.content if request.system_message else ""
        return request.override(system_message=SystemMessage(_extended(own, briefing)))

    def _before(self, request: ToolCallRequest) -> tuple[ToolCallRequest, Advice]:
        call = request.tool_call
        advice = self._of(request.state).session.before(call["name"], call["args"])
        return request.override(tool_call={**call, "args": rewritten(call["args"], advice)}), advice

    def _failed(self, request: ToolCallRequest, error: Exception) -> None:
        if not isinstance(error, GraphBubbleUp):  # An interrupt only waits for the user.
            self._of(request.state).session.after(request.tool_call["name"], request.tool_call["args"], error=error)

    def _after(self, request: ToolCallRequest, before: str, result: Any) -> Any:
        conversation, call, reply = self._of(request.state), request.tool_call, _reply_in(result)
        text = reply.text if reply else None
        output, error = (None, text) if reply and reply.status == "error" else (text, None)
        advice = advice_on(before, conversation.session.after(call["name"], call["args"], output, error=error))
        is_the_answer = request.tool is not None and request.tool.return_direct
        if advice and isinstance(result, ToolMessage) and not is_the_answer:
            return result.model_copy(update={"content": _extended(result.content, advice)})
        conversation.tell(advice)
        return result


def _messages(state: Any) -> Sequence[AnyMessage]:
    messages: Sequence[AnyMessage] = (
        state["messages"] if isinstance(state, Mapping) else getattr(state, "messages", state)
    )
    return messages


def _reply_in(result: Any) -> ToolMessage | None:
    """What a tool says to the model, also where that is part of a `Command` that updates the state."""
    update = result.update if isinstance(result, Command) else {"messages": [result]}
    messages = update.get("messages") if isinstance(update, Mapping) else None
    replies = [one for one in messages if isinstance(one, ToolMessage)] if isinstance(messages, list) else []
    return replies[-1] if replies else None


def _extended(content: str | list[Any], text: str) -> str | list[Any]:
    return joined(content, text) if isinstance(content, str) else [*content, {"type": "text", "text": text}]


def _refusal(request: ToolCallRequest, advice: str) -> ToolMessage:
    call = request.tool_call
    return ToolMessage(str(advice), tool_call_id=call["id"], name=call["name"], status="error")
