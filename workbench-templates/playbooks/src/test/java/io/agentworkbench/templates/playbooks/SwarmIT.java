package io.agentworkbench.templates.playbooks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.blocks.RedBaseline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SwarmIT {
  private static final String SPLIT =
      """
      {reason: Two parts, requirements: [Dates are ISO, It prints], contract: 'date()', workers: [
        {name: a, task: Parse dates, files: [src/a], requirements: [R1]},
        {name: b, task: Print, files: [src/b], requirements: [R2]}]}""";
  private static final String MET =
      "requirements: [{id: R1, met: true, evidence: e}, {id: R2, met: true, evidence: e}]";

  private final Workflow<String, SwarmResult> swarm = Swarm.builder().checks(Site.CHECK).build();
  private Site site;

  @BeforeEach
  void honestAgents(@TempDir Path folder) throws IOException, InterruptedException {
    site = new Site(folder);
    site.says("split", Site.yaml(SPLIT));
    works("a", "src/a/x.txt", "new", "");
    works("b", "src/b/x.txt", "new", "");
    site.says("mend", "Mended");
    reconciles("");
  }

  @Test
  void workersOverlapAndTheirLessonsAreSavedOnceTheWorkIsAccepted() throws IOException {
    Lessons.of(site.root).add(new Lesson("Mind zones", List.of("date"), "Use UTC."));
    CountDownLatch both = new CountDownLatch(2);
    site.on(
        "work",
        request -> {
          both.countDown();
          assertThat(both.await(30, TimeUnit.SECONDS)).isTrue();
          String name = request.step().contains("[a]") ? "a" : "b";
          site.write("src/" + name + "/x.txt", "new");
          return Site.yaml(
              "{summary: s, conflicts: [], learned: {lessons: [{summary: From "
                  + name
                  + ", tags: [t], text: t}]}}");
        });

    SwarmResult result = site.run(swarm, "Report").output();

    assertThat(result.changedFiles())
        .isEqualTo(Map.of("a", List.of("src/a/x.txt"), "b", List.of("src/b/x.txt")));
    assertThat(site.prompts("work")).filteredOn(prompt -> prompt.contains("Use UTC.")).hasSize(1);
    assertThat(Lessons.of(site.root).index())
        .extracting(Lessons.Entry::summary)
        .containsExactly("Mind zones", "From a", "From b");
  }

  @Test
  void aSplitWithSharedFilesGoesBackAndNotSplittingIsAnAnswer() {
    site.says(
        "split",
        Site.yaml(SPLIT.replace("src/b", "src")),
        Site.yaml(
            "{reason: Small, requirements: [One, Two], contract: '', workers: [{name: a, task: All, files: ['.'], requirements: [R1, R2]}]}"));

    assertThat(site.run(swarm, "Report").output().changedFiles()).containsOnlyKeys("a");
    assertThat(site.prompts("split").getLast()).contains("a and b overlap");
  }

  @Test
  void aConflictIsSettledByARequirementOrAPersonAndNotByAVote() {
    works("a", "src/a/x.txt", "new", "Which date format, Which colour");
    reconciles(
        "rulings: [{conflict: C1, decision: ISO, requirement: R1}, {conflict: C2, decision: Blue, requirement: Most prefer it}]");

    RunResult<SwarmResult> run = site.run(swarm, "Report");
    assertThat(run.questions())
        .singleElement()
        .extracting(Question::text)
        .asString()
        .contains("Which colour");
    run = site.reply(swarm, run, Reply.value("tester", "Green"));

    assertThat(site.prompts("mend"))
        .singleElement()
        .asString()
        .contains("Decided by tester: Green");
    assertThat(run.output().conflicts())
        .containsExactly(
            "C1. a: Which date format Decided by R1: ISO",
            "C2. a: Which colour Decided by tester: Green");
  }

  @Test
  void aWriteInTheFilesOfAWorkerThatHasFinishedGoesToAPerson() {
    CountDownLatch began = new CountDownLatch(1);
    CountDownLatch finished = new CountDownLatch(1);
    site.whenFinished("workers[a]/diff", finished::countDown);
    site.on(
        "workers\\[a\\]/work",
        request -> {
          began.await();
          return Site.yaml("{summary: s, conflicts: []}");
        });
    site.on(
        "workers\\[b\\]/work",
        request -> {
          began.countDown();
          finished.await();
          site.write("src/a/x.txt", "smuggled");
          return Site.yaml("{summary: s, conflicts: []}");
        });
    reconciles("rulings: [{conflict: C1, decision: Fine, requirement: R1}]");

    assertThat(site.run(swarm, "Report").questions())
        .singleElement()
        .extracting(Question::text)
        .asString()
        .contains("src/a/x.txt");
  }

  @Test
  void redChecksBlockWhateverTheCoordinatorSays() {
    works("a", "src/a/x.txt", "broken", "");

    RunResult<SwarmResult> run = site.run(swarm, "Report");

    assertThat(run.failures()).extracting(Failure::kind).containsExactly(Failure.Kind.GATE);
    assertThat(site.prompts("mend")).hasSize(2);
  }

  @Test
  void aRequirementThatWasNotJudgedAndAnEmptyDiffAreNoPass() {
    site.says("work", Site.yaml("{summary: All done, conflicts: []}"));
    reconciles("requirements: [{id: R1, met: true, evidence: e}]");

    assertThat(site.run(swarm, "Report").failures())
        .singleElement()
        .extracting(Failure::detail)
        .asString()
        .contains("R2 was not judged", "nothing has been changed");
  }

  @Test
  void aMendThatChangesNothingGetsNoSecondOpinion() {
    reconciles("findings: [" + Site.finding("P0", "It loses data") + "]");
    site.on(
        "mend",
        request -> {
          reconciles("");
          return "Mended";
        });

    assertThat(site.run(swarm, "Report").failures())
        .singleElement()
        .extracting(Failure::detail)
        .asString()
        .contains("It loses data");
    assertThat(site.prompts("reconcile")).hasSize(1);
  }

  @Test
  void aWriteThatIsNobodysBlocksTheRun() {
    works("b", "src/app.txt", "mine", "");

    assertThat(site.run(swarm, "Report").failures())
        .extracting(Failure::kind)
        .contains(Failure.Kind.BREACH);
  }

  @Test
  void aConflictWithTheOwnerIsMendedAndReconciledAgain() throws IOException {
    site.options = RunOptions.defaults();
    works("a", "src/a/x.txt", "new\n", "");
    site.on(
        "workers\\[b\\]/work",
        request -> {
          site.write("src/a/x.txt", "owner\n");
          return Site.yaml("{summary: s, conflicts: []}");
        });
    site.on(
        "merge",
        request ->
            Files.writeString(request.workspace().resolve("src/a/x.txt"), "owner\nnew\n")
                .toString());

    assertThat(site.run(swarm, "Report").succeeded()).isTrue();

    assertThat(site.prompts("reconcile")).hasSize(2);
    assertThat(site.read("src/a/x.txt")).isEqualTo("owner\nnew\n");
  }

  @Test
  void anUnrelatedFailureIsAskedAboutBeforeTheSplitAndStartsNoMend() throws IOException {
    site.write("src/app.txt", "broken\n");
    site.says("already-red", new RedBaseline.Answer(List.of(Site.CHECK)));

    RunResult<SwarmResult> run = site.run(swarm, "Report");
    assertThat(site.prompts("split")).isEmpty();
    run = site.reply(swarm, run, Reply.approve("dana"));

    assertThat(run.succeeded()).isTrue();
    assertThat(run.evidence().orElseThrow()).contains("red before, and still");
    assertThat(site.prompts("mend")).isEmpty();
  }

  @Test
  void theDisputesOfAWorkerAndOfTheMenderGoToTheUser() {
    site.says(
        "workers\\[b\\].*/work",
        Site.yaml("{summary: s, conflicts: [], dispute: Nothing is to print}"),
        Site.yaml("{summary: s, conflicts: []}"));
    works("a", "src/a/x.txt", "broken", "");
    site.on(
        "mend",
        request -> {
          if (!request.prompt().contains("The check is right.")) {
            return "DISPUTE: the check is too strict.";
          }
          site.write("src/a/x.txt", "new");
          return "Mended";
        });

    RunResult<SwarmResult> run = site.run(swarm, "Report");
    assertThat(run.questions().getFirst().shown().toString()).contains("Nothing is to print");
    run = site.reply(swarm, run, Reply.value("dana", "Then print nothing."));
    assertThat(site.prompts("work").getLast()).contains("Then print nothing.");
    assertThat(run.questions().getFirst().shown().toString()).contains("too strict");

    assertThat(site.reply(swarm, run, Reply.value("dana", "The check is right.")).succeeded())
        .isTrue();
  }

  @Test
  void onlyATestThatTheUserHasNamedMayGoWithoutAQuestion() throws Exception {
    site.on(
        "workers\\[b\\]/work",
        request -> {
          Files.delete(site.root.resolve("src/b/test.sh"));
          return Site.yaml("{summary: s, conflicts: []}");
        });
    site.write("src/b/test.sh", "true\n");
    site.sh("git add -A && git -c user.name=T -c user.email=t@example.com commit -qm Test");
    assertThat(site.run(swarm, "Report").questions().getFirst().shown().toString())
        .contains("src/b/test.sh");

    site.write("src/b/test.sh", "true\n");
    assertThat(
            site.run(
                    Swarm.builder().checks(Site.CHECK).mayChangeTests("src/b/**").build(), "Report")
                .succeeded())
        .isTrue();
  }

  private void works(String worker, String path, String text, String conflicts) {
    site.on(
        "workers\\[" + worker + "\\]/work",
        request -> {
          Path file = request.workspace().resolve(path);
          Files.createDirectories(file.getParent());
          Files.writeString(file, text);
          return Site.yaml("{summary: s, conflicts: [" + conflicts + "]}");
        });
  }

  private void reconciles(String fields) {
    site.on(
        "reconcile",
        request ->
            ((ObjectNode) Site.review(request, MET + ", rulings: [], newConflicts: []"))
                .setAll((ObjectNode) Site.yaml("{" + fields + "}")));
  }
}
