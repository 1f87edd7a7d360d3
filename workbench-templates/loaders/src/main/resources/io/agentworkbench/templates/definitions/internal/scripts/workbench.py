"""The client for Workbench scripts. It is put beside each script: `import workbench`."""

import json
import os
import threading

_replies = os.fdopen(3, "rb", closefd=False)
_requests = os.fdopen(4, "wb", closefd=False)
_one_at_a_time = threading.Lock()


class CallFailed(Exception):
    """A tool, an agent or an artifact failed, or the host refused it."""


def inputs():
    """The value that the step gave under `with`."""
    with open(os.environ["WORKBENCH_INPUT"], encoding="utf-8") as file:
        return json.load(file)


def tool(name, value=None):
    """Runs one of the host's tools, and returns its output."""
    return _call("tool", name=name, input={} if value is None else value)


def agent(prompt, data=None, schema=None, role=None, read_only=False):
    """Returns an agent's answer: text, or a value of the JSON Schema. `data` maps labels to values."""
    options = _given({"with": data, "schema": schema, "role": role})
    return _call("agent", prompt=prompt, readOnly=read_only, **options)


def ask(question, schema=None):
    """Returns the user's reply: text, or a value of the JSON Schema."""
    return _call("ask", question=question, **_given({"schema": schema}))


def log(text):
    """Adds a line to the log. Unlike print(), it counts as a callback."""
    _call("log", text=str(text))


def artifact(path, content):
    """Saves a string as text, and anything else as JSON."""
    return _call("artifact", path=path, content=content)


def result(value):
    """Gives the step its value. Call it once at most."""
    _call("result", value=value)


def _given(options):
    return {name: value for name, value in options.items() if value is not None}


def _call(call, **fields):
    request = json.dumps({"call": call, **fields}, ensure_ascii=False, allow_nan=False)
    with _one_at_a_time:
        _requests.write(request.encode("utf-8") + b"\n")
        _requests.flush()
        line = _replies.readline()
    if not line:
        raise SystemExit("The run has stopped.")
    reply = json.loads(line)
    if not reply["ok"]:
        raise CallFailed(reply["error"])
    return reply["value"]
