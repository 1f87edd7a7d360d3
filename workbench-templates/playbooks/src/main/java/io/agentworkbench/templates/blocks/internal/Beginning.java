package io.agentworkbench.templates.blocks.internal;

import io.agentworkbench.ActionContext;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.internal.text.Markup;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How things stood before a change. A resume may run the early steps again on a tree that agents
 * have written to, and a second look would leave their work out of the review. So what the journal
 * holds from before the first write stands.
 *
 * @param steps tells the steps of this change from those of others in the run
 */
public record Beginning(ActionContext context, Predicate<String> steps) {
  /** The action that calls {@link #mark}. */
  public static final String MARK = "mark-tree";

  /** The action that calls {@link #baseline}. */
  public static final String BASELINE = "first-checks";

  /** The name under which the journals of 0.1.0 hold the mark of a development task. */
  private static final String STORED_MARK = "keep-stock";

  /**
   * How a shell says that a program is not on the PATH. A script of the project's may yet be
   * written.
   */
  private static final Pattern NOT_FOUND = Pattern.compile(": ([^\\s:/]+): (command )?not found");

  /** For a change whose early steps stand in one scope with the running one. */
  public static Beginning beside(ActionContext context) {
    String scope = scope(context.step());
    return new Beginning(context, step -> scope(step).equals(scope));
  }

  /** The start of a path that its siblings share: empty, or with a slash at its end. */
  public static String scope(String step) {
    return step.substring(0, step.lastIndexOf('/') + 1);
  }

  /** The tree that the change starts from, once that is settled. */
  public Optional<String> marked() {
    return recorded(MARK, String.class).or(() -> recorded(STORED_MARK, String.class));
  }

  /** Settles the tree that the change starts from, unless that has been done. */
  public String mark() {
    return marked().orElseGet(context.workspace()::digest);
  }

  /** What an action last gave for this change. */
  public <T> Optional<T> recorded(String action, Class<T> type) {
    return context.run().taskValues().reversed().stream()
        .filter(task -> task.action().equals(action) && steps.test(task.step()))
        .findFirst()
        .map(task -> Shape.of(type).fromJson(task.value()));
  }

  /** Runs the checks or, if the tree has moved on, gives what is on record about them. */
  public CheckRun baseline(List<String> commands) throws IOException, InterruptedException {
    Optional<String> left = marked().filter(tree -> !tree.equals(context.workspace().digest()));
    if (left.isPresent()) {
      CheckRun earlier =
          recorded(BASELINE, CheckRun.class)
              .or(this::storedBaseline)
              .orElse(new CheckRun(List.of(), left.get(), List.of(), List.of()));
      return earlier.withResults(
          earlier.results().stream()
              .filter(result -> commands.contains(result.command()))
              .toList());
    }
    CheckRun run = Trials.start(commands, context);
    run.failed().forEach(Beginning::requireProgram);
    return run;
  }

  /** The journals of 0.1.0 hold a playbook's baseline as a plain run of the checks. */
  private Optional<CheckRun> storedBaseline() {
    String scope = scope(context.step());
    return new Beginning(context, step -> step.startsWith(scope) && step.endsWith("baseline"))
        .recorded(CheckRunner.ACTION.name(), CheckRun.class);
  }

  private static void requireProgram(CheckRun.Result result) {
    Matcher missing = NOT_FOUND.matcher(result.output());
    if (result.exitCode() == 127 && missing.find() && result.command().contains(missing.group(1))) {
      throw new WorkbenchException(
          "The check %s cannot pass, since the program %s is not on the PATH. Install it and resume, or resume with another check."
              .formatted(Markup.code(result.command()), Markup.code(missing.group(1))));
    }
  }
}
