package io.agentworkbench.agents.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agent.Role;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.CallContext;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.spi.RunListener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An interactive agent in a Herdr pane. Herdr knows no answers, usage or success, so the task goes
 * to the agent in one file and its answer comes back in another.
 *
 * <p>After a timeout or a stalled prompt, the task is sent again only if neither the state nor the
 * screen shows a trace of it, and only once; in doubt a person is asked. An agent at rest without
 * an answer file is reminded once, and then the call fails.
 *
 * <p>A writer's pane stays open until its run ends, for the calls that continue it.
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

  @Override
  public Set<Capability> capabilities() {
    return Set.of(
        Capability.FILES, Capability.WATCHED, Capability.LIVE_SESSIONS, Capability.IMAGES);
  }

  @Override
  Optional<String> ownFamily() {
    return Optional.ofNullable(
        Map.of("claude", "claude", "codex", "gpt", "gemini", "gemini").get(kind));
  }

  @Override
  public Optional<RunListener> listener() {
    return Optional.of(this::closePanesAtTheEnd);
  }

  private void closePanesAtTheEnd(RunEvent entry) {
    if (!(entry.event() instanceof Event.RunStopped stop)
        || stop.status() == RunStatus.WAITING
        || stop.status() == RunStatus.SUSPENDED) {
      return;
    }
    String prefix = HerdrPane.prefix(entry.runId());
    try {
      for (JsonNode agent :
          HerdrResponse.of(program.probe("agent", "list")).orThrow().path("agents")) {
        if (agent.path("name").asText().startsWith(prefix)) {
          program.probe("pane", "close", agent.path("pane_id").asText());
        }
      }
      HerdrPane.deleteAll(prefix);
    } catch (AgentException noServer) {
      // Then there are no panes either.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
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
                                || !(role.readOnly() || rules.leaves("Write"))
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
    String key = request.idempotencyKey();
    String name = HerdrPane.agentName(context.runId(), key);
    closeLeftOver(herdr, name);
    List<String> terms = terms(request);

    Optional<HerdrPane> next = request.session().flatMap(HerdrPane::after);
    if (next.isPresent() && next.get().isClaimedBy(key)) {
      closeLeftOver(herdr, next.get().agent());
    } else if (next.isPresent()) {
      Optional<String> pane = paneOf(herdr, next.get().agent());
      if (pane.isPresent() && next.get().claim(key, terms)) {
        return work(herdr, next.get(), pane.get(), request, context);
      }
    }
    HerdrPane fresh = HerdrPane.create(name, terms);
    String pane;
    try {
      pane = openPane(herdr, request, name);
    } catch (IOException | InterruptedException | RuntimeException e) {
      fresh.delete();
      throw e;
    }
    return work(herdr, fresh, pane, request, context);
  }

  private AgentResult work(
      HerdrAgent.Client herdr,
      HerdrPane turn,
      String pane,
      AgentRequest request,
      AgentContext context)
      throws IOException, InterruptedException {
    boolean keep = false;
    try {
      context.activity("Working in the Herdr pane " + pane);
      Path answer = turn.file("answer.md");
      Path task = Files.write(turn.file("task.md"), task(request, turn, answer).getBytes(UTF_8));
      HerdrAgent agent = new HerdrAgent(herdr, turn.agent(), pane, context);
      if (turn.turn() == 1) {
        if (request.thinking().isPresent() && !THINKING_OPTIONS.containsKey(kind)) {
          context.activity("The agent cannot be told a thinking level, and keeps its own.");
        }
        agent.start(kind, agentOptions(request, turn.folder()));
      }
      agent.work(task, answer);
      AgentResult.Builder result = AgentResult.builder().text(read(answer));
      keep = !request.readOnly() || turn.turn() > 1;
      return (keep ? result.session(turn.session()) : result).build();
    } finally {
      if (!keep) {
        close(pane, context);
        turn.delete();
      }
    }
  }

  private static String task(AgentRequest request, HerdrPane turn, Path answer) throws IOException {
    StringBuilder task = new StringBuilder(request.prompt());
    int number = 0;
    for (Path image : request.images()) {
      Path copy = turn.file(++number + "-" + image.getFileName());
      task.append("\n\nOpen the image ")
          .append(Files.copy(request.workspace().resolve(image), copy));
    }
    if (request.readOnly()) {
      task.append("\n\nThe file for your answer is the only one that you may write.");
    }
    return task.append(
            "\n\nAs the last thing that you do, write your final answer, and nothing else, to the file ")
        .append(answer)
        .append('\n')
        .toString();
  }

  /** A pane can take a later call that would start the same agent, with these commands or more. */
  private List<String> terms(AgentRequest request) {
    AgentRequest bare = AgentRequest.builder().from(request).commands(List.of()).build();
    return Stream.concat(
            Stream.of(request.workspace() + " " + agentOptions(bare, Path.of("/"))),
            kind.equals("claude") ? request.commands().stream() : Stream.empty())
        .toList();
  }

  private static Optional<String> paneOf(HerdrAgent.Client herdr, String agent)
      throws IOException, InterruptedException {
    HerdrResponse found = herdr.run("agent", "get", agent);
    return found.failedWith("agent_not_found")
        ? Optional.empty()
        : Optional.of(found.orThrow().at("/agent/pane_id").asText());
  }

  /** After a crash the agent may still be at work on this very call. */
  private static void closeLeftOver(HerdrAgent.Client herdr, String agent)
      throws IOException, InterruptedException {
    Optional<String> pane = paneOf(herdr, agent);
    if (pane.isPresent()) {
      herdr.run("pane", "close", pane.get()).orThrow();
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

  private List<String> agentOptions(AgentRequest request, Path scratch) {
    List<String> options = new ArrayList<>();
    model(request).ifPresent(model -> Collections.addAll(options, "--model", model));
    Optional<String> level = thinking(request, Map.of());
    if (level.isPresent() && THINKING_OPTIONS.containsKey(kind)) {
      Collections.addAll(options, THINKING_OPTIONS.get(kind), level.get());
    }
    if (FOLDER_OPTIONS.containsKey(kind)) {
      Collections.addAll(options, FOLDER_OPTIONS.get(kind), scratch.toString());
    }
    if (kind.equals("claude")) {
      options.addAll(
          request.readOnly()
              ? ClaudePermissions.readingButFor(scratch, request)
              : ClaudePermissions.arguments(request));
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
