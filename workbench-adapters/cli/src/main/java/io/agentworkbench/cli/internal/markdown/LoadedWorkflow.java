package io.agentworkbench.cli.internal.markdown;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Inputs;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Validation;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.templates.markdown.MarkdownReport;
import io.agentworkbench.templates.markdown.MarkdownWorkflow;
import io.agentworkbench.templates.skills.Skills;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A Markdown workflow, whose arguments are optional. */
record LoadedWorkflow(Workflow<String, MarkdownReport> workflow, List<String> notes)
    implements Launchable {
  static LoadedWorkflow of(Path file, Setup setup) {
    Skills skills = Skills.load(SearchPaths.of(setup));
    MarkdownWorkflow loaded = MarkdownWorkflow.load(file, skills);
    return new LoadedWorkflow(
        loaded.workflow(),
        Stream.concat(loaded.warnings().stream(), skills.problems().stream()).toList());
  }

  @Override
  public JsonNode input(Setup setup) {
    if (setup.goal().isPresent()) {
      return Launchable.super.input(setup);
    }
    return Inputs.given(setup)
        .map(given -> given.isTextual() ? given : TextNode.valueOf(given.toString()))
        .orElse(TextNode.valueOf(""));
  }

  /** The author's steps alone, without those that find rules and follow an answer up. */
  @Override
  public Validation validation() {
    Validation all = Launchable.super.validation();
    List<String> lines = all.outline().lines().toList();
    JsonNode steps = all.json().get("steps");
    ArrayNode own = all.json().putArray("steps");
    StringJoiner outline = new StringJoiner("\n");
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i).has("prompt")) {
        own.add(steps.get(i));
        outline.add(lines.get(i));
      }
    }
    return new Validation(all.problems(), all.notes(), all.json(), outline.toString());
  }

  @Override
  public Optional<String> stepName(String path) {
    return Optional.of(path)
        .filter(step -> !step.matches("project_rules|[^/]*\\.(?:before|outcome/files)"))
        .map(step -> step.replaceFirst("\\.outcome/.*", ""));
  }

  @Override
  public Optional<String> summary(RunResult<?> result) {
    if (result.status() != RunStatus.COMPLETED) {
      return Optional.empty();
    }
    MarkdownReport report = workflow.output().fromJson(Shape.toJson(result.output()));
    return Optional.of(
        report.steps().stream()
            .map(
                step ->
                    step.id()
                        + (step.done() ? ": done\n" : ": not applicable\n")
                        + Text.indent(step.summary(), 2))
            .collect(joining("\n")));
  }
}
