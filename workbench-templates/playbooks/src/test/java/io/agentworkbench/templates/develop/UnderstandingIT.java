package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.playbooks.Lesson;
import io.agentworkbench.templates.playbooks.Lessons;
import io.agentworkbench.workspace.Destination;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a task leaves for people and for later tasks is true, and worth reading. */
class UnderstandingIT extends SceneTest {
  private static final String GHOST = walkthrough("nosuch/File.java calls ghost()", "");
  private static final String COMMIT =
      "git add memory && git -c user.name=T -c user.email=t@example.com commit -qm Lessons";

  private static String walkthrough(String callChain, String symbols) {
    return "walkthrough: {callChain: '%s', abstractions: b, tradeOffs: c, whereToExtend: src/Next.java, whereToDebug: e, keySymbols: [%s]}"
        .formatted(callChain, symbols);
  }

  @Test
  void aWalkthroughOfCodeThatIsNotThereNeverReachesAReviewer() {
    scene.says("implement", GHOST).run();

    assertThat(scene.is(Verdict.BLOCKED).steps())
        .containsExactly("intake", "plan", "implement", "implement", "implement");
    assertThat(scene.stop()).contains("no file nosuch/File.java", "No file has ghost()");
    assertThat(scene.document("overview.md")).contains("Stage: Implementation.");
  }

  @Test
  void aWalkthroughIsCorrectedForTheCodeAndThenForTheReviewer() {
    String symbol = "{name: hello, file: src/app.txt, purpose: The greeting}";
    scene
        .atStake("PUBLIC_API")
        .does("fix", in -> {})
        .says("implement", GHOST, walkthrough("src/app.txt says goodbye", ""))
        .says("fix", walkthrough("src/app.txt:1 greets", symbol))
        .says("review", "walkthroughErrors: [It says hello]", "questionsToAsk: [In which language]")
        .run();

    assertThat(scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).steps())
        .containsExactly("intake", "plan", "implement", "implement", "review", "fix", "review");
    assertThat(scene.requests("implement").getLast().prompt()).contains("No file has ghost()");
    assertThat(scene.requests("review").getFirst().prompt()).contains("says goodbye");
    assertThat(scene.requests("fix").getFirst().prompt()).contains("It says hello");
    assertThat(scene.document("overview.md"))
        .contains(
            "Stage: Developer review.",
            "- Allowed paths: `src`",
            "| writes and mends the change | DONE: It greets. |",
            "| reviews the change | 0 findings. Reviewed. |",
            "src/app.txt:1 greets",
            "- `hello` in `src/app.txt`: The greeting",
            "- Worth asking: In which language",
            "- Worth asking: Which callers");
  }

  @Test
  void aWalkthroughThatStaysWrongDoesNotPass() {
    scene.does("fix", in -> {}).says("review", "walkthroughErrors: [It is rude]", "{}").run();

    assertThat(scene.is(Verdict.BLOCKED).requests("review")).hasSize(1);
    assertThat(scene.stop()).contains("It is rude");
    assertThat(scene.document("retro.md"))
        .contains(
            "- Process: The change came back without a finding",
            "- Routing: The model deepseek-4 needed 2 fix rounds",
            "- Cost: `implementer` took $3 of $6");
  }

  @Test
  void lessonsAreReadJudgedAndDeliveredWithTheChange() throws Exception {
    Lessons lessons = Lessons.of(scene.root);
    String stale = lessons.add(new Lesson("Greet in Latin", List.of("greet"), "Say salve."));
    String unseen = lessons.add(new Lesson("Dates are UTC", List.of("date"), "Convert late."));
    scene.sh(COMMIT);
    scene.develop.knowledgePaths(".agents/skills");
    scene
        .says(
            "implement",
            """
            knowledge:
              - {kind: ADR, path: docs/adr/1.md, text: The app is plain text}
              - {kind: MEMORY, path: '', text: I edited a file}
              - {kind: MEMORY, path: '', text: Edit and then grep}
            staleLessons: [{id: %s, reason: It is English}, {id: %s, reason: I guess}]
            """
                .formatted(stale, unseen))
        .says(
            "lessons",
            "lessons: []",
            """
            lessons:
              - {keepAs: MEMORY, reason: No decision, summary: Plain text, tags: [app]}
              - {reason: A mere account}
              - {keepAs: SKILL, reason: A routine, path: .agents/skills/reword/SKILL.md, summary: 'To reword: a text'}
            """)
        .does("lessons", in -> assertThat(lessons.index()).hasSize(2));

    RunResult<DevelopResult> run =
        scene.run(DevelopRequest.of("Greet the user"), RunOptions.defaults());

    assertThat(scene.is(Verdict.PASS).requests("implement").getFirst().prompt())
        .contains("Say salve.")
        .doesNotContain("Convert late.");
    assertThat(scene.requests("review").getFirst().prompt()).doesNotContain("Say salve.");
    assertThat(lessons.index())
        .extracting(Lessons.Entry::summary)
        .containsExactly("Dates are UTC", "Plain text");
    assertThat(scene.read(".agents/skills/reword/SKILL.md"))
        .isEqualTo(
            "---\nname: reword\ndescription: \"To reword: a text\"\n---\n\nEdit and then grep\n");
    assertThat(run.output().changedFiles()).hasSize(5).contains("memory/INDEX.md");
    assertThat(scene.document("overview.md"))
        .contains("Stage: Done.", "(not worth keeping): I edited a file (Main: A mere account)");
  }

  @ParameterizedTest
  @CsvSource({"TREE, 2", "BRANCH, 1"})
  void aLessonJoinsUncommittedOnesAndHoldsUpNoBranch(Destination where, int kept) throws Exception {
    Lessons lessons = Lessons.of(scene.root);
    lessons.add(new Lesson("Dates are UTC", List.of("date"), "Convert late."));
    scene.sh("git config user.name T && git config user.email t@example.com");
    scene
        .says("implement", "knowledge: [{kind: MEMORY, path: '', text: Edit and then grep}]")
        .says(
            "lessons",
            "lessons: [{keepAs: MEMORY, reason: Useful, summary: Plain text, tags: [app]}]")
        .run(DevelopRequest.of("Greet the user"), RunOptions.defaults().deliveringTo(where));

    scene.is(Verdict.PASS);
    assertThat(lessons.index()).hasSize(kept);
  }

  @Test
  void aTestThatIsNotThereIsSentBackToo() {
    scene
        .says(
            "implement",
            "requirements: [{id: AC1, where: 'src/app.txt:1', test: src/GreetingTest.java}, {id: AC2, where: a, test: b}]",
            "requirements: [{id: AC1, where: 'src/app.txt:1', test: 'None, as there is no AppTest.java'}, {id: AC2, where: a, test: b}]")
        .run();

    assertThat(scene.is(Verdict.PASS).requests("implement").getLast().prompt())
        .contains("no file src/GreetingTest.java");
  }

  @Test
  void aTaskThatDoesNotPassTeachesNothing() {
    scene
        .says("intake", "impact: " + Scene.impact(1, 2))
        .says("change", "knowledge: [{kind: MEMORY, path: '', text: Trust me}]")
        .run(DevelopRequest.of("Greet").requiringDeveloperReview());

    assertThat(scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).steps()).doesNotContain("lessons");
    assertThat(scene.root.resolve("memory")).doesNotExist();
    assertThat(scene.document("overview.md")).contains("Knowledge (proposed): Trust me");
  }
}
