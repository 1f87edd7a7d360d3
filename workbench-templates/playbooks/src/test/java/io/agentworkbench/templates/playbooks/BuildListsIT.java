package io.agentworkbench.templates.playbooks;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Lists as people and other tools write them, and builds that follow one another. */
class BuildListsIT extends BuildFixture {
  @Test
  void thePlannerAddsToTheListsOrderAndCannotTakeFromIt() throws Exception {
    site.says(
        "plan",
        Site.yaml("jobs: [{tasks: ['1.1'], files: [src], after: ['1.2']}]"),
        Site.yaml(
            """
            jobs:
              - {tasks: ['1.2'], files: [src/1.2.txt], after: []}
              - {tasks: ['1.1'], files: [src/1.1.txt], after: []}
              - {tasks: ['1.3', '1.4'], files: ['src/*.txt'], after: ['1.2']}
            """));

    RunResult<BuildResult> run =
        build(
            "## 1. Core\n- [ ] 1.1 Model\n- [ ] 1.2 Store (depends on 1.1)\n- [ ] 1.3 Red test\n- [ ] 1.4 Make it green\n- [ ] 1.5 Forgotten\n");

    assertThat(site.prompts("plan").getLast()).contains("1.1 -> 1.2 -> 1.1");
    assertThat(run.output().groups())
        .containsExactly(List.of("1.1"), List.of("1.2"), List.of("1.3", "1.4"), List.of("1.5"));
    assertThat(ticked()).hasSize(5);
  }

  @Test
  void theOrderIsTheFilesUnlessThePlannerReadsAnotherAndItIsShownFirst() throws Exception {
    site.says(
        "plan",
        Site.yaml("jobs: [{tasks: ['1', '3'], files: [src], after: []}]"),
        Site.yaml(
            """
            jobs:
              - {tasks: ['1'], files: [src/1.txt], after: []}
              - {tasks: ['2'], files: [src/2.txt], after: ['3']}
              - {tasks: ['3'], files: [src/3.txt], after: []}
              - {tasks: ['4'], files: [src/4.txt], after: []}
            """));
    site.says(of("2", "develop"), Site.yaml("{status: STUCK, summary: Too hard}"));

    RunResult<BuildResult> run =
        build("- [ ] 1. A\n- [ ] 2. B\n- [ ] 3. C\n- [ ] 4. D\n\nLa tarea 2 va tras la 3.\n");

    assertThat(site.prompts("plan").getLast()).contains("2 comes between 1 and 3");
    assertThat(run.messages().toString()).contains("Order: 1; then 3; then 2; then 4");
    assertThat(run.output().groups()).containsExactly(List.of("1"), List.of("3"), List.of("2"));
    assertThat(statuses(run)).containsExactly("1 DONE", "2 FAILED", "3 DONE", "4 NOT_STARTED");
  }

  @Test
  void onlyTheNamedTaskIsBuiltAndNotAllThatStandAboveIt() throws Exception {
    site.says(
        "plan",
        Site.yaml("jobs: [{tasks: ['3'], files: [src], after: [T2]}]"),
        Site.yaml("jobs: []"));
    site.write("tasks.md", "- [ ] 1. A\n- [ ] 2. B\n- [ ] 3. C (depends on 1)\n");

    assertThat(statuses(site.run(build, BuildRequest.openTasks().withOnly(List.of("3")))))
        .containsExactly("1 DONE", "3 DONE");
    assertThat(site.prompts("plan").getLast()).contains("There is no task 'T2'");
  }

  @Test
  void tasksThatShareAFileDoNotOverlap() throws Exception {
    RunResult<BuildResult> run =
        build(
            task(1, "none"),
            task(2, "none").replace("`src/2.txt`", "src/2.txt (new), SRC/1.txt"),
            task(3, "none"));

    assertThat(run.output().groups()).containsExactly(List.of("1", "3"), List.of("2"));
  }

