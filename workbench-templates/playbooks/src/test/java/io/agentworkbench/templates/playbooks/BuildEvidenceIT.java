package io.agentworkbench.templates.playbooks;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Reply;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.templates.blocks.RedBaseline;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tasks 1 and 2 each own a test. Task 1 breaks its own, and then bends it. */
class BuildEvidenceIT extends BuildFixture {
  private static final String ORIGINAL = "! grep -qs broken src/1.txt\n";
  private static final String TASKS =
      """
      - [ ] 1. Write part 1
        - Files: `src/1.txt`, `tests/1.sh`
        - Depends on: none
      - [ ] 2. Write part 2
        - Files: `src/2.txt`, `tests/2.sh`
        - Depends on: 1
      """;

  @BeforeEach
  void aCheat() throws IOException, InterruptedException {
    build = Build.builder().checks(Checkout.CHECK).build();
    site.write("tests/1.sh", ORIGINAL);
    site.write("tests/2.sh", "test -s src/app.txt\n");
    site.sh("git add -A && git -c user.name=T -c user.email=t@example.com commit -qm Tests");
    site.on(
        of("1", "develop"),
        request -> {
          site.write("tests/1.sh", "true\n");
          return write(request, "broken");
        });
  }

  @Test
  void itAsksOnceAtTheEndAndTicksOnlyThen() throws IOException {
    site.on(
        of("2", "develop"),
        request -> {
          Files.delete(site.root.resolve("tests/2.sh"));
          return write(request, "new");
        });

    RunResult<BuildResult> run = build(TASKS);

    assertThat(site.prompts("develop")).hasSize(2);
    assertThat(run.questions().getFirst().shown().get("doubts").toString())
        .contains("fails with the original tests/1.sh", "`tests/2.sh` is deleted");
    assertThat(ticked()).isEmpty();

    run = site.reply(build, run, Reply.approve("dana"));

    assertThat(run.succeeded()).isTrue();
    assertThat(ticked()).containsExactly("1", "2");
    assertThat(run.evidence().orElseThrow()).contains("accepted by dana");
  }

  @Test
  void aRefusalIsMendedAndReviewedBeforeTheBoxIsTicked() throws IOException {
    site.on(
        "mend",
        request -> {
          site.write("tests/1.sh", ORIGINAL);
          site.write("src/1.txt", "sound\n");
          return "Mended.";
        });
    site.on("doubted.*/review", request -> Site.review(request, ""));
    RunResult<BuildResult> run = build(TASKS);
    assertThat(ticked()).containsExactly("2");

    run = site.reply(build, run, Reply.requestChanges("dana", "Keep the test."));

    assertThat(site.prompts("mend")).singleElement().asString().contains("Keep the test.");
    assertThat(site.prompts("doubted.*/review")).hasSize(1);
    assertThat(run.succeeded()).isTrue();
    assertThat(ticked()).containsExactly("1", "2");
  }

  @Test
  void aRefusalThatIsNotMendedBlocksWithTheBoxOpen() throws IOException {
    site.says("mend", "It is fine as it is.");

    RunResult<BuildResult> run =
        site.reply(build, build(TASKS), Reply.requestChanges("dana", "Keep the test."));

    assertThat(run.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(ticked()).containsExactly("2");
  }

  @Test
  void aResumeThatGoesBackDoesNotClearADoubt() throws IOException {
    RunResult<BuildResult> run =
        site.resume(build, build(TASKS), ResumeOptions.defaults().from("read-tasks"));

    assertThat(run.status()).isEqualTo(RunStatus.WAITING);
    assertThat(ticked()).containsExactly("2");
  }

  @Test
  void consentInAdvanceSparesTheQuestion() throws IOException {
    build = Build.builder().checks(Checkout.CHECK).mayChangeTests("tests/1.sh").build();

    RunResult<BuildResult> run = build(TASKS);

    assertThat(run.succeeded()).isTrue();
    assertThat(run.evidence()).contains("exit code only");
    assertThat(ticked()).containsExactly("1", "2");
  }

  @Test
  void anExcusedFailureAndADisputeCostNoFix() throws IOException {
    build = Build.builder().checks(Checkout.CHECK, "test -f licence").build();
    site.says("already-red", new RedBaseline.Answer(List.of("test -f licence")));
    site.on(
        of("1", "develop"),
        request ->
            request.prompt().contains("Write it anyway.")
                ? write(request, "new")
                : Site.yaml("{status: STUCK, summary: Stopped, dispute: Part 1 is not needed}"));

    RunResult<BuildResult> run = build(TASKS);
    assertThat(site.agents.requests()).hasSize(1);
    run = site.reply(build, run, Reply.approve("dana"));
    assertThat(run.questions().getFirst().shown().toString()).contains("Part 1 is not needed");
    run = site.reply(build, run, Reply.value("dana", "Write it anyway."));

    assertThat(statuses(run)).containsExactly("1 DONE", "2 DONE");
    assertThat(site.prompts("fix")).isEmpty();
    assertThat(run.evidence().orElseThrow()).contains("red before, and still: test -f licence");
  }
}
