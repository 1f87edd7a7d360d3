package io.agentworkbench.agents.internal;

import io.agentworkbench.agent.Usage;
import io.agentworkbench.internal.text.ModelFamilies;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Bounds;
import io.agentworkbench.spi.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** What all runtimes that drive a program do alike. */
abstract class ProgramRuntime implements AgentRuntime {
  private static final List<String> THINKING =
      List.of("off", "minimal", "low", "medium", "high", "xhigh", "max");

  private static final String GO_ON =
      "Your work on the last request was cut short, by an outage, by a person or for want of a permission. That may be mended now."
          + " Go on from where you were, try again what was refused, and end with the whole answer as it was asked for.";

  final Setup setup;
  final Faults faults;
  final Program program;

  ProgramRuntime(Setup setup, Faults faults, Function<Map<String, String>, String> ownVariables) {
    this.setup = setup;
    this.faults = faults;
    this.program = new Program(setup, faults, ownVariables);
  }

  abstract AgentResult converse(AgentRequest request, AgentContext context, McpServers servers)
      throws IOException, InterruptedException;

  /** Throws if the program, which exists, would not work. */
  void examine() throws InterruptedException {}

  /** Asks the program, which works, who pays. */
  Optional<String> payer() throws InterruptedException {
    return Optional.empty();
  }

  @Override
  public final Optional<String> account() {
    try {
      return payer().map(Secrets.ofEnvironment(program.variables())::mask);
    } catch (AgentException diagnosedElsewhere) {
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }

  /** Where the program keeps its log-in and sessions, if that is known. */
  Optional<ProgramState> state() {
    return Optional.empty();
  }

  @Override
  public Map<Path, Bounds.Access> sandboxNeeds() throws IOException {
    return state().isPresent() ? state().get().needs(program.variables()) : Map.of();
  }

  /** Whether its program always asks a server for its tools before it starts to work. */
  boolean listsTools() {
    return true;
  }

  /** The family of the model that the program chooses by itself. */
  Optional<String> ownFamily() {
    return Optional.empty();
  }

  @Override
  public final String name() {
    return setup.name();
  }

  @Override
  public Optional<String> defaultModel() {
    return setup.model();
  }

  @Override
  public final Optional<String> family() {
    return setup
        .family()
        .map(ModelFamilies::normalize)
        .or(() -> setup.model().map(ModelFamilies::of).orElseGet(this::ownFamily));
  }

  @Override
  public final AgentResult call(AgentRequest request, AgentContext context)
      throws InterruptedException {
    Secrets secrets = Secrets.ofEnvironment(program.variables());
    try (McpServers servers = new McpServers(request, context, program.variables(), faults)) {
      secrets = secrets.and(Secrets.ofEnvironment(servers.variables()));
      UnaryOperator<String> mask = secrets::mask;
      AgentResult result =
          goOn(servers.granted(request), new MaskedContext(context, mask), servers);
      if (servers.toolsWereMissed() && listsTools()) {
        throw faults.failure(
            Kind.FATAL,
            "answered without its Java tools, as it never connected to their MCP server, '"
                + McpServers.HOST
                + "': let its settings allow that. Gemini CLI starts servers only in a folder that it trusts, or with --skip-trust.",
            result.usage());
      }
      return AgentResult.builder()
          .from(result)
          .refusedTools(result.refusedTools().stream().map(mask).toList())
          .build();
    } catch (AgentException e) {
      throw e.withMessage(secrets.mask(String.valueOf(e.getMessage())));
    } catch (IOException e) {
      // An interrupt that meets a file or a pipe shows as an I/O error.
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw faults.failure(Kind.CALL, "failed: " + e.getMessage() + ".");
    }
  }

  @Override
  public final List<String> diagnose() {
    try {
      program.locate();
      examine();
      return List.of();
    } catch (AgentException e) {
      return List.of(
          Secrets.ofEnvironment(program.variables()).mask(String.valueOf(e.getMessage())));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return List.of("The check of " + name() + " was interrupted: run it again.");
    }
  }

  /** Finishes the request in the session that holds its beginning, if there is one. */
  private AgentResult goOn(AgentRequest request, AgentContext context, McpServers servers)
      throws IOException, InterruptedException {
    Optional<AgentRequest> continued =
        request
            .unfinishedSession()
            .map(
                session ->
                    AgentRequest.builder()
                        .from(request)
                        .session(session)
                        .prompt(GO_ON + request.notes().map(notes -> "\n\n" + notes).orElse(""))
                        .images(List.of())
                        .skills(List.of())
                        .build())
            .or(() -> LaterTurns.inSession(request));
    if (continued.isPresent()) {
      try {
        return converse(continued.get(), context, servers);
      } catch (AgentException e) {
        if (e.kind() != Kind.CALL || e.usage().inputTokens().isPresent()) {
          throw e;
        }
        context.activity(
            "The work starts again, as its session cannot be continued. " + e.getMessage());
      }
    }
    return converse(LaterTurns.afresh(request), context, servers);
  }

  final void requireVersion() throws InterruptedException {
    Exit exit = program.probe("--version").exit();
    if (exit.code() != 0) {
      throw faults.unfinished(exit, false, Usage.unknown());
    }
  }

  final AgentException signedOut() {
    return faults.failure(Kind.FATAL, "has no credentials: " + faults.signIn() + ".");
  }

  final Optional<String> model(AgentRequest request) {
    return request.model().or(setup::model);
  }

  /** The thinking level, or the nearest that the program has. A typo must not pass for a level. */
  final Optional<String> thinking(AgentRequest request, Map<String, String> nearest) {
    Optional<String> level = request.thinking().map(text -> text.strip().toLowerCase(Locale.ROOT));
    if (level.isPresent() && !THINKING.contains(level.get())) {
      throw faults.failure(
          Kind.FATAL,
          "has no thinking level '%s': use one of %s."
              .formatted(level.get(), String.join(", ", THINKING)));
    }
    return level.map(text -> nearest.getOrDefault(text, text));
  }
}
