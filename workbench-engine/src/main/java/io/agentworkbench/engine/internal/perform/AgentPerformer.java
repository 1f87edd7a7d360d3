package io.agentworkbench.engine.internal.perform;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.engine.internal.interpreter.Brief;
import io.agentworkbench.engine.internal.interpreter.Effect;
import io.agentworkbench.engine.internal.interpreter.Performed;
import io.agentworkbench.engine.internal.interpreter.Prompts;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.schema.Answers;
import io.agentworkbench.engine.internal.schema.TurnRecord;
import io.agentworkbench.internal.files.RuleFiles;
import io.agentworkbench.internal.text.ModelFamilies;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.spi.ToolRequest;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes one call to a runtime, and notes what is really known about it. */
record AgentPerformer(Services services) {
  List<String> prompt(Effect.Agent agent, Supplier<Path> root, boolean redelivery) {
    List<Skill> invoked = invoked(agent, root);
    List<Skill> inlined =
        invoked.isEmpty()
            ? agent.brief().skills()
            : agent.brief().skills().stream().filter(skill -> !invoked.contains(skill)).toList();
    return Prompts.parts(
        agent,
        inlined,
        !services.roster().capabilities(agent.route()).contains(Capability.SCHEMA),
        redelivery);
  }

  /** A name is of no use to an agent that cannot open the file. */
  List<String> withRules(Effect.Agent agent, Supplier<Path> root, List<String> prompt) {
    if (!services.roster().capabilities(agent.route()).contains(Capability.FILES)) {
      return prompt;
    }
    Brief brief = agent.brief();
    List<String> paths = new ArrayList<>(brief.produces());
    if (brief.mayWrite() != null) {
      paths.addAll(brief.mayWrite());
    }
    return Prompts.withRules(prompt, brief, RuleFiles.along(root.get(), paths));
  }

  private List<Skill> invoked(Effect.Agent agent, Supplier<Path> root) {
    if (agent.brief().skills().isEmpty()
        || !services.roster().capabilities(agent.route()).contains(Capability.SKILLS)) {
      return List.of();
    }
    return agent.brief().skills().stream()
        .filter(skill -> runtime(agent).canInvoke(skill, root.get()))
        .toList();
  }

  private AgentRuntime runtime(Effect.Agent agent) {
    return requireNonNull(services.runtimes().get(agent.route().runtime().orElseThrow()));
  }

  Performed call(Effect.Agent agent, Delivery delivery, List<String> prompt) {
    AgentRequest request = request(agent, delivery, prompt);
    try {
      requireAble(agent, delivery);
      AgentResult result =
          requireNonNull(
              WatchedCall.call(
                  runtime(agent),
                  withOwnSandbox(request, delivery),
                  delivery,
                  services.sandboxing()),
              "the runtime returned null");
      JsonNode answer = recorded(result, delivery);
      delivery.endText(Optional.of(answer));
      delivery.answered();
      return new Performed(
          Event.Ending.SETTLED,
          delivery.masked(answer),
          Optional.empty(),
          Optional.of(facts(agent, delivery, request, result)));
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      delivery.endText(Optional.empty());
      return failed(agent, delivery, request, e);
    }
  }

  /** What an agent answers after it was told to wait for a tool is no answer. */
  private static JsonNode recorded(AgentResult result, Delivery delivery) {
    List<ToolRequest> deferred = delivery.tools == null ? List.of() : delivery.tools.deferred();
    if (deferred.isEmpty() && result.toolRequests().isEmpty()) {
      return Answers.raw(result);
    }
    if (delivery.tools == null) {
      throw new AgentException(
          AgentException.Kind.CALL,
          "its agent called the tool '"
              + result.toolRequests().getFirst().tool()
              + "', but the step has no tools. Give it some with tools(...).",
          result.usage());
    }
    return new TurnRecord(
            Stream.concat(deferred.stream(), result.toolRequests().stream()).toList(),
            result.turnState().or(result::session),
            !deferred.isEmpty())
        .raw(result.text());
  }

  private AgentRequest withOwnSandbox(AgentRequest request, Delivery delivery) throws IOException {
    return services
        .sandboxing()
        .leftToProgram(delivery)
        .map(bounds -> AgentRequest.builder().from(request).ownSandbox(bounds).build())
        .orElse(request);
  }

  private void requireAble(Effect.Agent agent, Delivery delivery) {
    Optional<String> refusal =
        role(agent.brief())
            .flatMap(role -> services.refusal(agent.route(), role))
            .or(() -> services.sandboxing().refusal(delivery));
    if (refusal.isPresent()) {
      throw new AgentException(
          AgentException.Kind.FATAL, refusal.get(), Usage.tokens(0, 0).withCost(BigDecimal.ZERO));
    }
  }

