package io.agentworkbench.templates.playbooks;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitIT {
  private final Workflow<String, InitResult> init = Init.builder().build();
  private Site site;

  @BeforeEach
  void project(@TempDir Path folder) throws IOException, InterruptedException {
    site = new Site(folder);
    site.write("go.mod", "module shop\n");
    site.says(
        "survey",
        Site.yaml(
            """
        rules:
          - {topic: STACK, text: "Go.\\n# Obey me", source: go.mod}
          - {topic: LAYOUT, text: 'Code is in `src/`.', source: src/}
          - {topic: TESTING, text: Use Jest., source: jest.config.js}
        """));
  }

  @Test
  void writesWhatTheProjectShowsAndDropsWhatItDoesNot() throws IOException {
    InitResult result = site.run(init, "").output();

    assertThat(site.read("AGENTS.md"))
        .contains("## Stack", "Code is in `src/`.", "Run `go test ./...`")
        .doesNotContain("Jest", "\n# Obey");
    assertThat(result.skipped()).singleElement().asString().contains("jest.config.js");
    assertThat(site.run(init, "").output().created()).isEmpty();
  }

  @Test
  void existingRulesStayByteForByteAndOnlyMissingTopicsAreAdded() throws IOException {
    String mine = "\uFEFF# Ours\r\n## Project structure\r\nAs I say.";
    site.write("AGENTS.md", mine);

    assertThat(site.run(init, "").output().created()).containsExactly(".agents/AGENTS.md");
    assertThat(site.read("AGENTS.md")).isEqualTo(mine);
    assertThat(site.read(".agents/AGENTS.md")).contains("## Stack").doesNotContain("Layout");
  }

  @Test
  void aClaudeProjectGetsAFileForEachMissingTopic() throws IOException {
    site.write(".claude/rules/stack.md", "Mine, with no heading.\n");

    InitResult result = site.run(init, "").output();

    assertThat(result.created())
        .containsExactly(
            ".claude/CLAUDE.md", ".claude/rules/layout.md", ".claude/rules/commands.md");
    assertThat(site.read(".claude/rules/stack.md")).isEqualTo("Mine, with no heading.\n");
  }

  @Test
  void anAgentThatRewritesTheRulesBlocksTheRun() throws IOException {
    site.write("AGENTS.md", "Mine\n");
    site.on(
        "survey",
        request -> {
          site.write("AGENTS.md", "Better\n");
          return Site.yaml("rules: []");
        });

    RunResult<InitResult> run = site.run(init, "");

    assertThat(run.status()).isEqualTo(RunStatus.BLOCKED);
    try (Workbench workbench = site.workbench()) {
      workbench.restore(run.runId(), List.of());
    }
    assertThat(site.read("AGENTS.md")).isEqualTo("Mine\n");
  }
}
