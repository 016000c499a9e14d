"""Eidos for Pydantic AI: `Agent(model, capabilities=[EidosCapability()])`."""

from asyncio import to_thread
from collections.abc import Awaitable, Callable
from typing import Any, Unpack

from pydantic_ai import ApprovalRequired, CallDeferred, ModelRetry, RunContext, ToolReturn
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import ToolCallPart

from eidos.integrations.conversations import AdapterOptions, Conversation, Conversations, advice_on, joined, rewritten

__all__ = ["EidosCapability"]


class EidosCapability(AbstractCapability[Any]):
    """Briefs each run, watches its tools and judges its answer. With `judge.auto_revise`, a false claim is retried."""

    def __init__(self, **options: Unpack[AdapterOptions]) -> None:
        self._conversations = Conversations(options)

    def get_instructions(self) -> Callable[[RunContext[Any]], Awaitable[str]]:
        async def briefing(ctx: RunContext[Any]) -> str:
            parts = [ctx.prompt] if isinstance(ctx.prompt, str) else ctx.prompt or ()
            prompt = joined(*(part for part in parts if isinstance(part, str)))
            return await to_thread(self._of(ctx).brief, ctx.run_id, prompt)

        return briefing

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: object,
        args: dict[str, Any],
        handler: Callable[[dict[str, Any]], Awaitable[Any]],
    ) -> Any:
        session, tool = self._of(ctx).session, call.tool_name
        before = await to_thread(session.before, tool, args)
        if before.denied:
            return str(before)
        args = rewritten(args, before)
        try:
            result = await handler(args)
        except (ApprovalRequired, CallDeferred):
            raise
        except Exception as error:
            retry = error if isinstance(error, ModelRetry) else error.__cause__
            cause = retry.message if isinstance(retry, ModelRetry) else error
            after = await to_thread(session.after, tool, args, error=cause)
            if isinstance(cause, str) and (before or after):
                raise ModelRetry(joined(cause, advice_on(before, after))) from error
            raise
        output = result.return_value if isinstance(result, ToolReturn) else result
        advice = advice_on(before, await to_thread(session.after, tool, args, output))
        if advice and not isinstance(result, ToolReturn):
            return ToolReturn(result, content=advice)
        self._of(ctx).tell(advice)
        return result

    async def after_output_process(self, ctx: RunContext[Any], *, output_context: object, output: Any) -> Any:
        if isinstance(output, str) and not ctx.partial_output:
            verdict = await to_thread(self._of(ctx).judge, output)
            if verdict["revision_request"] and ctx.retry < ctx.max_retries:  # One retry too many would end the run.
                raise ModelRetry(verdict["revision_request"])
        return output

    def _of(self, ctx: RunContext[Any]) -> Conversation:
        return self._conversations.of(str(ctx.conversation_id or ctx.run_id))
