package io.agentworkbench.templates.playbooks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.blocks.Severity;
import io.agentworkbench.testing.FakeAgentRuntime;
import io.agentworkbench.testing.FakeRule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A real git repository with scripted agents, in which one run is made and resumed. */
final class Checkout {
  /** Each file in tests/ is a script that must pass. */
  static final String CHECK = "for t in tests/*.sh; do sh \"$t\" || exit 1; done";

  private static final YAMLMapper YAML = new YAMLMapper();

  final Path root;
  final FakeAgentRuntime agents = new FakeAgentRuntime();
  private final RunStore store;

  Checkout(Path folder) throws IOException, InterruptedException {
    root = Files.createDirectories(folder.resolve("repo")).toRealPath();
    store = RunStores.journal(folder.resolve("state"));
    write("app.txt", "old\n");
    write("tests/old.sh", "test -s app.txt\n");
    sh(
        "git init -q -b main && git config user.name T && git config user.email t@example.com"
            + " && git config commit.gpgsign false && git add -A && git commit -qm Start");
  }

  static JsonNode yaml(String text) {
    try {
      return YAML.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A review that covers the diff that it was shown. */
  static FakeRule.Responder review(String... issues) {
    List<Finding> findings =
        Stream.of(issues)
            .map(issue -> new Finding("", Severity.P1, "app.txt", 1, issue, "seen", "mend", ""))
            .toList();
    return request ->
        new ReviewAnswer(
            "Read it all.",
            Shape.listOf(String.class).fromJson(request.data().get("changed files")),
            findings);
  }

  /** In place, where a test can play the agents and look at a blocked run's files. */
  <I, O> RunResult<O> run(Workflow<I, O> workflow, I input) {
    return run(workflow, input, RunOptions.defaults().inPlace());
  }

  <I, O> RunResult<O> run(Workflow<I, O> workflow, I input, RunOptions options) {
    try (Workbench engine = engine()) {
      return engine.run(workflow, input, options.withId("r" + (store.runs().size() + 1)));
    }
  }

  <O> RunResult<O> resume(Workflow<?, O> workflow, RunResult<O> run, Reply... replies) {
    try (Workbench engine = engine()) {
      for (Reply reply : replies) {
        engine.answer(run.runId(), run.questions().getFirst().id(), reply);
      }
      return engine.resume(workflow, run.runId()).await();
    }
  }

  <O> RunResult<O> resumeFrom(String step, Workflow<?, O> workflow, RunResult<O> run) {
    try (Workbench engine = engine()) {
      return engine.resume(workflow, run.runId(), ResumeOptions.defaults().from(step)).await();
    }
  }

  /** The ids of the agent steps so far, in order. */
  List<String> steps() {
    return agents.requests().stream()
        .map(request -> StepPaths.plain(request.step()).replaceFirst(".*/", ""))
        .toList();
  }

  void write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text);
  }

  String read(String path) throws IOException {
    return Files.readString(root.resolve(path));
  }

  String sh(String line) throws IOException, InterruptedException {
    Process shell =
        new ProcessBuilder("sh", "-c", line)
            .directory(root.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.waitFor()).as(output).isZero();
    return output;
  }

  Workbench engine() {
    return Workbench.builder().runtime(agents).workspace(root).store(store).build();
  }
}
