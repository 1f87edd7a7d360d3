package io.agentworkbench.internal.dsl;

import io.agentworkbench.CommandResult;
import io.agentworkbench.CommandStep;
import io.agentworkbench.Critic;
import io.agentworkbench.Ref;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.Use;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings of a command step. */
final class CommandDraft extends WorkDraft<CommandResult> implements CommandStep {
  private final Expr arguments;
  private @Nullable Use handling = Use.JUDGED;
  private boolean offline;

  CommandDraft(Place place, Ref<List<String>> arguments, boolean check) {
    super(place);
    this.arguments = input(arguments);
    this.check = check;
  }

  @Override
  public CommandStep repeatable() {
    once("repeatable()");
    repeatable = true;
    return this;
  }

  @Override
  public CommandStep mayWrite(String... paths) {
    mayWrite = once("mayWrite()", Ref.of(List.of(paths)));
    return this;
  }

  @Override
  public CommandStep produces(String... paths) {
    produces = once("produces()", Ref.of(List.of(paths)));
    return this;
  }

  @Override
  public CommandStep timeout(Duration value) {
    timeout = timeoutOf(value);
    return this;
  }

  @Override
  public CommandStep offline() {
    once("offline()");
    offline = true;
    return this;
  }

  @Override
  public CommandStep mustSucceed() {
    once("mustSucceed() or mayFail()");
    handling = null;
    return this;
  }

  @Override
  public CommandStep mayFail() {
    once("mustSucceed() or mayFail()");
    handling = Use.SHOWN;
    return this;
  }

  @Override
  public CommandStep critic(Critic<? super CommandResult> critic) {
    critics.add(critic);
    return this;
  }

  @Override
  public CommandStep retries(int value) {
    critics.retries(value);
    return this;
  }

  @Override
  Op op() {
    if (arguments.equals(NOTHING)) {
      problem("the command is empty. Give the program and its arguments.");
    }
    return new Op.Command(arguments, handling, offline, work(), critics.freeze());
  }
}
