"""Eidos for the OpenAI Agents SDK: `agent = with_eidos(agent)`."""

import copy
import json
from asyncio import to_thread
from typing import Any, Unpack

from agents import (
    Agent,
    FunctionTool,
    GuardrailFunctionOutput,
    OutputGuardrail,
    RunContextWrapper,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
)
from agents.tool import resolve_function_tool_failure_error_function, set_function_tool_failure_error_function
from agents.tool_context import ToolContext

from eidos.core.events import fresh_key
from eidos.harnesses.fields import content_text, embedded, mappings, text
from eidos.integrations.conversations import AdapterOptions, Conversation, Conversations, advice_on, joined, rewritten
from eidos.sessions.agent.session import Advice

__all__ = ["with_eidos"]

_MOST_REMEMBERED = 10_000


def with_eidos(agent: Agent[Any], **options: Unpack[AdapterOptions]) -> Agent[Any]:
    """A copy of the agent that is briefed, whose function tools are watched, and whose answer is judged.

    The verdict is the `output_info` of an output guardrail named "eidos", which never trips.
    """
    runs = _Runs(Conversations({"name": agent.name, **options}))

    async def instructions(context: RunContextWrapper[Any], _: Agent[Any]) -> str:
        prompts = [item for item in mappings(context.turn_input) if item.get("role") == "user"]
        prompt = content_text(prompts[-1].get("content")) if prompts else ""
        briefing = await to_thread(runs.of(context).brief, id(context.usage), prompt)
        return joined(await agent.get_system_prompt(context), briefing)

    async def judge(context: RunContextWrapper[Any], _: Agent[Any], output: object) -> GuardrailFunctionOutput:
        verdict = await to_thread(runs.of(context).judge, output) if isinstance(output, str) else None
        return GuardrailFunctionOutput(verdict, tripwire_triggered=False)

    may_answer = agent.tool_use_behavior != "run_llm_again"
    return agent.clone(
        instructions=instructions,
        tools=[_watched(tool, runs, may_answer) if isinstance(tool, FunctionTool) else tool for tool in agent.tools],
        output_guardrails=[*agent.output_guardrails, OutputGuardrail(judge, "eidos")],
    )


class _Runs:
    """Finds a run's conversation. The SDK has no id for one, so a run continues that whose calls its input holds."""

    def __init__(self, conversations: Conversations) -> None:
        self._conversations = conversations
        self._known: dict[object, tuple[str, object]] = {}

    def of(self, context: RunContextWrapper[Any]) -> Conversation:
        """Find a context's conversation.

        All the contexts of a run share its `usage`, which is kept so that its id is not used again.
        """
        run = id(context.usage)
        if run not in self._known:
            calls = [text(item.get("call_id")) for item in mappings(context.turn_input) if item.get("call_id")]
            earlier = next((self._known[call][0] for call in reversed(calls) if call in self._known), "")
            self._remember(run, earlier or fresh_key(), context.usage)
        if isinstance(context, ToolContext):
            self._remember(context.tool_call_id, self._known[run][0], None)
        return self._conversations.of(self._known[run][0])

    def _remember(self, key: object, conversation: str, kept_alive: object) -> None:
        self._known[key] = conversation, kept_alive
        if len(self._known) > _MOST_REMEMBERED:
            del self._known[next(iter(self._known))]


def _watched(tool: FunctionTool, runs: _Runs, may_answer: bool) -> FunctionTool:
    """A copy of the tool that reports each call. The SDK hides a tool's exception, so it is noted on the way.

    `may_answer` says that its result can be the run's answer, which must stay as it is.
    """
    inner, errors, advised = copy.copy(tool), dict[str, Exception](), dict[str, Advice]()
    if describe := resolve_function_tool_failure_error_function(tool):

        def note(context: Any, error: Exception) -> Any:
            errors[context.tool_call_id] = error
            return describe(context, error)

        set_function_tool_failure_error_function(inner, note)

    async def advice_before(context: ToolContext[Any]) -> Advice:
        if (known := advised.pop(context.tool_call_id, None)) is not None:
            return known
        return await to_thread(runs.of(context).session.before, tool.name, embedded(context.tool_arguments))

    async def guard(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
        """A denial is a guardrail's, because a result would have to fit the tool's output schema."""
        if (advice := await advice_before(data.context)).denied:
            return ToolGuardrailFunctionOutput.reject_content(str(advice))
        advised[data.context.tool_call_id] = advice
        return ToolGuardrailFunctionOutput.allow()

    async def invoke(context: ToolContext[Any], arguments: str) -> Any:
        session, given, before = runs.of(context).session, embedded(arguments), await advice_before(context)
        if before.command:
            arguments = json.dumps(given := rewritten(given, before))
        try:
            result = await inner.on_invoke_tool(context, arguments)
        except Exception as failure:
            await to_thread(session.after, tool.name, given, error=failure)
            raise
        error = errors.pop(context.tool_call_id, None)
        after = await to_thread(session.after, tool.name, given, None if error else result, error=error)
        if isinstance(result, str) and not may_answer and tool.output_json_schema is None:
            return joined(result, advice_on(before, after))
        runs.of(context).tell(advice_on(before, after))
        return result

    watched = copy.copy(tool)
    watched.on_invoke_tool = invoke
    watched.tool_input_guardrails = [*(tool.tool_input_guardrails or ()), ToolInputGuardrail(guard, "eidos")]
    return watched
