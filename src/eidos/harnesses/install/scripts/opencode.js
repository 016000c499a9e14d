export const Eidos = async ({ client, directory }) => {
  const sessions = new Map();

  // What is known of a session. `unsaid` is context that came at a moment which could not carry it.
  const session = (id) => sessions.get(id) ?? sessions.set(id, { unsaid: [] }).get(id);
  const root = (id) => (session(id).parent ? root(session(id).parent) : id);
  const send = async (event, id, payload) => {
    const { parent, model, unsaid } = session(id);
    const reply = await ask(event, { session_id: root(id), agent_id: parent && id, cwd: directory, model, ...payload });
    if (reply.context) unsaid.push(reply.context);
    if (reply.notice) client.tui.showToast({ body: { message: reply.notice, variant: "warning" } }).catch(() => {});
    return reply;
  };
  const call = ({ tool, callID }, input) => ({ tool_name: tool, tool_use_id: callID, tool_input: input });

  const stop = async (id) => {
    const own = session(id);
    const said = own.said;
    own.said = undefined;
    if (!said) return;
    const reply = await send("stop", id, { last_assistant_message: said.text, stop_hook_active: own.revised });
    if (reply.revise && !own.parent) {
      const body = { agent: own.agent, model: own.choice, parts: [{ type: "text", text: reply.revise }] };
      await client.session.promptAsync({ path: { id }, body }).catch(() => {});
    }
  };

  return {
    config: async (config) => {
      if (EIDOS.mcp) config.mcp = { eidos: { type: "local", command: EIDOS.mcp }, ...config.mcp };
    },

    "chat.message": async ({ sessionID: id }, { message, parts }) => {
      const own = session(id);
      const prompt = parts.flatMap((part) => (part.type === "text" && !part.synthetic && part.text) || []).join("\n");
      Object.assign(own, { agent: message.agent, choice: message.model, model: message.model?.modelID });
      own.revised = prompt.startsWith("Stop hook feedback:");
      if (own.parent) return; // A subagent's task is no user's prompt.
      if (!own.briefed) await send("start", id);
      own.briefed = true;
      await send("prompt", id, { prompt });
      const text = own.unsaid.splice(0).join("\n");
      if (!text || !parts.length) return;
      parts.push({ id: `${parts.at(-1).id}e`, sessionID: id, messageID: message.id, type: "text", text, synthetic: true });
    },

    "tool.execute.before": async (input, { args }) => {
      session(input.sessionID).said = undefined;
      const reply = await send("before", input.sessionID, call(input, args));
      if (reply.deny) throw new Error(reply.deny);
      if (reply.command) args.command = reply.command;
    },

    "tool.execute.after": async (input, output) => {
      const plain = typeof output?.output === "string"; // An MCP tool's result is a list of parts.
      const text = plain ? output.output : output?.content?.flatMap((part) => part.text ?? []).join("\n");
      const result = { output: text, metadata: { exit: output?.metadata?.exit } };
      await send("after", input.sessionID, { ...call(input, input.args), result });
      if (plain) output.output = [text, ...session(input.sessionID).unsaid.splice(0)].join("\n");
    },

    "experimental.text.complete": async ({ sessionID, messageID }, { text }) => {
      const own = session(sessionID);
      own.said = { messageID, text: own.said?.messageID === messageID ? `${own.said.text}\n${text}` : text };
    },

    event: async ({ event: { type, properties } }) => {
      const { sessionID: id, info, part } = properties ?? {};
      if (type === "session.created" || type === "session.updated") session(info.id).parent = info.parentID;
      else if (type === "session.compacted") session(id).briefed = false;
      else if (type === "session.error" && id) session(id).said = undefined;
      else if (type === "session.idle") await stop(id);
      else if (type === "message.part.updated" && part.type === "tool" && part.state.status === "error") {
        await send("after", part.sessionID, { ...call(part, part.state.input), result: part.state });
      }
    },

    dispose: async () => {
      for (const [id, own] of sessions) if (own.briefed) send("end", id);
      await queue;
    },
  };
};
