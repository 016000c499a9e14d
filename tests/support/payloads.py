"""Hook payloads in the shapes that the real CLIs send, and each harness's reply read back."""

import io
import itertools
import json
import os
from contextlib import closing
from pathlib import Path

from eidos.core.moments import Reply
from eidos.core.steps import Step
from eidos.sessions.hook.answer import answer
from eidos.store import working
from eidos.store.log import Store

_CALLS = itertools.count()


class Claude:
    name, prompted, starting, stopping = "claude", "UserPromptSubmit", "PreToolUse", "Stop"

    def __init__(self, session="s1", *options):
        self.session, self.options = session, options
        self.transcript = Path(os.environ["HOME"], f"{session}.jsonl")

    def payload(self, event, **fields):
        common = {"session_id": self.session, "transcript_path": str(self.transcript), "cwd": os.getcwd()}
        return {**common, "hook_event_name": event, **fields}

    def start(self):
        return self.payload("SessionStart", source="startup")

    def prompt(self, text):
        return self.payload(self.prompted, prompt=text)

    def call(self, command, output="", code=0):
        """The payloads before a shell call and after it."""
        call = self._call(command)
        return self.payload(self.starting, **call), self._result(call, output, code)

    def stop(self, message, revised=False):
        return self.payload(self.stopping, last_assistant_message=message, stop_hook_active=revised)

    def end(self):
        return self.payload("SessionEnd", reason="other")

    def every_kind(self):
        calls = (*self.call("ls", "a"), *self.call("make", "no rule", 2))
        return [self.start(), self.prompt("Build it"), *calls, self.stop("I stopped."), self.end()]

    def send(self, payload):
        """Through the hook, in this process."""
        printed = answer(self.name, self.options, io.BytesIO(json.dumps(payload).encode()))
        return self.read(json.loads(printed or "{}"))

    def run(self, command, output="", code=0):
        return [self.send(payload) for payload in self.call(command, output, code)]

    def read(self, reply):
        own = reply.get("hookSpecificOutput", {})
        deny = own["permissionDecisionReason"] if own.get("permissionDecision") == "deny" else ""
        command = own.get("updatedInput", {}).get("command", "")
        revise = reply["reason"] if reply.get("decision") == "block" else ""
        return Reply(own.get("additionalContext", ""), deny, command, revise, reply.get("systemMessage", ""))

    def _call(self, command):
        arguments = {"command": command, "description": "Run it"}
        return {"tool_name": "Bash", "tool_input": arguments, "tool_use_id": f"call_{next(_CALLS)}"}

    def _result(self, call, output, code):
        if code:
            return self.payload("PostToolUseFailure", **call, error=f"Exit code {code}\n{output}", is_interrupt=False)
        return self.payload("PostToolUse", **call, tool_response={"stdout": output, "stderr": "", "interrupted": False})


class Codex(Claude):
    name = "codex"

    def _result(self, call, output, code):
        item = {"type": "CommandExecution", "id": call["tool_use_id"], "exit_code": code}
        with self.transcript.open("a") as file:
            print(json.dumps({"type": "event_msg", "payload": {"type": "item_completed", "item": item}}), file=file)
        return self.payload("PostToolUse", **call, tool_response=output)


class Gemini(Claude):
    name, prompted, starting, stopping = "gemini", "BeforeAgent", "BeforeTool", "AfterAgent"

    def stop(self, message, revised=False):
        return self.payload(self.stopping, prompt_response=message, stop_hook_active=revised)

    def read(self, reply):
        common = super().read(reply)
        return common._replace(
            deny=reply["reason"] if reply.get("decision") == "deny" else "",
            command=reply.get("hookSpecificOutput", {}).get("tool_input", {}).get("command", ""),
            revise=common.revise.removeprefix("Stop hook feedback:\n"),
        )

    def _call(self, command):
        return {"tool_name": "run_shell_command", "tool_input": {"command": command, "description": "Run it"}}

    def _result(self, call, output, code):
        content = f"Output: {output}" + (f"\nExit Code: {code}" if code else "") + "\nProcess Group PGID: 7"
        return self.payload("AfterTool", **call, tool_response={"llmContent": content})


