package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.blocks.internal.CheckRun;
import io.agentworkbench.templates.blocks.internal.Checks;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.templates.internal.text.Markup;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs the checks before anything is written, so that one that is already red is reported first.
 */
final class BaselineChecks {
  private static final String NONE = "none";

  /**
   * How a shell says that a program is not on the PATH. A script of the project's may yet be
   * written.
   */
  private static final Pattern NOT_FOUND = Pattern.compile(": ([^\\s:/]+): (command )?not found");

  private static final Action<Order, CheckRun> RUN =
      Action.of("first-checks", Order.class, CheckRun.class, BaselineChecks::check);

  record Order(String taskId, List<String> commands) {}

  private BaselineChecks() {}

  static Ref<Task> run(Flow flow, Kit kit, Ref<Task> task) {
    return Kit.onlyIf(
        flow,
        "baseline",
        task,
        Needs::baselineChecks,
        scope -> {
          Ref<Task> ready = askIfNone(scope, task);
          Ref<CheckRun> before =
              scope
                  .task(
                      "first-checks",
                      RUN,
                      ready.map(known -> new Order(known.setup().taskId(), known.checks())))
                  .repeatable()
                  .mayWrite("**")
                  .timeout(kit.settings().timeBudget());
          Ref<String> warning = before.map(BaselineChecks::warning);
          scope.when(
              "warn",
              warning.map(text -> !text.isEmpty()),
              warn -> {
                warn.notify("notice", warning);
                return warning;
              });
          return kit.publish(
              scope, ready.zip(before, (known, run) -> known.withBaselineChecks(run)));
        });
  }

  private static CheckRun check(Order order, ActionContext context)
      throws IOException, InterruptedException {
    // A resume can bring the run back here when the tree no longer shows how things were before.
    boolean tooLate = Stock.writingHasBegun(order.taskId(), context);
    CheckRun run = Checks.execute(tooLate ? List.of() : order.commands(), context);
    for (CheckRun.Result result : run.failed()) {
      Matcher missing = NOT_FOUND.matcher(result.output());
      if (result.exitCode() == 127
          && missing.find()
          && result.command().contains(missing.group(1))) {
        throw new WorkbenchException(
            "The check %s cannot pass, since the program %s is not on the PATH. Install it and resume, or resume with another check."
                .formatted(Markup.code(result.command()), Markup.code(missing.group(1))));
      }
    }
    return run;
  }

  private static String warning(CheckRun run) {
    String red =
        run.failed().isEmpty()
            ? ""
            : "Already red before any change: " + run.judgement().evidence() + ". ";
    String rewriting =
        run.altered().isEmpty()
            ? ""
            : "The checks changed "
                + String.join(", ", run.altered())
                + ". If they always do, the task cannot pass: list that under outputPaths, and start a new run.";
    return (red + rewriting).strip();
  }

  /** Checks come from the user or the build file. An agent never chooses what it is measured by. */
  static Ref<Task> askIfNone(Flow flow, Ref<Task> task) {
    return Kit.onlyIf(
        flow,
        "no-checks",
        task,
        known ->
            Needs.checks(known) && known.checks().isEmpty() && known.checksWaivedBy().isEmpty(),
        ask ->
            task.zip(
                ask.ask(
                        "check-command",
                        "No check is configured, and no build file suggests one. Reply with the shell command that verifies"
                            + " this project, or with '"
                            + NONE
                            + "' to go on without checks and review the result yourself.")
                    .reply(),
                BaselineChecks::replied));
  }

  private static Task replied(Task task, Reply reply) {
    String command = reply.text().strip();
    if (command.matches("(?i)['\"`]?" + NONE + "['\"`.]*")) {
      return task.withChecksWaivedBy(reply.by());
    }
    // An empty command would exit with 0, and pass for a green check.
    return command.isEmpty() ? task : task.withChecks(command);
  }
}