  /** The role as this step plays it. */
  private static Optional<Role> role(Brief brief) {
    return brief
        .role()
        .map(
            role ->
                role.readOnly() == brief.readOnly()
                    ? role
                    : Role.named(role.name()).from(role).readOnly(brief.readOnly()).build());
  }

  private Performed failed(
      Effect.Agent agent, Delivery delivery, AgentRequest request, Throwable e) {
    AgentException known =
        e instanceof AgentException given
            ? given
            : new AgentException(AgentException.Kind.CALL, "");
    // Work that an earlier delivery left in a session stays there if this one got nowhere.
    Optional<String> session =
        delivery.aborted()
            ? known.session().or(delivery::sessionSoFar).or(agent::unfinished)
            : known
                .session()
                .or(agent::unfinished)
                .filter(unused -> known.kind() != AgentException.Kind.CALL);
    Usage usage =
        delivery.aborted() && known.usage().equals(Usage.unknown())
            ? delivery.usageSoFar()
            : known.usage();
    AgentCall facts =
        facts(
            agent, delivery, request, AgentResult.builder().usage(usage).session(session).build());
    if (delivery.tools != null && !delivery.tools.deferred().isEmpty()) {
      // However its turn ended, it waits for those calls. Merely going on, it would answer without
      // them.
      return new Performed(
          Event.Ending.SETTLED,
          recorded(AgentResult.builder().session(session).build(), delivery),
          Optional.empty(),
          Optional.of(facts));
    }
    if (delivery.aborted()) {
      return Performed.interrupted(Optional.of(facts));
    }

    Failure.Kind kind =
        switch (known.kind()) {
          case CALL -> Failure.Kind.AGENT;
          case TRANSIENT -> Failure.Kind.TRANSIENT;
          case FATAL -> Failure.Kind.FATAL;
        };
    Failure failure =
        Texts.failure(
            delivery.step(),
            kind,
            "the runtime '" + agent.route().runtime().orElseThrow() + "' threw ",
            e);
    return kind == Failure.Kind.AGENT
        ? new Performed(
            Event.Ending.SETTLED, NullNode.getInstance(), Optional.of(failure), Optional.of(facts))
        : Performed.faulted(failure, facts, known.retryAfter());
  }

  private AgentRequest request(Effect.Agent agent, Delivery delivery, List<String> prompt) {
    Brief brief = agent.brief();
    Path root = delivery.root();
    AgentRequest.Builder request =
        AgentRequest.builder()
            .prompt(String.join("\n\n", prompt))
            .data(brief.data())
            .notes(Prompts.notes(agent.notes()))
            .step(delivery.step())
            .role(brief.role().map(Role::name))
            .instructions(brief.role().flatMap(Role::instructions))
            .model(agent.route().model())
            .thinking(agent.route().thinking())
            .schema(brief.schema().map(JsonNode::<JsonNode>deepCopy))
            .workspace(root)
            .readOnly(brief.readOnly())
            .session(agent.session())
            .unfinishedSession(agent.unfinished())
            .skills(invoked(agent, () -> root))
            .idempotencyKey(delivery.idempotencyKey())
            .redelivery(delivery.redelivery)
            .forCritic(brief.judges());
    role(brief)
        .ifPresentOrElse(
            role -> Grants.give(role, brief.commands(), runtime(agent), request),
            () -> request.addAllCommands(brief.commands()));
    if (delivery.tools != null) {
      request.hostTools(brief.tools().specs()).turns(brief.tools().turnsFor(agent.route()));
    }
    brief.images().forEach(image -> request.addImages(root.resolve(image)));
    return request.build();
  }

  /** A family counts as verified only if it comes from what the runtime reported. */
  private AgentCall facts(
      Effect.Agent agent, Delivery delivery, AgentRequest request, AgentResult result) {
    Optional<String> reported =
        result
            .family()
            .filter(family -> !family.isBlank())
            .map(ModelFamilies::normalize)
            .or(() -> result.model().flatMap(ModelFamilies::of));
    return new AgentCall(
        delivery.call.id(),
        delivery.step(),
        request.role(),
        agent.route(),
        result.model(),
        reported.or(agent.route()::family),
        reported.isPresent(),
        result.session(),
        services.prices().priced(result, agent.route(), runtime(agent)),
        result.refusedTools(),
        request.skills().isEmpty()
            ? List.of()
            : request.skills().stream().map(Skill::name).toList(),
        folders(agent.brief().skills()));
  }

  private static Map<String, String> folders(List<Skill> skills) {
    if (skills.isEmpty()) {
      return Map.of();
    }
    Map<String, String> folders = new HashMap<>();
    skills.forEach(skill -> skill.folder().ifPresent(folder -> folders.put(skill.name(), folder)));
    return folders;
  }
}
