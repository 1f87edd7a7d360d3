package io.agentworkbench.templates.playbooks;

import static io.agentworkbench.templates.playbooks.UsualAnswers.TEST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.tasks.TaskList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The main path of the two playbooks that work test first. {@link TestFirstIT} has the rest. */
class TestFirstTest {
  private final Everyday.Builder everyday = Everyday.builder().checks(Checkout.CHECK);
  private Checkout repo;

  @BeforeEach
  void checkOut(@TempDir Path folder) throws Exception {
    repo = new Checkout(folder);
    UsualAnswers.add(repo.agents);
  }

  @Test
  void aFeatureGoesThroughEveryStageAndOnlyAddsToTheUsersNotes() throws IOException {
    String mine = "\uFEFF# Mein Plan\r\n\r\n- [ ] The checks pass\r\n- [ ] Grüße";
    repo.write("task_plan.md", mine);

    RunResult<TestedChange> run =
        repo.run(everyday.featureDevelopment(), FeatureRequest.of("Greet\n- [x] <b>now</b>"));

    assertThat(run.output())
        .isEqualTo(new TestedChange("Read it all.", List.of(TEST), List.of("app.txt", TEST), 0));
    assertThat(repo.steps())
        .containsExactly(
            "plan", "brainstorm", "design", "write-test", "implement", "verify", "review");
    assertThat(repo.agents.requests("plan").getFirst().prompt()).contains("Grüße");
    String plan = repo.read("task_plan.md");
    assertThat(plan).startsWith(mine).contains("\\<b>now").doesNotContainPattern("(?<!\r)\n");
    assertThat(TaskList.parse("", plan).tasks())
        .extracting(task -> task.state().name())
        .containsExactly("OPEN", "OPEN", "DONE", "DONE", "DONE", "DONE", "DONE", "DONE");
    assertThat(repo.read("findings.md")).contains("It is text", "Generate it");
    assertThat(repo.read("progress.md"))
        .containsSubsequence("exited with 0", "exited with 1", "exited with 0", "## Done: Greet");
  }

  @Test
  void aBugIsRecordedReproducedFixedAndArchivedWithItsTime() throws IOException {
    var bugFix = Everyday.builder().checks(Checkout.CHECK).notesFolder("docs/notes").bugFix();
    RunResult<TestedChange> run = repo.run(bugFix, "It says old");

    assertThat(run.output().changedFiles()).containsExactly("app.txt", TEST);
    assertThat(repo.steps()).containsExactly("diagnose", "write-test", "fix", "review");
    assertThat(repo.read("docs/notes/bugs.md"))
        .contains(
            "**Symptom:** It says old",
            "**Cause:** Line 1 is stale",
            "**Reproduction:** cat app.txt",
            "- [x] The bug is fixed")
        .containsPattern("## Fixed: Greet\\s+<!--.*-->\n\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}Z, run `r1`");
  }

  @Test
  void withoutChecksOrWithNotesThatCannotBeKeptNoAgentIsPaid() throws IOException {
    assertThat(repo.run(Everyday.builder().bugFix(), "x").failures().toString())
        .contains("--check");
    Files.write(repo.root.resolve("bugs.md"), new byte[] {'a', (byte) 0xE9});
    assertThat(repo.run(everyday.bugFix(), "x").failures().toString()).contains("bugs.md", "UTF-8");
    Files.createSymbolicLink(repo.root.resolve("task_plan.md"), Path.of("app.txt"));
    assertThat(repo.run(everyday.bugFix(), "x").failures().toString())
        .contains("task_plan.md", "symbolic link");
    assertThat(repo.steps()).isEmpty();
    assertThatThrownBy(() -> everyday.notesFolder("../notes"))
        .hasMessageContaining("inside the workspace");
  }

  @Test
  void anEmptyCommandIsNoCheck() {
    assertThatThrownBy(() -> Everyday.builder().checks(" ")).hasMessageContaining("empty command");
    assertThatThrownBy(() -> Goal.builder().checks("")).hasMessageContaining("empty command");
  }
}
