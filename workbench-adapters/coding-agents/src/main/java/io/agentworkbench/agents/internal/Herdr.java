package io.agentworkbench.agents.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agent.Role;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.CallContext;
import io.agentworkbench.spi.Capability;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * An interactive agent in a Herdr pane. Herdr knows no answers, usage or success, so the task goes
 * to the agent in one file and its answer comes back in another.
 *
 * <p>After a timeout or a stalled prompt, the task is sent again only if neither the state nor the
 * screen shows a trace of it, and only once; in doubt a person is asked. An agent at rest without
 * an answer file is reminded once, and then the call fails.
 */
public final class Herdr extends ProgramRuntime {
  static final Faults FAULTS =
      new Faults("Herdr", "install Herdr 0.8.2 or later", "log in to the agent in its pane");

  private static final Map<String, String> FOLDER_OPTIONS =
      Map.of("claude", "--add-dir", "codex", "--add-dir", "gemini", "--include-directories");
  private static final Map<String, String> THINKING_OPTIONS =
      Map.of("claude", "--effort", "pi", "--thinking");

  private final String kind;
  private final Optional<String> beside;

  public Herdr(Setup setup, String kind, Optional<String> beside) {
    super(setup, FAULTS, available -> "HERDR_*");
    this.kind = kind;
    this.beside = beside;
  }

  /** Not read-only: the agent has to write its answer. */
  @Override
  public Set<Capability> capabilities() {
    return Set.of(Capability.FILES);
  }

  @Override
  public Optional<String> refusal(Role role) {
    ToolRules rules = ToolRules.of(role);
    if (!kind.equals("claude")) {
      return rules.lacking(ToolRules.Tool::isBasic).or(() -> super.refusal(role));
    }
    return ClaudePermissions.refusal(role)
        .or(
            () ->
                Optional.of("needs the tools Read and Write, for the task and the answer")
                    .filter(
                        unused ->
                            !rules.leaves("Read")
                                || !rules.leaves("Write")
                                || !rules.narrowed(ToolRules.EDITORS).isEmpty()));
  }

  @Override
  public boolean canBeConfined() {
    return false;
  }

  @Override
  void examine() throws InterruptedException {
    HerdrResponse.of(program.probe("agent", "list")).orThrow();
  }

  @Override
  AgentResult converse(AgentRequest request, AgentContext context, McpServers servers)
      throws IOException, InterruptedException {
    HerdrAgent.Client herdr =
        arguments ->
            HerdrResponse.of(
                program.output(program.in(request.workspace(), List.of(arguments)), "", context));
    // The same in every delivery, so that an agent left over from a crash can be found and ended.
    String name =
        "wb-"
            + UUID.nameUUIDFromBytes(request.idempotencyKey().getBytes(UTF_8))
                .toString()
                .substring(0, 23);
    HerdrResponse leftOver = herdr.run("agent", "get", name);
    if (!leftOver.failedWith("agent_not_found")) {
      herdr.run("pane", "close", leftOver.orThrow().at("/agent/pane_id").asText()).orThrow();
    }

    try (ScratchFolder scratch = ScratchFolder.create()) {
      Path answer = scratch.folder().resolve("answer.md");
      Path task =
          scratch.write(
              "task.md",
              request.prompt()
                  + "\n\nAs the last thing that you do, write your final answer, and nothing else,"
                  + " to the file "
                  + answer
                  + "\n");
      List<String> options = agentOptions(request, scratch.folder(), context);
      String pane = openPane(herdr, request, name);
      try {
        context.activity("Working in the Herdr pane " + pane);
        HerdrAgent agent = new HerdrAgent(herdr, name, pane, context);
        agent.start(kind, options);
        agent.work(task, answer);
        return AgentResult.ofText(read(answer));
      } finally {
        close(pane, context);
      }
    }
  }

  private String openPane(HerdrAgent.Client herdr, AgentRequest request, String name)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    if (beside.isPresent()) {
      String pane = beside.get().equals("current") ? "--current" : beside.get();
      Collections.addAll(command, "pane", "split", pane, "--direction", "right");
    } else {
      Collections.addAll(command, "workspace", "create", "--label", name);
    }
    Collections.addAll(command, "--cwd", request.workspace().toAbsolutePath().toString());
    Collections.addAll(command, "--env", CallContext.CALL_VARIABLE + "=" + name, "--no-focus");
    JsonNode created = herdr.run(command.toArray(String[]::new)).orThrow();
    return ProgramJson.text(created.at(beside.isPresent() ? "/pane/pane_id" : "/root_pane/pane_id"))
        .orElseThrow(
            () ->
                FAULTS.failure(Kind.FATAL, "did not name its new pane: " + FAULTS.install() + "."));
  }

  private List<String> agentOptions(AgentRequest request, Path scratch, CallContext context) {
    List<String> options = new ArrayList<>();
    model(request).ifPresent(model -> Collections.addAll(options, "--model", model));
    Optional<String> level = thinking(request, Map.of());
    if (level.isPresent() && THINKING_OPTIONS.containsKey(kind)) {
      Collections.addAll(options, THINKING_OPTIONS.get(kind), level.get());
    } else if (level.isPresent()) {
      context.activity("The agent cannot be told a thinking level, and keeps its own.");
    }
    if (FOLDER_OPTIONS.containsKey(kind)) {
      Collections.addAll(options, FOLDER_OPTIONS.get(kind), scratch.toString());
    }
    if (kind.equals("claude")) {
      options.addAll(ClaudePermissions.arguments(request));
    }
    options.addAll(setup.arguments());
    return options;
  }

  private static String read(Path answer) throws IOException {
    if (Files.size(answer) > AgentProcess.MAX_OUTPUT_BYTES) {
      throw new IOException("the answer is over " + (AgentProcess.MAX_OUTPUT_BYTES >> 20) + " MB");
    }
    return new String(Files.readAllBytes(answer), UTF_8).strip();
  }

  /** The agent is the server's child, not ours, so only this ends it after a cancellation. */
  private void close(String pane, CallContext context) throws InterruptedException {
    boolean interrupted = Thread.interrupted();
    try {
      HerdrResponse closed = HerdrResponse.of(program.probe("pane", "close", pane));
      if (!closed.failedWith("pane_not_found")) {
        closed.orThrow();
      }
    } catch (AgentException e) {
      context.activity("Close the Herdr pane " + pane + " by hand. " + e.getMessage());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
