package io.agentworkbench.testing;

import io.agentworkbench.CommandResult;
import io.agentworkbench.engine.internal.process.ProcessCommands;
import io.agentworkbench.spi.CommandRunner;
import io.agentworkbench.testing.internal.Invocation;
import io.agentworkbench.testing.internal.ScriptedCalls;
import io.agentworkbench.testing.internal.Wording;
import java.util.Optional;

/** The results of a scripted command in a {@link Scenario}. */
public final class FakeCommand extends FakePart<FakeCommand> {
  private final ScriptedCalls<Invocation, CommandResult> turns = new ScriptedCalls<>();

  FakeCommand() {}

  /** Adds an exit with 0 and no output. */
  public FakeCommand succeed() {
    return exit(0, "");
  }

  /** Adds an exit with this code and output. */
  public FakeCommand exit(int code, String output) {
    return add(
        "exits with " + code + (output.isBlank() ? "" : ": " + Wording.line(output)),
        (arguments, folder, context) -> new CommandResult(arguments, code, output));
  }

  /** Adds a computed result. An {@code IOException} means that the program cannot be started. */
  public FakeCommand runWith(CommandRunner runner) {
    return add("gives its computed result", runner);
  }

  /** Adds a run of the real program, during which the scenario's clock stands still. */
  public FakeCommand runForReal() {
    return add("runs for real", new ProcessCommands());
  }

  private FakeCommand add(String description, CommandRunner runner) {
    turns.add(
        description,
        Optional.of(call -> runner.run(call.arguments(), call.folder(), call.context())));
    return this;
  }

  @Override
  ScriptedCalls<Invocation, CommandResult> turns() {
    return turns;
  }

  @Override
  FakeCommand self() {
    return this;
  }
}
