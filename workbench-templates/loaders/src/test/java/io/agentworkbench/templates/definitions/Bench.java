package io.agentworkbench.templates.definitions;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** An engine on a temporary folder, with fake agents and a journal that outlives it. */
final class Bench {
  final FakeAgentRuntime agents = new FakeAgentRuntime();
  final Path root;

  Bench(Path root) {
    this.root = root;
  }

  WorkbenchBuilder engine() {
    return Workbench.builder()
        .runtime(agents)
        .store(RunStores.journal(root.resolve("state")))
        .workspace(write("project/README", "").getParent());
  }

  Path write(String path, String text) {
    try {
      Path file = root.resolve(path);
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  RunResult<JsonNode> run(String yaml) {
    return run(engine(), YamlWorkflows.create().parse(yaml, "f.yaml"), "{}");
  }

  static RunResult<JsonNode> run(
      WorkbenchBuilder engine, Workflow<JsonNode, JsonNode> workflow, String input) {
    try (Workbench workbench = engine.build()) {
      return workbench.run(workflow, json(input));
    }
  }

  /** Replies to the one open question, and resumes. */
  static <O> RunResult<O> reply(
      Workbench workbench, Workflow<?, O> workflow, RunResult<?> run, Reply reply) {
    assertThat(run.questions()).as("questions of %s", run.failures()).hasSize(1);
    workbench.answer(run.runId(), run.questions().getFirst().id(), reply);
    return workbench.resume(workflow, run.runId()).await();
  }

  /** A value written in YAML, which needs fewer quotes than JSON. */
  static JsonNode json(String yaml) {
    return Yaml.parse(yaml, "value").json();
  }

  static String failures(RunResult<?> run) {
    return run.failures().stream().map(Failure::toString).collect(joining("\n"));
  }

  /** The YAML block of a page of the manual that starts with this name. */
  static String documented(String page, String name) {
    String text = Yaml.text(Path.of(System.getProperty("workbench.root"), "docs", page));
    int start = text.indexOf("```yaml\nname: " + name + "\n");
    assertThat(start).as("%s in %s", name, page).isPositive();
    return text.substring(text.indexOf('\n', start) + 1, text.indexOf("```\n", start));
  }
}
