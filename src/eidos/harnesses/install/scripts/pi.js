export default function (pi) {
  let briefed = false;
  let revised = false;

  const send = async (event, context, payload) => {
    const session_id = context.sessionManager.getSessionId();
    const reply = await ask(event, { session_id, cwd: context.cwd, model: context.model?.id, ...payload });
    if (reply.notice) tell(context, reply.notice);
    return reply;
  };
  const call = (event) => ({ tool_name: event.toolName, tool_use_id: event.toolCallId, tool_input: event.input });

  for (const event of ["session_start", "session_compact"]) pi.on(event, () => void (briefed = false));

  pi.on("before_agent_start", async (event, context) => {
    const replies = briefed ? [] : [await send("start", context)];
    briefed = true;
    revised = event.prompt.startsWith("Stop hook feedback:");
    replies.push(await send("prompt", context, { prompt: event.prompt }));
    const content = replies.flatMap((reply) => reply.context ?? []).join("\n");
    if (content) return { message: { customType: "eidos", content, display: false } };
  });

  pi.on("tool_call", async (event, context) => {
    const reply = await send("before", context, call(event));
    if (reply.deny) return { block: true, reason: reply.deny };
    if (reply.command) event.input.command = reply.command;
  });

  pi.on("tool_result", async (event, context) => {
    const content = event.content.filter((part) => part.type === "text");
    const reply = await send("after", context, { ...call(event), result: { content, isError: event.isError } });
    if (reply.context) return { content: [...event.content, { type: "text", text: reply.context }] };
  });

  pi.on("agent_end", async (event, context) => {
    const last = event.messages.at(-1);
    if (last?.role !== "assistant" || last.stopReason !== "stop") return;
    const said = last.content.flatMap((part) => (part.type === "text" && part.text) || []).join("\n");
    const reply = await send("stop", context, { last_assistant_message: said, stop_hook_active: revised });
    if (!reply.revise) return;
    revised = true;
    if (context.hasUI) pi.sendUserMessage(reply.revise, { deliverAs: "followUp" });
    else tell(context, reply.revise); // A headless run cannot be continued.
  });

  pi.on("session_shutdown", async (_, context) => void (briefed && (await send("end", context))));
}

function tell(context, text) {
  if (context.hasUI) context.ui.notify(text, "warning");
  else console.error(text);
}
