package io.agentworkbench.testing.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Reply;
import io.agentworkbench.StepKind;
import io.agentworkbench.agent.Role;
import io.agentworkbench.internal.dsl.ExprRef;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Question;
import io.agentworkbench.spi.ActionRunner;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.CallContext;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.spi.CommandRunner;
import io.agentworkbench.spi.QuestionHandler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The agents, programs, tasks and people of one run. */
final class FakeParticipants implements AgentRuntime, CommandRunner, ActionRunner, QuestionHandler {
  final Queue<AgentRequest> requests = new ConcurrentLinkedQueue<>();
  final Queue<ScenarioError> gaps = new ConcurrentLinkedQueue<>();
  final Actions actions = new Actions();
  private final ScenarioSettings<?, ?> setup;
  private final FakeDispatcher director;
  private final SimulatedTime timeline;
  private final Supplier<Path> workspace;
  private final Map<String, Optional<ScriptedCalls.Choice<Question, Reply>>> replies =
      new ConcurrentHashMap<>();
  private final Map<String, Reply> given = new ConcurrentHashMap<>();
  private final Set<Object> steered = Sets.newIdentityHashSet();
  private volatile Consumer<String> steering = note -> {};
  private final Map<String, Instant> asked = new ConcurrentHashMap<>();
  private volatile boolean crashed;

  FakeParticipants(
      ScenarioSettings<?, ?> setup,
      FakeDispatcher director,
      SimulatedTime timeline,
      Supplier<Path> workspace) {
    this.setup = setup;
    this.director = director;
    this.timeline = timeline;
    this.workspace = workspace;
  }

  /** Says how scripted notes get into the run. */
  void steerThrough(Consumer<String> way) {
    steering = way;
  }

  /** Sends the note of a choice, unless that has been done. */
  private void steer(ScriptedCalls.Choice<?, ?> choice) {
    boolean first;
    synchronized (steered) {
      first = choice.note().isPresent() && steered.add(choice);
    }
    if (first) {
      steering.accept(choice.note().orElseThrow());
    }
  }

  void crashed() {
    crashed = true;
    given.clear();
    director.crashed();
  }

  @Override
  public String name() {
    return "fake";
  }

  @Override
  public Optional<String> refusal(Role role) {
    return Optional.empty();
  }

  @Override
  public Set<Capability> capabilities() {
    return EnumSet.complementOf(EnumSet.of(Capability.SKILLS, Capability.NOTES));
  }

