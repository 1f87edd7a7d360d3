package io.agentworkbench.templates.markdown;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.agent.Role;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.skills.RoleFile;
import io.agentworkbench.templates.skills.SearchPath;
import io.agentworkbench.templates.skills.Skills;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of docs/markdown.md. */
class MarkdownDocTest {
  @TempDir Path project;
  @TempDir Path home;

  private Path example(int index, String path) throws IOException {
    String page =
        Files.readString(Path.of(System.getProperty("workbench.root"), "docs/markdown.md"));
    String text =
        Pattern.compile("(?s)```markdown\n(.*?)```")
            .matcher(page)
            .results()
            .toList()
            .get(index)
            .group(1);
    Files.createDirectories(project.resolve(path).getParent());
    return Files.writeString(project.resolve(path), text);
  }

  @Test
  void theWorkflowMakesFourCalls() throws IOException {
    Path file = example(0, ".agents/workflows/mend.md");
    Path skill = Files.createDirectories(home.resolve(".claude/skills/systematic-debugging"));
    Files.writeString(skill.resolve("SKILL.md"), "Ask why.");
    FakeAgentRuntime agents = new FakeAgentRuntime();
    agents
        .on(request -> true)
        .writing("bugs.md", "A cookie.")
        .answerWith(request -> Map.of("status", "DONE", "summary", "Done.", "files", List.of()));

    try (Workbench workbench =
        Workbench.builder()
            .runtime(agents)
            .workspace(project)
            .store(RunStores.inMemory())
            .build()) {
      Skills skills = Skills.load(SearchPath.empty().withProject(project).withHome(home));
      MarkdownWorkflow mend = MarkdownWorkflow.load(file, skills);
      RunResult<MarkdownReport> result = workbench.run(mend.workflow(), "Login fails on Safari");

      assertThat(result.output().steps()).hasSize(4);
      assertThat(agents.requests().getFirst().prompt())
          .contains("Ask why.", "Never push.", "Safari");
      assertThat(agents.requests().getLast().commands()).containsExactly("mvn verify");
    }
  }

  @Test
  void theRoleIsReadOnly() throws IOException {
    Role role = RoleFile.read(example(1, ".claude/agents/reviewer.md")).role();

    assertThat(role.readOnly()).isTrue();
    assertThat(role.commands()).containsExactly("git diff");
  }

  @Test
  void theTaskIsTicked() throws IOException {
    Path file = example(2, "tasks.md");

    TaskList list = TaskList.read(file);
    TaskList.mark(file, list.find("2.1").orElseThrow(), Task.State.DONE);

    assertThat(file).hasContent(list.text().replace("[/]", "[x]"));
    assertThat(list.find("2.2").orElseThrow().dependsOn()).containsExactly("2.1");
  }
}