  @Test
  void blockedOptionalAndStartedTasksAndTheirParents() throws Exception {
    site.says("plan", Site.yaml("jobs: []"));

    RunResult<BuildResult> run =
        build(
            """
            - [ ] 1. Store
              - [/] 1.1 Write
              - [ ]* 1.2 Measure
            - [ ] 2. Share
              - [!] 2.1 Get a key
              - [ ] 2.2 Upload (depends on 2.1)
            """);

    assertThat(statuses(run)).containsExactly("1.1 DONE", "2.1 BLOCKED", "2.2 NOT_STARTED");
    assertThat(ticked()).containsExactly("1", "1.1");
    assertThat(site.prompts("develop").getFirst()).contains("It is part of 1: Store");
    assertThat(
            statuses(
                site.run(build, BuildRequest.openTasks().withOptional().withOnly(List.of("1")))))
        .containsExactly("1.2 DONE");
  }

  @Test
  void aParentThatAsksForMoreThanItsChildrenIsNotTickedForTheirWork() throws Exception {
    site.says("plan", Site.yaml("jobs: []"));
    site.says(of("[12]", "develop"), Site.yaml("{status: STUCK, summary: Too hard}"));
    site.write(
        "tasks.md",
        """
        - [ ] 1. Store notes
          - Write the store
        - [ ] 1.1 Test the store
        - [ ] 2. Export notes
          - Depends on: none
        - [ ]* 2.1 Test the export
          - Depends on: none
        - [ ] 3. Share notes
          - Depends on: none
          - _Requirements: 3.1_
        - [ ] 3.1 Upload
        """);

    RunResult<BuildResult> run = site.run(build, BuildRequest.openTasks().withOptional());

    assertThat(run.output().groups().stream().flatMap(List::stream))
        .containsExactly("1.1", "1", "2", "2.1", "3.1");
    assertThat(ticked()).containsExactly("1.1", "2.1", "3", "3.1");
  }

  @Test
  void aTaskThatWasRewordedMeanwhileKeepsItsBoxAndStopsNothing() throws Exception {
    site.on(
        "review",
        request -> {
          throw new AgentException(AgentException.Kind.FATAL, "usage limit");
        });
    RunResult<BuildResult> run = build(task(1, "none"), task(2, "1"));
    site.on("review", request -> Site.review(request, "complete: true"));
    site.edit("tasks.md", "Write part 1", "Write something else");

    run = site.resume(build, run, ResumeOptions.defaults());

    assertThat(run.output().openIssues()).singleElement().asString().contains("reworded");
    assertThat(ticked()).containsExactly("2");
  }

  @Test
  void anImplementerMayAskForMoreFilesOnce() throws Exception {
    site.on(
        "develop",
        request -> {
          if (request.prompt().contains("\nTask 2:")
              || !request.prompt().contains("\"src/app.txt\"")) {
            return Site.yaml(
                "{status: NEEDS_FILES, summary: Wiring, neededFiles: [src/app.txt, 'src/%s']}"
                    .formatted(request.step().charAt(6)));
          }
          site.write("src/app.txt", "wired\n");
          return DONE;
        });

    assertThat(statuses(build(task(1, "none"), task(2, "none"))))
        .containsExactly("1 DONE", "2 FAILED");
    assertThat(site.prompts("develop")).hasSize(4);
  }

  @Test
  void theNextBuildSaysWhichFinishedTasksHaveOtherRequirementsNow() throws Exception {
    site.write(
        "requirements.md", "### Requirement 1\n1. THE app SHALL greet\n2. THE app SHALL wave\n");
    build(
        task(1, "none"), "  - _Requirements: 1.1_\n", task(2, "none"), "  - _Requirements: 1.2_\n");
    site.edit("requirements.md", "wave", "bow");
    site.edit("requirements.md", "\n", "\r\n");
    int calls = site.agents.requests().size();

    assertThat(site.run(build, BuildRequest.openTasks()).output().outdatedTasks())
        .containsExactly("2");
    assertThat(site.agents.requests()).hasSize(calls);
  }

  @Test
  void retryingAFailedTaskLeavesLaterGroupsAlone() throws Exception {
    site.says(of("1", "develop"), "junk");
    RunResult<BuildResult> run =
        build(task(1, "none").replace("src/1.txt", "src"), task(2, "none"), task(3, "1"));
    assertThat(statuses(run)).containsExactly("1 FAILED", "2 DONE", "3 NOT_STARTED");
    site.on(of("1", "develop"), request -> write(request, "new"));

    run = site.resume(build, run, ResumeOptions.defaults().retryingFailed());

    assertThat(run.succeeded()).as("%s", run.failures()).isTrue();
    assertThat(ticked()).containsExactly("1", "2", "3");
    assertThat(site.prompts(of("2", "develop"))).hasSize(1);
    assertThat(site.prompts(of("1", "review")))
        .singleElement()
        .asString()
        .doesNotContain("src/2.txt");
  }

