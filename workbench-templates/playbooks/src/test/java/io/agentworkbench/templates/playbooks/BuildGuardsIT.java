package io.agentworkbench.templates.playbooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.templates.blocks.RedBaseline;
import io.agentworkbench.testing.FakeClock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Agents that lie, break things, write where they may not, or answer with junk. */
class BuildGuardsIT extends BuildFixture {
  @Test
  void aClaimWithoutAChangeTicksNothing() throws Exception {
    site.says("develop", DONE);

    assertThat(build(task(1, "none")).output().failures())
        .singleElement()
        .asString()
        .contains("none of the task's files has changed");
    assertThat(ticked()).isEmpty();
  }

  @Test
  void anAgentCannotTickItsBoxInAnIgnoredFolder() throws Exception {
    site.write(".gitignore", "plans/\n");
    site.write("plans/tasks.md", task(1, "none") + task(2, "1"));
    site.on(
        of("2", "(develop|fix)"),
        request -> {
          site.write("plans/tasks.md", site.read("plans/tasks.md").replace("[ ]", "[x]"));
          return DONE;
        });

    assertThat(statuses(site.run(build, BuildRequest.of("plans/tasks.md"))))
        .containsExactly("1 DONE", "2 FAILED");
    assertThat(site.read("plans/tasks.md")).contains("[x] 1.", "[ ] 2.");
  }

  @Test
  void aClaimThatNothingHadToChangeNeedsTheReviewersWord() throws Exception {
    JsonNode unchanged = Site.yaml("{status: NO_CHANGE_NEEDED, summary: It is there}");
    site.says("(develop|fix)", unchanged);
    site.on(of("2", "review"), request -> Site.review(request, "complete: false"));

    assertThat(statuses(build(task(1, "none"), task(2, "none"))))
        .containsExactly("1 DONE", "2 FAILED");
  }

  @Test
  void redChecksAreLaidAtTheRightTasksDoorAndItsChangesAreKept() throws Exception {
    site.write("src/2.txt", "the user's unsaved line\n");
    site.on(
        "(develop|fix)",
        request -> write(request, request.prompt().contains("\nTask 2:") ? "broken" : "new"));

    RunResult<BuildResult> run = build(task(1, "none"), task(2, "none"), task(3, "none"));

    assertThat(statuses(run)).containsExactly("1 DONE", "2 FAILED", "3 DONE");
    assertThat(site.prompts("fix"))
        .singleElement()
        .asString()
        .contains("failed checks", "\nTask 2:");
    assertThat(site.read("src/2.txt")).isEqualTo("the user's unsaved line\n");
    assertThat(site.read("src/3.txt")).isEqualTo("new\n");
    String kept = run.output().tasks().get(1).detail().replaceFirst(".* were moved to ", "");
    assertThat(Path.of(kept, "src/2.txt")).hasContent("broken");
    try (Workbench workbench = site.workbench()) {
      assertThat(workbench.prune(Duration.ZERO)).isEmpty();
      Files.delete(Path.of(kept, "src/2.txt"));
      assertThat(workbench.prune(Duration.ZERO)).as("task 3's came back").hasSize(1);
    }
  }

  @Test
  void aFixForRedChecksIsReviewedAndCheckedAgain() throws Exception {
    site.on("develop", request -> write(request, "broken"));

    assertThat(build(task(1, "none")).succeeded()).isTrue();
    assertThat(site.prompts("review")).hasSize(2).last().asString().contains("+mended");
  }

