package io.agentworkbench.cli.internal.spec;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.RunText;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What is printed for people when a run stops. */
public final class Summary {
  static final String DRY_RUN = "A dry run writes and verifies nothing.";

  private final List<Function<RunResult<?>, String>> lines = new ArrayList<>();

  /** The output in words or, for a run that a gate has blocked, the gate's evidence. */
  public static <O> Optional<String> of(
      Workflow<?, O> workflow, RunResult<?> run, Function<O, Summary> describe) {
    if (run.dryRun()) {
      return Optional.of(DRY_RUN);
    }
    String evidence =
        run.failures().stream()
            .filter(failure -> failure.kind() == Failure.Kind.GATE)
            .map(Failure::detail)
            .collect(joining("\n"));
    return Optional.of(
        output(workflow, run).map(describe).map(it -> it.about(run)).orElse(evidence));
  }

  static <O> Optional<O> output(Workflow<?, O> workflow, RunResult<?> run) {
    return run.status() == RunStatus.COMPLETED
        ? Optional.of(workflow.output().fromJson(Shape.toJson(run.output())))
        : Optional.empty();
  }

  public Summary line(String line) {
    lines.add(run -> line);
    return this;
  }

  /** Adds nothing if there are no items. */
  public Summary list(String title, List<String> items) {
    return list(run -> title, items);
  }

  /** The same for the files that the run has changed. */
  public Summary changed(List<String> files) {
    return list(RunText::changed, files);
  }

  private Summary list(Function<RunResult<?>, String> title, List<String> items) {
    if (!items.isEmpty()) {
      lines.add(run -> title.apply(run) + ":");
      items.forEach(item -> line("  " + Text.indent(item, 4).stripLeading()));
    }
    return this;
  }

  String about(RunResult<?> run) {
    return lines.stream().map(line -> line.apply(run)).collect(joining("\n"));
  }
}