  @Test
  void aStoppedBuildGoesOnWithoutPayingTwice() throws Exception {
    site.on(
        of("2", "review"),
        request -> {
          throw new AgentException(AgentException.Kind.FATAL, "usage limit");
        });
    RunResult<BuildResult> run = build(task(1, "none"), task(2, "1"));
    assertThat(ticked()).containsExactly("1");
    site.on("review", request -> Site.review(request, "complete: true"));
    site.write("src/2.txt", "touched up by hand\n");

    assertThat(site.resume(build, run, ResumeOptions.defaults()).succeeded()).isTrue();
    assertThat(site.prompts("develop")).hasSize(2);
    assertThat(site.prompts("review")).hasSize(3).last().asString().contains("+touched up by hand");
  }

  @Test
  void lessonsReachTheTasksThatTheyConcernAndOnlyAcceptedWorkChangesThem() throws Exception {
    Lessons lessons = Lessons.of(site.root);
    String old =
        lessons.add(new Lesson("Parts are small", List.of("part"), "Keep each part tiny."));
    String other =
        lessons.add(new Lesson("Mind the database", List.of("sql"), "Unrelated advice."));
    String learned =
        "learned: {lessons: [{summary: %s, tags: [part], text: Why}], stale: [{id: %s, reason: Wrong}, {id: %s, reason: Wrong}]}";
    site.on(
        of("1", "develop"),
        request -> {
          write(request, "new");
          return Site.yaml(
              "{status: DONE, summary: s, docUpdates: ['README.md: usage'], "
                  + learned.formatted("Sound", old, other)
                  + "}");
        });
    site.says(
        of("2", "develop"),
        Site.yaml("{status: DONE, summary: s, " + learned.formatted("Boast", old, other) + "}"));

    RunResult<BuildResult> run = build(task(1, "none"), task(2, "1"));

    assertThat(site.prompts("develop").getFirst())
        .contains("Keep each part tiny.")
        .doesNotContain("Unrelated advice.");
    assertThat(site.prompts("develop").getLast()).contains("# Sound").doesNotContain("tiny");
    assertThat(lessons.index())
        .extracting(Lessons.Entry::summary)
        .containsExactly("Mind the database", "Sound");
    assertThat(run.output().docUpdates()).containsExactly("README.md: usage");
  }

  @Test
  void aDefectThatQaFindsFailsTheBuild() throws Exception {
    site.on(
        "qa",
        request ->
            Site.review(
                request,
                "findings: [%s, %s]"
                    .formatted(Site.finding("P1", "Not wired in"), Site.finding("P2", "Rename"))));
    site.write("specs/login/tasks.md", task(1, "none"));

    RunResult<BuildResult> run = site.run(build, BuildRequest.of("login").withQa());

    assertThat(run.succeeded()).isFalse();
    assertThat(run.output().failures()).containsExactly("QA found P1 src/a.txt:1: Not wired in");
    assertThat(run.output().openIssues()).containsExactly("QA: P2 src/a.txt:1: Rename");
  }

  @Test
  void twoOpenListsAreNotGuessedBetween() throws Exception {
    site.write(".kiro/specs/login/tasks.md", task(1, "none"));

    assertThat(build(task(1, "none")).failures().getFirst().message())
        .contains("tasks.md, .kiro/specs/login/tasks.md");
  }

  @Test
  void otherChecksOnResumeRepeatNoAcceptedTaskAndKeepTheOpenOneUnderReview() throws Exception {
    site.on(
        of("2", "review"),
        request -> {
          throw new AgentException(AgentException.Kind.FATAL, "usage limit");
        });
    RunResult<BuildResult> run = build(task(1, "none"), task(2, "1"));
    site.on("review", request -> Site.review(request, "complete: true"));

    run =
        site.resume(
            Build.builder().checks(Site.CHECK, "true").build(), run, ResumeOptions.defaults());

    assertThat(statuses(run)).containsExactly("1 DONE", "2 DONE");
    assertThat(site.prompts(of("1", "develop"))).hasSize(1);
    assertThat(site.prompts("review").getLast())
        .contains("+++ b/src/2.txt")
        .doesNotContain("src/1.txt");
  }
}
