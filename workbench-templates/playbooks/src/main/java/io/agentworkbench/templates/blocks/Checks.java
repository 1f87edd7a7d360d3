package io.agentworkbench.templates.blocks;

import io.agentworkbench.Action;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.TaskStep;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.blocks.internal.Beginning;
import io.agentworkbench.templates.blocks.internal.CheckRunner;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * A project's checks: shell lines that must exit with 0. The engine runs them, one after another,
 * whatever an agent says about them. Immutable.
 */
public final class Checks {
  private static final Action<List<String>, CheckRun> BASELINE =
      Action.of(
          Beginning.BASELINE,
          Shape.listOf(String.class),
          Shape.of(CheckRun.class),
          (commands, context) -> Beginning.beside(context).baseline(commands));

  private final Ref<List<String>> commands;
  private final Ref<Boolean> optional;
  private final Duration timeout;

  private final Ref<List<String>> consented;

  private Checks(
      Ref<List<String>> commands,
      Ref<Boolean> optional,
      Duration timeout,
      Ref<List<String>> consented) {
    this.consented = consented;
    this.commands = commands;
    this.optional = optional;
    this.timeout = timeout;
  }

  /** These lines, each for {@code sh -c}. */
  public static Checks of(String... commands) {
    if (commands.length == 0 || Stream.of(commands).anyMatch(String::isBlank)) {
      throw new WorkbenchException(
          "Checks need at least one command, and none may be empty. To go without, use Checks.optional().");
    }
    return of(Ref.of(List.of(commands)));
  }

  /** Computed lines, which must never come from an agent. With none, nothing is verified. */
  public static Checks of(Ref<List<String>> commands) {
    return new Checks(commands, Ref.of(false), Duration.ofMinutes(30), Ref.of(List.of()));
  }

  /** These lines, of which there may be none: the review alone then decides. */
  public static Checks optional(String... commands) {
    return (commands.length == 0 ? of(Ref.of(List.<String>of())) : of(commands))
        .optionalIf(Ref.of(true));
  }

  /** A copy that may have no command where the condition holds, as when a person has said so. */
  public Checks optionalIf(Ref<Boolean> condition) {
    return new Checks(commands, condition, timeout, consented);
  }

  /** A copy with another limit for one run of them all; 30 minutes by default. */
  public Checks timeout(Duration limit) {
    return new Checks(commands, optional, limit, consented);
  }

  /**
   * A copy that lets a change alter or remove the tests in these {@linkplain
   * io.agentworkbench.AgentStep patterns} without a question.
   */
  public Checks mayChangeTests(Ref<List<String>> patterns) {
    return new Checks(commands, optional, timeout, patterns);
  }

  /** The shell lines. */
  public Ref<List<String>> commands() {
    return commands;
  }

  /** Checks the tree as it is. On resume the step runs again if someone has edited that tree. */
  public Ref<CheckRun> run(Flow flow, String id) {
    return step(flow, id, CheckRunner.ACTION).check();
  }

  /** Checks a moment that will not come back, such as a new test before its implementation. */
  public Ref<CheckRun> runOnce(Flow flow, String id) {
    return step(flow, id, CheckRunner.ACTION).repeatable();
  }

  /**
   * Checks the tree before a change, in the step "baseline". Once a {@link Change} in this scope
   * has begun and been written to, the step gives what is on record for these commands.
   */
  public Ref<CheckRun> baseline(Flow flow) {
    return step(flow, "baseline", BASELINE).repeatable();
  }

  TaskStep<CheckRun> step(Flow flow, String id, Action<List<String>, CheckRun> action) {
    return flow.task(id, action, commands).mayWrite("**").timeout(timeout);
  }

  Ref<List<String>> consented() {
    return consented;
  }

  Duration timeout() {
    return timeout;
  }

  Ref<Boolean> isOptional() {
    return optional;
  }
}
