"""A scripted model on loopback. It speaks enough of the Anthropic, OpenAI Responses and Gemini protocols to drive the
real CLIs, and keeps every request, so that a test can read what the model was told."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Call(NamedTuple):
    """A tool call, in the CLI's own terms. A turn of a script is one of these, or the text of an answer."""

    tool: str
    input: dict | str


class Until(NamedTuple):
    """A call that is repeated until a request holds `text`, or 60 requests have been made."""

    text: str
    call: Call


class ScriptedModel:
    def __init__(self):
        self.script, self.requests = [], []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        """A request that offers no tools is the CLI's own housekeeping, and takes no turn."""
        if not request.get("tools"):
            return "{}"
        self.requests.append(request)
        if self.script and isinstance(turn := self.script[0], Until):
            if turn.text not in json.dumps(request) and len(self.requests) < 60:
                return turn.call
            self.script.pop(0)
        return self.script.pop(0) if self.script else "The script has ended."


def texts(value):
    """Every string in JSON data."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts(item)
    elif isinstance(value, str):
        yield value


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        events = next((events for ending, events in _PROTOCOLS.items() if path.endswith(ending)), None)
        if events is None:
            self.send_error(404)
            return
        body = "".join(
            (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
            for event in events(self.server.model.answer(request), uuid.uuid4().hex[:20])
        ).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def _anthropic(turn, id):
    if isinstance(turn, Call):
        block = {"type": "tool_use", "id": f"toolu_{id}", "name": turn.tool, "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(turn.input)}, "tool_use"
    else:
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": turn}, "end_turn"
    usage = {"input_tokens": 10, "output_tokens": 10}
    message = {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(turn, id):
    if isinstance(turn, str):
        content = [{"type": "output_text", "text": turn}]
        item = {"type": "message", "id": f"msg_{id}", "role": "assistant", "content": content}
    elif isinstance(turn.input, str):
        item = {"type": "custom_tool_call", "call_id": f"call_{id}", "name": turn.tool, "input": turn.input}
    else:
        namespace, _, name = turn.tool.rpartition(".")
        item = {"type": "function_call", "call_id": f"call_{id}", "name": name, "arguments": json.dumps(turn.input)}
        item |= {"namespace": namespace} if namespace else {}
    return [
        {"type": "response.created", "response": {"id": f"resp_{id}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{id}"}},
    ]


def _gemini(turn, _):
    part = {"text": turn} if isinstance(turn, str) else {"functionCall": {"name": turn.tool, "args": turn.input}}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


_PROTOCOLS = {"/messages": _anthropic, "/responses": _responses, ":streamGenerateContent": _gemini}
