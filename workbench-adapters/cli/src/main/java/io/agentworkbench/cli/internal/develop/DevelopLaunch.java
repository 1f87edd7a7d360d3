package io.agentworkbench.cli.internal.develop;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Inputs;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.RunText;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.markdown.SearchPaths;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.templates.develop.Develop;
import io.agentworkbench.templates.develop.DevelopRequest;
import io.agentworkbench.templates.develop.DevelopResult;
import io.agentworkbench.templates.develop.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** {@code develop} with the project's settings, and its verdict at every stop. */
class DevelopLaunch implements Launchable {
  private static final Set<String> BOOKKEEPING =
      Set.of(
          "prepare",
          "take-stock",
          "keep-stock",
          "authors",
          "diff",
          "final-tree",
          "cost",
          "evidence",
          "asked-before",
          "starting-checks",
          "red-checks",
          "present-checks",
          "judged-checks",
          "mended-checks",
          "final-checks",
          "sealed-checks",
          "delivered-checks",
          "recheck",
          "unheard",
          "amendment",
          "catch-up",
          "as-written",
          "as-it-is");

  /** The scopes that tell one step from another of its name. The rest only route the task. */
  private static final Pattern TELLING =
      Pattern.compile("baseline#\\d+|(fix-round|correction)#\\d+|(decision|point)\\[.*");

  final Setup setup;
  private final Workflow<DevelopRequest, DevelopResult> workflow;

  DevelopLaunch(Setup setup) {
    this.setup = setup;
    Develop.Builder develop =
        Develop.builder()
            .project(setup.dir())
            .checks(setup.checks().toArray(String[]::new))
            .mayChangeTests(setup.mayChangeTests())
            .skillPath(SearchPaths.of(setup));
    if (setup.options(DevelopOptions::new).allowSameFamily) {
      develop.allowSameFamilyReview(true);
    }
    workflow = develop.build();
  }

  @Override
  public Workflow<?, ?> workflow() {
    return workflow;
  }

  @Override
  public JsonNode input(Setup setup) {
    if (setup.goal().isEmpty() && Inputs.given(setup).isEmpty()) {
      throw new WorkbenchException("develop needs a goal. Add --goal \"what to do\".");
    }
    return Launchable.super.input(setup);
  }

  @Override
  public Optional<String> stepName(String path) {
    String id = path.substring(path.lastIndexOf('/') + 1);
    String scopes =
        Pattern.compile("/")
            .splitAsStream(path)
            .filter(TELLING.asMatchPredicate())
            .map(scope -> scope + "/")
            .collect(joining());
    return BOOKKEEPING.contains(id) ? Optional.empty() : Optional.of(scopes + id);
  }

  @Override
  public Optional<String> summary(RunResult<?> run) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Verdict: "
            + Verdict.of(run).label()
            + (run.dryRun() ? " (a dry run verifies nothing)" : ""));
    if (Verdict.of(run) == Verdict.PASS) {
      DevelopResult result = workflow.output().fromJson(Shape.toJson(run.output()));
      lines.add(result.summary());
      lines.add(
          result.changedFiles().isEmpty()
              ? "No file was changed: the task's type is " + result.type() + "."
              : RunText.changed(run) + Text.list(result.changedFiles()));
    }
    for (Failure failure : run.failures()) {
      if (failure.kind() == Failure.Kind.GATE) {
        lines.add(Text.indent(failure.detail(), 2));
        measurement(run, failure)
            .ifPresent(
                step ->
                    lines.add(
                        "If the cause lies outside the repository, mend it and measure again: "
                            + setup.command("resume", run.runId(), "--from", step)));
        if (failure.detail().contains(" exited with ")) {
          lines.add(
              "If the check itself is wrong: "
                  + setup.command("resume", run.runId(), "--check", "COMMAND"));
        }
      } else if (failure.kind() == Failure.Kind.FAMILY) {
        lines.add(
            "Route the role 'reviewer' to another model family in .agents/workbench.yaml, or resume with --allow-same-family.");
      }
    }
    overview(run).ifPresent(path -> lines.add("Overview: " + path));
    return Optional.of(String.join("\n", lines));
  }

  /** An amendment has a note followed without repeating finished work. */
  @Override
  public List<RunText.Advice> next(RunResult<?> run, Setup setup) {
    return run.status() == RunStatus.COMPLETED
            && run.notes().stream().anyMatch(note -> note.seenBy().isEmpty())
        ? List.of(
            new RunText.Advice(
                "To have it followed, and keep the finished work",
                setup.command("amend", run.runId(), "TEXT")))
        : Launchable.super.next(run, setup);
  }

  @Override
  public void describe(RunResult<?> run, ObjectNode json) {
    json.put("verdict", Verdict.of(run).label()).put("overview", overview(run).orElse(null));
  }

  /** The step behind a red check or a missing capture, whose result a plain resume would reuse. */
  private static Optional<String> measurement(RunResult<?> run, Failure gate) {
    if (gate.detail().contains("NOT VERIFIED: ")) {
      return Optional.of("capture");
    }
    return run.taskValues().reversed().stream()
        .filter(task -> gate.detail().contains(" exited with ") && task.action().equals("recheck"))
        .findFirst()
        .map(RunResult.TaskValue::step);
  }

  private static Optional<String> overview(RunResult<?> run) {
    return run.workspace()
        .flatMap(root -> Develop.overview(run).map(path -> root.resolve(path).toString()));
  }
}
