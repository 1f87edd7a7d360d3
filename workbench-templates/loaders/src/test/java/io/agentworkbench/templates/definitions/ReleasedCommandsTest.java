package io.agentworkbench.templates.definitions;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Action;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Waiting runs in which release 0.1.0 stored the results of commands, with their streams as one.
 * They must go on without repeating a call: mend the code, and never change these files or steps.
 */
class ReleasedCommandsTest {
  private static final Path STORED = Path.of("src/test/resources/journals/commands-0.1.0");
  private static final List<String> PRINT = List.of("sh", "-c", "echo warning >&2; echo main");

  record Build(String name, CommandResult result) {}

  private static final Action<String, Build> BUILD =
      Action.of(
          "build",
          String.class,
          Build.class,
          (name, context) -> new Build(name, context.execute(PRINT)));

  static final Workflow<String, String> JAVA =
      Workflow.define(
          "java",
          String.class,
          String.class,
          (flow, name) -> {
            Ref<CommandResult> branch = flow.command("branch", Ref.of(PRINT));
            Ref<Build> build = flow.task("build", BUILD, name);
            flow.agent("explain").prompt("Explain.").with("branch", branch).with("build", build);
            flow.artifact("branch.json", branch);
            flow.approval("ship").showing("branch", branch);
            return branch.map(CommandResult::output);
          });

  static final Workflow<JsonNode, JsonNode> YAML =
      YamlWorkflows.create()
          .parse(
              """
      name: yaml
      steps:
        - {id: branch, command: [sh, -c, "echo warning >&2; echo main"]}
        - agent: Explain ${branch.output}.
        - approval: Ship.
      output: ${branch.output}
      """,
              "w.yaml");

  @TempDir Path state;

  @Test
  void theyGoOnWithTheValuesThatTheirStepsHaveSeen() throws IOException {
    try (Stream<Path> files = Files.walk(STORED)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, state.resolve(STORED.relativize(file)));
      }
    }
    FakeAgentRuntime agents = new FakeAgentRuntime();
    try (Workbench workbench =
        Workbench.builder().store(RunStores.journal(state)).runtime(agents).build()) {
      for (Workflow<?, ?> workflow : List.of(JAVA, YAML)) {
        String run = workflow.name();
        assertThat(workbench.previewResume(workflow, run, ResumeOptions.defaults())).isEmpty();
        workbench.answer(
            run, workbench.result(run).questions().getFirst().id(), Reply.approve("dev"));
        assertThat(Shape.toJson(workbench.resume(workflow, run).await().output()).asText())
            .isEqualTo("warning\nmain\n");
      }
    }
    assertThat(agents.requests()).isEmpty();
  }
}
