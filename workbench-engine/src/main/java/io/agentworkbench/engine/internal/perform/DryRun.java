package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.CommandResult;
import io.agentworkbench.Reply;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.engine.internal.interpreter.Call;
import io.agentworkbench.engine.internal.interpreter.Effect;
import io.agentworkbench.engine.internal.interpreter.Performed;
import io.agentworkbench.engine.internal.interpreter.Roster;
import io.agentworkbench.engine.internal.schema.Placeholders;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.SandboxSettings;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.workspace.Integration;
import io.agentworkbench.workspace.Worktree;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The stand-ins of a dry run, which runs no agent, command or tool and writes nothing in the
 * workspace.
 */
public final class DryRun {
  private static final String RUNTIME = "placeholder";

  private DryRun() {}

  /** The same services with every runtime and program replaced. */
  public static Services services(Services real) {
    Map<String, AgentRuntime> runtimes = new HashMap<>();
    Map<String, Roster.RuntimeFacts> facts = new HashMap<>();
    Roster roster = real.roster();
    for (String name : roster.runtimes().isEmpty() ? Set.of(RUNTIME) : roster.runtimes().keySet()) {
      AgentRuntime runtime = new PlaceholderRuntime(name);
      runtimes.put(name, runtime);
      facts.put(
          name,
          new Roster.RuntimeFacts(runtime.capabilities(), Optional.empty(), Optional.empty()));
    }
    return new Services(
        runtimes,
        real.tools(),
        real.toolPolicy(),
        (arguments, folder, context) ->
            new CommandResult(arguments, 0, "(not run: this is a dry run)"),
        new Sandboxing(
            SandboxSettings.builder().mode(SandboxSettings.Mode.OFF).build(), Optional.empty()),
        real.actions(),
        real.artifacts(),
        real.clock(),
        real.prices(),
        new Roster(
            roster.defaultRuntime().or(() -> Optional.of(RUNTIME)),
            facts,
            roster.roles(),
            roster.tools(),
            roster.toolFacts()));
  }

  /** Stands in for people, so that a dry run reaches its end. */
  public static Optional<Reply> reply(Question question) {
    return Optional.of(
        question
            .schema()
            .map(schema -> Reply.value("dry run", Placeholders.of(schema)))
            .orElseGet(() -> Reply.approve("dry run")));
  }

  /**
   * The result to take in place of making the call. An action runs only if its step lets it and it
   * writes nothing.
   */
  static Optional<Performed> instead(Call call) {
    Call.Access access = call.terms().access();
    boolean writes = access != null && !access.grant().isEmpty();
    return Optional.ofNullable(
            switch (call.effect()) {
              case Effect.Task task when task.action() == null || !task.runsInDryRun() || writes ->
                  Placeholders.of(Schemas.of(task.output()).json());
              case Effect.Isolate isolate -> new Worktree(isolate.name(), "", "", List.of());
              case Effect.Integrate integrate ->
                  new Integration(integrate.worktree(), List.of(), List.of());
              case Effect.Run run when run.placeholder() != null -> run.placeholder().get();
              default -> null;
            })
        .map(Performed::value);
  }

  private record PlaceholderRuntime(String name) implements AgentRuntime {
    @Override
    public Set<Capability> capabilities() {
      return EnumSet.complementOf(EnumSet.of(Capability.SKILLS));
    }

    @Override
    public Optional<String> refusal(Role role) {
      return Optional.empty();
    }

    @Override
    public AgentResult call(AgentRequest request, AgentContext context) {

      return AgentResult.builder()
          .text("placeholder")
          .output(
              request.forCritic()
                  ? Optional.of(Json.tree(Map.of("reason", "placeholder", "pass", true)))
                  : request.schema().map(Placeholders::of))
          .usage(Usage.tokens(0, 0).withCost(BigDecimal.ZERO))
          .model(RUNTIME)
          // A family to each role, so that a review by another family can be walked through.
          .family(
              RUNTIME
                  + "-"
                  + Integer.toUnsignedString(request.role().orElse(request.step()).hashCode()))
          .build();
    }
  }
}