  @Override
  public AgentResult call(AgentRequest request, AgentContext context) throws InterruptedException {
    requests.add(request);
    String key = request.idempotencyKey();
    try {
      ScriptedCalls.Choice<AgentRequest, AgentResult> choice =
          setup
              .agents
              .find(request)
              .map(
                  part ->
                      director.choose(
                          part, request.forCritic() ? "critic" : "agent", request.step(), key))
              .or(
                  () ->
                      setup.replay.flatMap(
                          replay ->
                              director.start(key).map(call -> replay.agent(call, workspace.get()))))
              .orElseThrow(() -> unscripted(request));
      try {
        return play(choice, request, request.step(), request.workspace());
      } catch (InterruptedException e) {
        // The call is made again with the note, and is to get the same answer.
        if (context.nextNote().isPresent() && setup.agents.find(request).isPresent()) {
          director.giveBack(request.step(), key);
        }
        throw e;
      }
    } catch (ScenarioError gap) {
      gaps.add(gap);
      throw new AgentException(AgentException.Kind.FATAL, "the scenario could not answer.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ScenarioError unscripted(AgentRequest request) {
    return new ScenarioError(
        "The scenario has no answer for the %s of %s. Add one with %s.\nIt was asked:\n%s"
            .formatted(
                request.forCritic() ? "critic" : "agent",
                request.step(),
                request.forCritic()
                    ? "critic(\"" + shortName(request.step()) + "\").accept()"
                    : "agent(\"" + shortName(request.step()) + "\").answer(...)",
                Wording.quote(request.prompt())));
  }

  @Override
  public CommandResult run(List<String> arguments, Path folder, CallContext context)
      throws IOException, InterruptedException {
    Invocation invocation = new Invocation(arguments, folder, context);
    String key = context.idempotencyKey();
    try {
      ScriptedCalls.Choice<Invocation, CommandResult> choice =
          setup
              .commands
              .find(invocation)
              .map(part -> director.choose(part, "command", context.step(), key))
              .or(
                  () ->
                      setup.replay.flatMap(
                          replay ->
                              director
                                  .start(key)
                                  .filter(call -> call.kind() == StepKind.COMMAND)
                                  .map(call -> replay.command(call, workspace.get()))))
              .orElseThrow(
                  () ->
                      new ScenarioError(
                          "The scenario has no result for `%s` in %s. Add one with command(\"%s\").succeed(), or let it runForReal()."
                              .formatted(
                                  invocation.line(), context.step(), shortName(context.step()))));
      return play(choice, invocation, context.step(), folder);
    } catch (ScenarioError gap) {
      gaps.add(gap);
      throw new IOException("the scenario could not answer.", gap);
    }
  }

  @Override
  public <I, O> O run(Action<I, O> action, I input, ActionContext context) throws Exception {
    TaskCall call =
        new TaskCall(
            context.step(),
            Optional.of(action.name()).filter(name -> director.isTool(context.idempotencyKey())),
            input,
            action.output(),
            () -> actions.run(action, input, context));
    Optional<ScriptedCalls<TaskCall, Callable<Object>>> part = setup.tasks.find(call);
    if (part.isEmpty()) {
      return actions.run(action, input, context);
    }
    try {
      var choice = director.choose(part.get(), "task", call.step(), context.idempotencyKey());
      Path root = choice.edits().isEmpty() ? workspace.get() : context.workspace().root();
      return ExprRef.<O>cast(play(choice, call, call.step(), root).call());
    } catch (ScenarioError gap) {
      gaps.add(gap);
      throw new IOException("the scenario could not answer.", gap);
    }
  }

  @Override
  public Optional<Reply> ask(Question question) throws InterruptedException {
    String asker = director.asker(question);
    if (crashed && Calls.confirms(asker, question.step())) {
      actions.unrepeatable(question.step());
      return Optional.of(Reply.approve("the test kit"));
    }
    try {
      // The engine asks again when a reply does not fit.
      Reply unfit = given.get(question.id());
      if (unfit != null) {
        throw new ScenarioError(
            "The reply %s %s does not fit %s, which wants %s."
                .formatted(
                    unfit.kind(),
                    unfit.value(),
                    question.step(),
                    question
                        .schema()
                        .map(schema -> "answer(...) with a value of " + schema)
                        .orElse("approve(), requestChanges(...) or requestClarification(...)")));
      }
      Optional<ScriptedCalls.Choice<Question, Reply>> choice =
          replies.computeIfAbsent(
              question.id(),
              id ->
                  setup
                      .people
                      .find(question)
                      .map(part -> director.choose(part, "person", question.step(), id))
                      .or(
                          () ->
                              setup.replay.flatMap(
                                  replay -> replay.person(asker, question, workspace.get()))));
      if (choice.isEmpty() || (choice.get().act().isEmpty() && question.deadline().isEmpty())) {
        return Optional.empty();
      }
      // The person goes on thinking while the run is down.
      Duration thought =
          Duration.between(
              asked.computeIfAbsent(question.id(), id -> timeline.now()), timeline.now());
      Reply reply = play(choice.get().sooner(thought), question, question.step(), workspace.get());
      given.put(question.id(), reply);
      return Optional.of(reply);
    } catch (ScenarioError gap) {
      gaps.add(gap);
    } catch (IOException e) {
      gaps.add(new ScenarioError("The scripted person at " + question.step() + " threw " + e, e));
    }
    return Optional.empty();
  }

  private <Q, A> A play(ScriptedCalls.Choice<Q, A> choice, Q request, String step, Path root)
      throws IOException, InterruptedException {
    steer(choice);
    if (choice.act().isEmpty()) {
      choice.edit(root);
      throw timeline.hang(step);
    }
    timeline.pass(step, choice.time());
    choice.edit(root);
    try {
      return requireNonNull(choice.act().get().play(request), "it gave null");
    } catch (AgentException scripted) {
      throw scripted;
    } catch (RuntimeException | AssertionError e) {
      throw new ScenarioError("The test's own code for " + step + " threw " + e, e);
    }
  }

  private static String shortName(String step) {
    return StepPaths.display(StepPaths.plain(step));
  }
}
