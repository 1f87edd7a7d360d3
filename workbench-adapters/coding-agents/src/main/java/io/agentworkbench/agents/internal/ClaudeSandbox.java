package io.agentworkbench.agents.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.Bounds;
import io.agentworkbench.spi.Launcher;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Claude Code's own sandbox, which holds the commands of its agent and nothing else. */
final class ClaudeSandbox {
  /** What it needs on Linux. With a bubblewrap that does not start, every command would fail. */
  private static final String TRIAL =
      "command -v socat && bwrap --ro-bind / / --unshare-all --proc /proc /bin/sh -c :";

  private ClaudeSandbox() {}

  static boolean worksWith(Map<String, String> variables) {
    if (System.getProperty("os.name").startsWith("Mac")) {
      return true;
    }
    ProcessBuilder trial =
        new ProcessBuilder("/bin/sh", "-c", TRIAL)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    trial.environment().put("PATH", variables.getOrDefault("PATH", "/usr/bin:/bin"));
    try {
      return Launcher.here(trial).onExit().join().exitValue() == 0;
    } catch (IOException noShell) {
      return false;
    }
  }

  /** Switches it on so that it neither fails open nor widens what the role may run. */
  static void configure(Bounds bounds, AgentRequest request, ObjectNode settings) {
    ObjectNode sandbox =
        settings
            .putObject("sandbox")
            .put("enabled", true)
            .put("failIfUnavailable", true)
            .put("allowUnsandboxedCommands", false)
            .put("autoAllowBashIfSandboxed", false);
    sandbox.putObject("network").put("allowLocalBinding", true).putArray("allowedDomains").add("*");
    Path workspace = ConfinedPaths.real(request.workspace());
    bounds
        .paths()
        .forEach(
            (path, access) -> {
              switch (access) {
                case WRITE -> sandbox.withArray("/filesystem/allowWrite").add(path.toString());
                // A denial holds for all below it, so none must lie above the workspace.
                case READ -> {
                  if (path.startsWith(workspace)) {
                    sandbox.withArray("/filesystem/denyWrite").add(path.toString());
                  }
                }
                case HIDDEN -> {
                  if (!workspace.startsWith(path)) {
                    sandbox.withArray("/filesystem/denyRead").add(path.toString());
                  }
                }
                case TEMPORARY -> {}
              }
            });
  }
}
