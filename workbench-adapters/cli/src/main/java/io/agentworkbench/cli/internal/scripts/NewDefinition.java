package io.agentworkbench.cli.internal.scripts;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.cli.internal.Confirmations;
import io.agentworkbench.cli.internal.DefinitionFiles;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.internal.files.FileTimes;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.internal.yaml.Yaml;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A YAML or Markdown workflow behind the approval that a new script begins with. */
record NewDefinition(Launchable loaded, Workflow<?, ?> workflow) implements Launchable {
  /** {@code loaded} itself, unless its file or one that it calls was written from this time on. */
  static Launchable ifWrittenSince(Instant since, Launchable loaded, Optional<Path> file) {
    List<Path> fresh =
        Stream.concat(file.stream(), DefinitionFiles.of(loaded.workflow()))
            .distinct()
            .filter(it -> Files.isRegularFile(it) && !FileTimes.changed(it).isBefore(since))
            .toList();
    return fresh.isEmpty()
        ? loaded
        : new NewDefinition(loaded, confirmed(loaded.workflow(), fresh));
  }

  private static <I, O> Workflow<I, O> confirmed(Workflow<I, O> workflow, List<Path> files) {
    String text =
        files.stream().map(file -> "# " + file + "\n" + Yaml.text(file)).collect(joining("\n"));
    return Workflow.<I, O>define(
            workflow.name(),
            workflow.input(),
            workflow.output(),
            (flow, input) -> {
              flow.approval("confirm")
                  .question(files.getFirst() + " is new, and a model may have written it. Run it?")
                  .showing("script", Ref.of(text))
                  .showing("input", input);
              return flow.call("run", workflow, input);
            })
        .withVersion(workflow.version())
        .withDescription(workflow.description());
  }

  @Override
  public boolean needsConfirmation() {
    return true;
  }

  @Override
  public JsonNode input(Setup setup) {
    return loaded.input(setup);
  }

  @Override
  public List<String> notes() {
    return loaded.notes();
  }

  @Override
  public List<Role> roles() {
    return loaded.roles();
  }

  @Override
  public Optional<String> stepName(String path) {
    return loaded.stepName(path.replaceFirst("^run/", ""));
  }

  @Override
  public Optional<String> summary(RunResult<?> result) {
    return Confirmations.awaited(result).or(() -> loaded.summary(result));
  }
}
