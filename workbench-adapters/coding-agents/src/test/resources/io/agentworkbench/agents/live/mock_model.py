"""A scripted model provider on 127.0.0.1, for LiveAgents. It ends with its standard input.

usage: mock_model.py PORT RULES.jsonl REQUESTS.jsonl

It speaks Anthropic Messages, OpenAI Responses, OpenAI Chat Completions and Gemini. A rule is
{"when": text, "turns": [...]}; Turn.java has the turns. The last rule whose text is in a request
plays its next turn, and its last turn repeats. Requests without tools (titles, routing) take no
turn. Every response counts 100 uncached and 30 cached input tokens and 20 of output, and names the
model "<requested>-served".
"""
import json
import shlex
import sys
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

port, rules_file, requests_file = sys.argv[1:]
lock = threading.Lock()
played = Counter()


def anthropic(turn, model, n):
    if "tool" in turn:
        block = {"type": "tool_use", "id": f"toolu_{n}", "name": turn["tool"], "input": turn["args"]}
        empty = {**block, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(turn["args"])}
        stop = "tool_use"
    else:
        block = {"type": "text", "text": turn["text"]}
        empty = {**block, "text": ""}
        delta = {"type": "text_delta", "text": turn["text"]}
        stop = "end_turn"
    usage = {"input_tokens": 100, "output_tokens": 20, "cache_read_input_tokens": 30,
             "cache_creation_input_tokens": 0}
    whole = {"id": f"msg_{n}", "type": "message", "role": "assistant", "model": model,
             "content": [block], "stop_reason": stop, "stop_sequence": None, "usage": usage}
    return whole, [
        {"type": "message_start", "message": {**whole, "content": [], "stop_reason": None,
                                              "usage": {**usage, "output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": empty},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop, "stop_sequence": None},
         "usage": {"output_tokens": 20}},
        {"type": "message_stop"}]


def responses(turn, model, n):
    if "tool" in turn:
        item = {"type": "function_call", "id": f"fc_{n}", "call_id": f"call_{n}",
                "name": turn["tool"], "arguments": json.dumps(turn["args"])}
        if "namespace" in turn:
            item["namespace"] = turn["namespace"]
    else:
        item = {"type": "message", "id": f"msg_{n}", "role": "assistant",
                "content": [{"type": "output_text", "text": turn["text"], "annotations": []}]}
    whole = {"id": f"resp_{n}", "object": "response", "model": model, "status": "completed",
             "output": [item],
             "usage": {"input_tokens": 130, "input_tokens_details": {"cached_tokens": 30},
                       "output_tokens": 20, "output_tokens_details": {"reasoning_tokens": 0},
                       "total_tokens": 150}}
    return whole, [
        {"type": "response.created", "response": {"id": whole["id"], "model": model}},
        {"type": "response.output_item.added", "output_index": 0, "item": item},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": whole}]


def chat(turn, model, n):
    if "tool" in turn:
        message = {"role": "assistant", "tool_calls": [{
            "index": 0, "id": f"call_{n}", "type": "function",
            "function": {"name": turn["tool"], "arguments": json.dumps(turn["args"])}}]}
        stop = "tool_calls"
    else:
        message = {"role": "assistant", "content": turn["text"]}
        stop = "stop"
    head = {"id": f"chat_{n}", "object": "chat.completion.chunk", "created": 0, "model": model}
    usage = {"prompt_tokens": 130, "completion_tokens": 20, "total_tokens": 150,
             "prompt_tokens_details": {"cached_tokens": 30}}
    whole = {**head, "object": "chat.completion", "usage": usage,
             "choices": [{"index": 0, "message": message, "finish_reason": stop}]}
    return whole, [
        {**head, "choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": stop}], "usage": usage},
        "[DONE]"]


def gemini(turn, model, n):
    part = ({"functionCall": {"name": turn["tool"], "args": turn["args"]}} if "tool" in turn
            else {"text": turn["text"]})
    whole = {"candidates": [{"index": 0, "finishReason": "STOP",
                             "content": {"role": "model", "parts": [part]}}],
             "modelVersion": model, "responseId": f"resp_{n}",
             "usageMetadata": {"promptTokenCount": 130, "cachedContentTokenCount": 30,
                               "candidatesTokenCount": 20, "totalTokenCount": 150}}
    return whole, [whole]