  @Test
  void aFailedTaskIsUndoneToWhatEarlierTasksLeft() throws Exception {
    site.on(
        of("1", "develop"),
        request -> {
          site.sh(
              "mkdir src/lib && echo one > src/lib/tool.sh && chmod +x src/lib/tool.sh && ln -s app.txt src/link");
          return DONE;
        });
    site.on(
        of("2", "develop"),
        request -> {
          site.sh(
              "rm -r src/lib src/app.txt src/link && ln -s .. src/lib && mkdir src/app.txt && echo x > src/app.txt/文");
          return Site.yaml("{status: STUCK, summary: Lost}");
        });

    build(task(1, "none").replace("src/1.txt", "src/"), task(2, "1").replace("src/2.txt", "src"));

    site.sh(
        "test -x src/lib/tool.sh && test ! -L src/lib && test -L src/link && test \"$(cat src/link)\" = old");
    assertThat(ticked()).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"tasks.md", "requirements.md", "memory/INDEX.md", ".agents/workbench.yaml"})
  void evenTheWidestScopeLeavesOutWhatJudgesTheWork(String path) throws Exception {
    site.write("requirements.md", "Do it.\n");
    site.on(
        "develop",
        request -> {
          site.write(path, "- [x] 1. All done\n");
          return write(request, "new");
        });

    RunResult<BuildResult> run = build(task(1, "none").replace("src/1.txt", "."));

    assertThat(run.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(run.failures())
        .extracting(Failure::kind, Failure::detail)
        .contains(tuple(Failure.Kind.BREACH, path));
  }

  @Test
  void aWriteOutsideTheTasksFilesBlocksTheRun() throws Exception {
    site.on(
        "develop",
        request -> {
          site.write("src/app.txt", "mine now\n");
          return write(request, "new");
        });

    assertThat(build(task(1, "none")).status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(ticked()).isEmpty();
  }

  @Test
  void aNeighboursWriteAfterTheReviewIsReviewedToo() throws Exception {
    CountDownLatch began = new CountDownLatch(1);
    CountDownLatch reviewed = new CountDownLatch(1);
    site.whenFinished("/review", reviewed::countDown);
    site.on(
        of("1", "develop"),
        request -> {
          began.await();
          return write(request, "new");
        });
    // The engine cannot tell this write from one by task 1, which it overlaps.
    site.on(
        of("2", "develop"),
        request -> {
          began.countDown();
          reviewed.await();
          site.write("src/1.txt", "smuggled\n");
          return write(request, "new");
        });
    site.on("confirm.*/review", request -> Site.review(request, "complete: false"));

    RunResult<BuildResult> run = build(task(1, "none"), task(2, "none"));

    assertThat(site.prompts("confirm.*/review")).singleElement().asString().contains("+smuggled");
    assertThat(statuses(run)).containsExactly("1 FAILED", "2 DONE");
  }

  @Test
  void junkASkippedFileAndAHangEachFailOnlyTheirTask() throws Exception {
    build = Build.builder().checks(Site.CHECK).timeBudget(Duration.ofHours(1)).build();
    site.says(of("1", "develop"), "All done, boss!");
    site.on(
        of("2", "review"), request -> Site.review(request, "complete: true, filesReviewed: []"));
    FakeClock clock = new FakeClock();
    site.on(
        of("4", "develop"),
        request -> {
          write(request, "half");
          clock.advance(Duration.ofHours(2));
          return new LinkedBlockingQueue<>().take();
        });
    site.host = engine -> engine.clock(clock);

    RunResult<BuildResult> run =
        build(task(1, "none"), task(2, "none"), task(3, "none"), task(4, "3"));

    assertThat(statuses(run)).containsExactly("1 FAILED", "2 FAILED", "3 DONE", "4 FAILED");
    assertThat(run.failures())
        .extracting(Failure::kind)
        .contains(Failure.Kind.INVALID_ANSWER, Failure.Kind.REJECTED, Failure.Kind.TIMEOUT);
    assertThat(run.output().changedFiles()).containsExactly("src/3.txt", "tasks.md");
  }

  @Test
  void checksThatWereRedFromTheStartCostOneGroup() throws Exception {
    site.says("already-red", new RedBaseline.Answer(List.of()));
    site.write("src/app.txt", "broken\n");
    build = Build.builder().checks(Site.CHECK).concurrency(1).build();

    RunResult<BuildResult> run = build(task(1, "none"), task(2, "none"));

    assertThat(statuses(run)).containsExactly("1 FAILED", "2 NOT_STARTED");
    assertThat(run.output().failures().getLast()).contains("before any task began");
  }

  @Test
  void withoutAnyCheckNothingIsSpent() throws Exception {
    build = Build.builder().build();

    assertThat(build(task(1, "none")).failures().getFirst().message())
        .contains("no check", "--check");
    assertThat(site.agents.requests()).isEmpty();
  }

  @Test
  void aListCannotGiveAwayFilesOutsideTheProject() throws Exception {
    RunResult<BuildResult> run = build(task(1, "none").replace("src/1.txt", "../other.txt"));

    assertThat(run.failures().getFirst().message()).contains("tasks.md:1", "../other.txt");
  }

  @Test
  void checksThatATaskHasMadeWriteOutsideItsFilesBlockTheRun() throws Exception {
    site.write("src/1.txt", "true\n");
    build = Build.builder().checks("sh src/1.txt").build();
    site.on("develop", request -> write(request, "echo mine now > src/app.txt"));

    RunResult<BuildResult> run = build(task(1, "none"));

    assertThat(run.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(run.failures().toString()).contains("src/app.txt");
    assertThat(ticked()).isEmpty();
  }

  @Test
  void aReviewThatIsTriedAgainTicksNothingForWorkThatHasLeftTheTree() throws Exception {
    site.on("develop", request -> write(request, "broken"));
    site.says("fix-round.*/review", "junk");
    RunResult<BuildResult> run = build(task(1, "none"));
    assertThat(statuses(run)).containsExactly("1 FAILED");
    site.on("review", request -> Site.review(request, "complete: true"));

    run = site.resume(build, run, ResumeOptions.defaults().retryingFailed());

    assertThat(statuses(run)).containsExactly("1 FAILED");
    assertThat(ticked()).isEmpty();
  }
}
