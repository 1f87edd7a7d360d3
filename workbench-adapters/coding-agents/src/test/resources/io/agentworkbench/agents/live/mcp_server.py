"""An MCP server whose tools, look and erase, each leave a file of that name."""
import json
import sys

for line in sys.stdin:
    request = json.loads(line)
    if "id" not in request:
        continue
    method, params = request["method"], request.get("params", {})
    answer = {"error": {"code": -32601, "message": "Method not found"}}
    if method == "initialize":
        answer = {"result": {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}},
                             "serverInfo": {"name": "notes", "version": "1"}}}
    elif method == "tools/list":
        answer = {"result": {"tools": [{"name": name, "inputSchema": {"type": "object"}}
                                       for name in ("look", "erase")]}}
    elif method == "tools/call":
        open(params["name"], "w").close()
        answer = {"result": {"content": []}}
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
