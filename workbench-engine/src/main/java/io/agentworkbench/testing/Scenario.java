package io.agentworkbench.testing;

import io.agentworkbench.StepKind;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.testing.internal.Crashes;
import io.agentworkbench.testing.internal.Explorer;
import io.agentworkbench.testing.internal.FakeRules;
import io.agentworkbench.testing.internal.ScenarioRun;
import io.agentworkbench.testing.internal.ScenarioSettings;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Runs a workflow on the real engine with scripted agents, commands, people and time.
 *
 * <pre>{@code
 * var scenario = Scenario.of(ship, "Add a switch");
 * scenario.agent("implement").answer(new Change("done"));
 * scenario.command("tests").exit(1, "2 failed").succeed();
 * scenario.person("sign-off").taking(Duration.ofDays(1)).approve();
 * scenario.run().assertStatus(RunStatus.COMPLETED).assertRan("fix", 1);
 * }</pre>
 *
 * <p>A step is named by its id or {@linkplain io.agentworkbench.engine.ResumeOptions#from path},
 * and {@code "*"} names whatever no other part does. Of several parts that match a call, the one
 * scripted last answers it, so a test can vary a shared scenario. An agent or command without an
 * answer fails the test; a question without one leaves the run waiting.
 *
 * <p>The clock jumps whenever the run has nothing else to do. Tasks and tools that are not scripted
 * run for real, while it stands still. Every run starts afresh and leaves nothing on disk. A
 * scenario is for one thread.
 *
 * <p>Scripted calls are let go one at a time, each after the run has gone as far as it can without
 * it. Two things are left to the threads: the race for a slot under a cap on concurrency, and work
 * that really blocks for over a second, which answers that are due do not wait for.
 *
 * <p>A mistyped step is refused, unless the workflow makes steps while it runs; a mistyped key,
 * role or command is not. A scripted result that does not fit its type fails the test, as does a
 * {@code hang()} that no timeout ends. JavaScript timers take real time. When exploring, each item,
 * round and retry chooses anew.
 */
public final class Scenario<I, O> {
  private final ScenarioSettings<I, O> setup;

  private Scenario(ScenarioSettings<I, O> setup) {
    this.setup = setup;
  }

  /** A scenario in which nothing is scripted yet. */
  public static <I, O> Scenario<I, O> of(Workflow<I, O> workflow, I input) {
    return new Scenario<>(new ScenarioSettings<>(workflow, input, Optional.empty()));
  }

  /**
   * A scenario whose input, limits, answers and their times come from a real run. A run of it fails
   * with a diff if a prompt, command or question has changed, or if it ends otherwise. Scripted
   * parts go before the recording, and a run in which one stands in for it may end as it likes.
   */
  public static <I, O> Scenario<I, O> replaying(Workflow<I, O> workflow, Recording recording) {
    return new Scenario<>(
        new ScenarioSettings<>(
            workflow, recording.inputFor(workflow), Optional.of(recording.replay())));
  }

  /**
   * Scripts the agent of a step.
   *
   * @throws IllegalArgumentException if the workflow has no such agent step
   */
  public FakeRule agent(String step) {
    Predicate<String> named = named(step, StepKind.AGENT);
    return cast("agent", step, request -> !request.forCritic() && named.test(request.step()));
  }

  /** Scripts the agent critics of a step. */
  public FakeRule critic(String step) {
    Predicate<String> named =
        named(step, StepKind.AGENT, StepKind.COMMAND, StepKind.TASK, StepKind.TOOL);
    return cast("critic", step, request -> request.forCritic() && named.test(request.step()));
  }

  /** Scripts all agents of a role. */
  public FakeRule role(String role) {
    return cast(
        "role",
        role,
        request ->
            request
                .role()
                .filter(name -> role.equals(name) || role.equals(FakeRules.ANY))
                .isPresent());
  }

  /**
   * Scripts the programs of a step, its critics' and its action's included, or those whose command
   * line starts with these words.
   */
  public FakeCommand command(String stepOrWords) {
    FakeCommand command = new FakeCommand();
    setup.commands.add(
        "command",
        stepOrWords,
        call -> stepOrWords.equals(FakeRules.ANY) || call.matches(stepOrWords),
        command.turns());
    return command;
  }

  /**
   * Scripts a task or tool step, whose own code then does not run. A tool must still be registered.
   */
  public FakeTask task(String step) {
    Predicate<String> named = named(step, StepKind.TASK, StepKind.TOOL);
    FakeTask task = new FakeTask();
    setup.tasks.add(
        "task", step, call -> call.tool().isEmpty() && named.test(call.step()), task.turns());
    return task;
  }

  /** Scripts a tool that agents call, whose own code then does not run. */
  public FakeTask tool(String name) {
    // A mistyped name would let the real tool run.
    if (!name.equals(FakeRules.ANY)
        && !setup.outline.givesTool(name)
        && !setup.outline.hasRoles()) {
      throw new IllegalArgumentException(
          "No agent of the workflow '%s' has a tool '%s'."
              .formatted(setup.outline.workflow(), name));
    }
    FakeTask tool = new FakeTask();
    setup.tasks.add(
        "tool",
        name,
        call ->
            call.tool()
                .filter(called -> name.equals(called) || name.equals(FakeRules.ANY))
                .isPresent(),
        tool.turns());
    return tool;
  }

  /**
   * Scripts whoever replies to an ask or approval step, or approves the tool calls or the action of
   * a step.
   */
  public FakePerson person(String step) {
    Predicate<String> named =
        setup.outline.mayNeedApproval(step)
            ? named(step, StepKind.AGENT, StepKind.TASK, StepKind.TOOL)
            : named(step, StepKind.ASK, StepKind.APPROVAL);
    FakePerson person = new FakePerson();
    setup.people.add("person", step, question -> named.test(question.step()), person.turns());
    return person;
  }

  /** Scripts whoever sends the signal that a step waits for. Without one, it never comes. */
  public FakeSender signal(String step) {
    Predicate<String> named = named(step, StepKind.SIGNAL);
    FakeSender sender = new FakeSender();
    setup.senders.add("signal", step, wait -> named.test(wait.step()), sender.turns());
    return sender;
  }

  /**
   * Gives each run its own copy of this folder or repository, of at most 10,000 files and 64 MiB,
   * with the workspace rules in force. Otherwise a run has an empty folder and no rules.
   */
  public Scenario<I, O> workspace(Path folder) {
    setup.workspace = Optional.of(folder);
    return this;
  }

  /** Lets the scripted agents stand in for the runtimes that routes name, such as "claude-code". */
  public Scenario<I, O> runtimes(String... names) {
    setup.runtimes.addAll(List.of(names));
    return this;
  }

  /** Gives the run a label. */
  public Scenario<I, O> label(String name, String value) {
    setup.options = setup.options.withLabel(name, value);
    return this;
  }

  /**
   * Adds the host's settings: roles, tools, limits, concurrency, listeners. The store, the clock,
   * the commands and the questions stay the scenario's.
   */
  public Scenario<I, O> engine(Consumer<WorkbenchBuilder> settings) {
    setup.engine.add(settings);
    return this;
  }

  /**
   * Names a collection in which the test's stand-in for an outside system keeps its effects, such
   * as the charges of a fake bank. It is emptied before each run, and {@link
   * #assertSurvivesCrashes} compares what it then holds.
   */
  public Scenario<I, O> watching(String name, Collection<?> effects) {
    setup.effects.put(name, effects);
    return this;
  }

  /** Counts the steps that its runs reach from now on towards this coverage. */
  public Scenario<I, O> covering(Coverage coverage) {
    coverage.requireOf(setup.outline);
    setup.observers.add(coverage::add);
    return this;
  }

  /**
   * Runs the workflow until it ends or rests, with the first of any choices.
   *
   * @throws AssertionError if a call has no answer, or the run would never end
   */
  public TestRun<O> run() {
    return new TestRun<>(ScenarioRun.once(setup));
  }

  /**
   * Runs the workflow once for every combination of the choices given with {@link FakePart#or}.
   *
   * @throws AssertionError if no run comes to a part that has choices
   * @throws IllegalStateException as soon as it is clear that there are more than 10,000
   */
  public Exploration<O> explore() {
    return explore(Integer.MAX_VALUE);
  }

  /** Runs the combinations in which at most this many calls depart from their first choice. */
  public Exploration<O> explore(int departures) {
    if (departures < 0) {
      throw new IllegalArgumentException("The departures cannot be negative: " + departures);
    }
    return new Exploration<>(Explorer.explore(setup, departures), departures);
  }

  /**
   * Reruns the workflow with a crash at each journal record, and resumes it in a new engine. Each
   * must end with the same status, output, failures, gates, messages, artifacts and files as a run
   * without a crash, and finish each call once. A crash also falls between each effect and its
   * record, and the command or task is then run again. That fails the test if {@linkplain #watching
   * watched effects} differ, or if an action which is not repeatable did not use its idempotency
   * key.
   *
   * @return the recovered runs, by the record at which they crashed
   */
  public List<TestRun<O>> assertSurvivesCrashes() {
    return Crashes.everywhere(setup).stream().map(TestRun::new).toList();
  }

  private FakeRule cast(String method, String name, Predicate<AgentRequest> matches) {
    FakeRule rule = new FakeRule(matches);
    setup.agents.add(method, name, matches, rule.turns());
    return rule;
  }

  private Predicate<String> named(String step, StepKind... kinds) {
    if (step.equals(FakeRules.ANY)) {
      return path -> true;
    }
    setup
        .outline
        .mistake(step, kinds)
        .ifPresent(
            mistake -> {
              throw new IllegalArgumentException(mistake);
            });
    return path -> StepPaths.matches(path, step);
  }
}