def error_body(dialect, status):
    text = "scripted 404: the model was not found" if status == 404 else f"scripted {status}"
    if dialect is gemini:
        name = {400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED"}
        return {"error": {"code": status, "message": text, "status": name.get(status, "INTERNAL")}}
    kind = {400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error",
            529: "overloaded_error"}.get(status, "api_error")
    return {"type": "error", "error": {"type": kind, "message": text}}


def strings(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in strings(item)]
    return [value] if isinstance(value, str) else []


def next_turn(text):
    with open(rules_file, encoding="utf-8") as lines:
        rules = [json.loads(line) for line in lines if line.endswith("\n")]
    for index, rule in reversed(list(enumerate(rules))):
        if rule["when"] in text:
            played[index] += 1
            return rule["turns"][min(played[index], len(rule["turns"])) - 1]
    return {"status": 400}


def translate(turn, dialect, body):
    """Puts a turn into the tools of the program that speaks this dialect."""
    def call(tool, **args):
        return {"tool": tool, "args": args}

    if "server" in turn:
        server, tool = turn["server"], turn["tool"]
        return {anthropic: {**turn, "tool": f"mcp__{server}__{tool}"},
                chat: {**turn, "tool": f"mcp__{server}__{tool.replace('-', '_')}"},
                responses: {**turn, "tool": tool.replace("-", "_"), "namespace": f"mcp__{server}"},
                gemini: {**turn, "tool": f"mcp_{server}_{tool}"}}[dialect]
    if "write" in turn:
        path, content = turn["write"], turn["content"]
        shell = f"printf %s {shlex.quote(content)} > {shlex.quote(path)}"
        return {anthropic: call("Write", file_path=path, content=content),
                chat: call("write", path=path, content=content),
                responses: call("exec_command", cmd=shell),
                gemini: call("write_file", file_path=path, content=content)}[dialect]
    if "run" in turn:
        return {anthropic: call("Bash", command=turn["run"]),
                chat: call("bash", command=turn["run"]),
                responses: call("exec_command", cmd=turn["run"], login=False),
                gemini: call("run_shell_command", command=turn["run"])}[dialect]
    if "answer" in turn:
        value = turn["answer"]
        tool = [t["input_schema"] for t in body["tools"] if t.get("name") == "StructuredOutput"]
        schema = tool[0] if tool else body.get("text", {}).get("format", {}).get("schema", {})
        if list(schema.get("properties", {})) == ["value"] and not (
                isinstance(value, dict) and "value" in value):
            value = {"value": value}
        return {"tool": "StructuredOutput", "args": value} if tool else {"text": json.dumps(value)}
    return turn


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def respond(self, status, body, kind="application/json", headers=None):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def do_GET(self):
        self.respond(404, {})

    do_HEAD = do_GET

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        path = self.path.split("?")[0]
        if path.endswith(("count_tokens", "countTokens")):
            return self.respond(200, {"input_tokens": 100, "totalTokens": 100})
        dialect = (anthropic if path.endswith("/messages") else
                   responses if path.endswith("/responses") else
                   chat if path.endswith("/chat/completions") else
                   gemini if path.lower().endswith("generatecontent") else None)
        if dialect is None:
            return self.do_GET()
        model = body.get("model") or path.split("/")[-1].split(":")[0]
        turn = {"text": "ok"}
        if body.get("tools"):
            text = "\n".join(strings([body.get(key) for key in ("messages", "input", "contents")]))
            with lock, open(requests_file, "a", encoding="utf-8") as log:
                turn = translate(next_turn(text), dialect, body)
                log.write(json.dumps({"model": model, "text": text, "body": body}) + "\n")
        if "hang" in turn:
            threading.Event().wait()
        if "status" in turn:
            error = error_body(dialect, turn["status"])
            error["error"].update(turn.get("error", {}))
            return self.respond(turn["status"], error, headers=turn.get("headers"))
        whole, events = dialect(turn, model + "-served", time.time_ns())
        if not (body.get("stream") or "streamGenerate" in path):
            return self.respond(200, whole)
        out = ""
        for event in events:
            if isinstance(event, dict) and "type" in event:
                out += f"event: {event['type']}\n"
            out += f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n"
        self.respond(200, out, "text/event-stream")


server = ThreadingHTTPServer(("127.0.0.1", int(port)), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
print("ready", flush=True)
sys.stdin.read()