class Copilot(Claude):
    name, prompted = "copilot", "userPromptSubmitted"

    def payload(self, event, **fields):
        return {"sessionId": self.session, "cwd": os.getcwd(), **fields}

    def stop(self, message, revised=False):
        self.transcript.write_text(json.dumps({"type": "assistant.message", "data": {"content": message}}) + "\n")
        return self.payload("", transcriptPath=str(self.transcript), stopReason="end_turn", stop_hook_active=revised)

    def read(self, reply):
        revise = reply["reason"].removeprefix("Stop hook feedback:\n") if reply.get("decision") == "block" else ""
        deny = reply["permissionDecisionReason"] if reply.get("permissionDecision") == "deny" else ""
        command = reply.get("modifiedArgs", {}).get("command", "")
        return Reply(reply.get("additionalContext", ""), deny, command, revise, reply.get("message", ""))

    def _call(self, command):
        return {"toolName": "bash", "toolArgs": {"command": command, "description": "Run it"}}

    def _result(self, call, output, code):
        text = f"{output}\n<shellId: 0 completed with exit code {code}>"
        return self.payload("", **call, toolResult={"resultType": "success", "textResultForLlm": text})


class Cursor(Claude):
    name, prompted, starting = "cursor", "beforeSubmitPrompt", "preToolUse"

    def payload(self, event, **fields):
        common = {"conversation_id": self.session, "cursor_version": "3.0", "workspace_roots": [os.getcwd()]}
        return {**common, "hook_event_name": event[0].lower() + event[1:], **fields}

    def stop(self, message, revised=False):
        return self.payload("stop", status="completed", loop_count=int(revised))

    def every_kind(self):
        *before, stop, end = super().every_kind()
        return [*before, self.payload("afterAgentResponse", text="I stopped."), stop, end]

    def read(self, reply):
        deny = reply["agent_message"] if reply.get("permission") == "deny" else ""
        revise = reply.get("followup_message", "").removeprefix("Stop hook feedback:\n")
        return Reply(
            reply.get("additional_context", ""), deny, reply.get("updated_input", {}).get("command", ""), revise
        )

    def _call(self, command):
        return {**super()._call(command), "tool_name": "Shell"}

    def _result(self, call, output, code):
        return self.payload("postToolUse", **call, tool_output=json.dumps({"exitCode": code, "stdout": output}))


class Pi(Claude):
    name, prompted, starting, stopping = "pi", "prompt", "before", "stop"

    def start(self):
        return self.payload("start")

    def end(self):
        return self.payload("end")

    def read(self, reply):
        context = reply.get("context", "").removeprefix("<hook_context>\n").removesuffix("\n</hook_context>")
        revise = reply.get("revise", "").removeprefix("Stop hook feedback:\n")
        return Reply(**{**reply, "context": context, "revise": revise})

    def _result(self, call, output, code):
        content = [{"type": "text", "text": output + f"\n\nCommand exited with code {code}" * bool(code)}]
        return self.payload("after", **call, result={"content": content, "isError": bool(code)})


class OpenCode(Pi):
    name = "opencode"

    def _result(self, call, output, code):
        return self.payload("after", **call, result={"output": output, "metadata": {"exit": code}})


HARNESSES = {harness.name: harness for harness in (Claude, Codex, Gemini, OpenCode, Copilot, Pi, Cursor)}


def stored_items(home):
    """Every prompt, step and stop that the hooks kept."""
    with closing(Store(str(home / "eidos.db"))) as store:
        items = [working.unpack(json.loads(row)) for (row,) in store.db.execute("SELECT item FROM steps ORDER BY id")]
    return [item for item in items if not (isinstance(item, Step) and item.subagent)]  # Those are copies.
