// A Pi extension that holds the agent to its role and brings it notes. The runtime puts `policy` in front of this text.
import fs from "node:fs";
import path from "node:path";

// Where a path leads through its links, though its last parts may not exist yet.
function resolved(file) {
  return fs.existsSync(file)
    ? fs.realpathSync(file)
    : path.join(resolved(path.dirname(file)), path.basename(file));
}

function inWorkspace(name) {
  // Pi gives these prefixes meanings of its own.
  if (/^(@|~|file:)/.test(name)) return false;
  return (resolved(path.resolve(name)) + path.sep).startsWith(path.join(resolved("."), path.sep));
}

function refuse(reason) {
  return { block: true, reason: `${policy.refusal} ${reason}` };
}

// Retry-After holds seconds or a date.
function seconds(header) {
  return Math.ceil(/^[\d.]+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000);
}

export default function (pi) {
  for (const [name, server] of Object.entries(policy.servers)) pi.registerMcpServer(name, server);
  // Pi itself passes over a tool that it does not have.
  pi.on("agent_start", () => {
    const missing = policy.needed.filter((name) => !pi.getAllTools().some((tool) => tool.name === name));
    if (missing.length > 0) {
      fs.writeSync(2, `${policy.missing}${missing.join(", ")}\n`);
      process.exit(1);
    }
  });
  // Pi's own retries ignore the header, so the wait is left to the engine.
  pi.on("after_provider_response", ({ status, headers }, context) => {
    const wait = status >= 429 ? seconds(headers?.["retry-after"]) : 0;
    if (wait > 0) {
      fs.writeSync(2, `${policy.retryAfter}${wait} after HTTP ${status}\n`);
      context.abort();
    }
  });
  // The runtime adds a line to this file for each note. What is queued here starts another turn.
  let sent = 0;
  pi.on("turn_end", ({ message }) => {
    if (message.stopReason !== "stop" && message.stopReason !== "toolUse") return;
    const lines = fs.existsSync(policy.notes) ? fs.readFileSync(policy.notes, "utf8").split("\n").slice(0, -1) : [];
    for (; sent < lines.length; sent++) {
      pi.sendUserMessage(JSON.parse(lines[sent]), { deliverAs: "steer" });
    }
  });
  pi.on("tool_call", ({ toolName, input }) => {
    if (toolName === "bash" && !new RegExp(policy.pattern).test(input.command.trim())) {
      return refuse(`run only these, one at a time, without pipes or redirection: ${policy.commands}`);
    }
    if (toolName === "bash" && new RegExp(policy.denied).test(input.command.trim().replace(/\s+/g, " "))) {
      return refuse("this command is denied.");
    }
    if ((toolName === "write" || toolName === "edit") && !inWorkspace(input.path)) {
      return refuse("change only files in the working directory, by their plain paths.");
    }
    return undefined;
  });
}
