package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Reply;
import io.agentworkbench.run.Message;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeopleIT extends SceneTest {
  private static final String PRODUCT =
      "decisions: [" + Scene.decision("PRODUCT", "AGENT_PROPOSAL") + "]";

  @Test
  void onlyAMaterialAmbiguityThatTheCodeCannotSettleIsAsked() {
    RunResult<DevelopResult> run =
        scene
            .says(
                "intake",
                """
            ambiguities:
            - {question: 'Which language?', affects: BEHAVIOUR, whyUnsettled: Nothing says}
            - {question: 'Which variable name?', affects: NOTHING_MATERIAL, whyUnsettled: Nothing says}
            - {question: 'Which file?', affects: SCOPE, whyUnsettled: ''}
            """)
            .run();

    scene.is(Verdict.NEEDS_USER_DECISION);
    assertThat(run.questions()).extracting(Question::text).containsExactly("Which language?");
    scene.reply(Reply.value("dana", "中文"));
    assertThat(scene.is(Verdict.PASS).requests("implement").getFirst().prompt())
        .contains("The user replied: 中文");
  }

  @Test
  void aProductDecisionComesBeforeTheWorkAndApartFromTheDeveloperReview() {
    scene.atStake("USER_VISIBLE_BEHAVIOUR").says("plan", PRODUCT).run();
    assertThat(scene.is(Verdict.NEEDS_USER_DECISION).steps()).containsExactly("intake", "plan");
    assertThat(scene.document("decisions.md")).contains("## Unresolved\n\n- D1: Tone (PROPOSED)");

    scene.reply(Reply.approve("pat"));
    scene.is(Verdict.NEEDS_DEVELOPER_REVIEW);
    scene.approve();

    assertThat(scene.is(Verdict.PASS).steps())
        .containsExactly("intake", "plan", "implement", "review");
    assertThat(scene.document("decisions.md"))
        .contains("**Origin:** USER_APPROVED", "**Status:** CONFIRMED", "**Approved By:** pat");
    assertThat(scene.document("overview.md"))
        .contains("Product approval of D1: Approved by pat", "dana: approved");
  }

  @Test
  void aDecisionThatIsQuestionedIsExplainedAndOneThatIsRejectedIsPlannedAround() {
    scene.says("plan", PRODUCT).run();

    RunResult<DevelopResult> run = scene.reply(Reply.requestClarification("pat", "Why warm?"));
    assertThat(scene.is(Verdict.NEEDS_USER_DECISION).document("decisions.md"))
        .contains("**Status:** DEFERRED");
    assertThat(run.questions().getFirst().shown().toString()).contains("Because it is so");
    scene.reply(Reply.requestChanges("pat", "Greet coldly"));

    assertThat(scene.is(Verdict.PASS).steps())
        .containsExactly("intake", "plan", "explain", "plan", "implement", "review");
    assertThat(scene.requests("implement").getFirst().prompt())
        .contains("(PRODUCT, REJECTED)", "The user said: Greet coldly");
  }

  @Test
  void aDecisionThatTurnsUpDuringImplementationStopsIt() {
    scene.says("implement", "{status: NEEDS_DECISION, " + PRODUCT + "}", "{}").run();
    assertThat(scene.is(Verdict.NEEDS_USER_DECISION).steps()).doesNotContain("review");

    scene.approve();

    assertThat(scene.is(Verdict.PASS).steps())
        .containsExactly("intake", "plan", "implement", "implement", "review");
    assertThat(scene.requests("implement").getLast().session()).isPresent();
  }

  @Test
  void anUnrecordedDecisionThatTheUserRejectsIsMended() {
    scene
        .says(
            "review",
            "unrecordedDecisions: [" + Scene.decision("DOMAIN", "AGENT_PROPOSAL") + "]",
            "{}")
        .run();
    scene.is(Verdict.NEEDS_USER_DECISION);

    scene.reply(Reply.requestChanges("pat", "Greet coldly"));

    assertThat(
            scene
                .is(Verdict.PASS)
                .requests("fix")
                .getFirst()
                .data()
                .get("open findings")
                .toString())
        .contains("Greet coldly");
  }

  @Test
  void theDeveloperAsksAQuestionThenForChangesAndThenApproves() {
    scene.does(
        "implement",
        in -> in.write("src/app.txt", "hello\n"),
        in -> in.write("src/app.txt", "HELLO\n"));
    scene.says("plan", "decisions: [" + Scene.decision("TECHNICAL", "AGENT_PROPOSAL") + "]").run();
    assertThat(scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).document("overview.md"))
        .contains("**REQUIRED** (unconfirmed decisions: D1)");

    RunResult<DevelopResult> run = scene.reply(Reply.requestClarification("dana", "Why?"));
    assertThat(run.questions().getFirst().shown().get("your questions").asText())
        .contains("Because it is so");
    run = scene.reply(Reply.requestChanges("dana", "Shout it"));
    assertThat(run.questions().getFirst().shown().keySet()).startsWith("diff", "package");
    assertThat(run.questions().getFirst().shown().get("diff").asText()).contains("+HELLO");
    scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).approve();

    assertThat(scene.is(Verdict.PASS).steps())
        .containsExactly("intake", "plan", "implement", "review", "explain", "implement", "review");
    assertThat(scene.requests("review").getLast().prompt())
        .contains("AC3: The developer's request is carried out: Shout it");
    assertThat(scene.document("decisions.md"))
        .contains("**Status:** CONFIRMED", "**Origin:** AGENT_PROPOSAL");
    assertThat(scene.requests("explain").getFirst().prompt()).contains("+hello");
    assertThat(scene.document("retro.md")).contains("Delivery gap");
  }

  @Test
  void anEditWhileTheDeveloperIsBeingAskedInPlaceVoidsTheApproval() {
    List<String> shown = new CopyOnWriteArrayList<>();
    scene.host(
        engine ->
            engine.questions(
                question -> {
                  shown.add(question.shown().get("diff").asText());
                  try {
                    scene.write("src/app.txt", "changed by hand\n");
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  }
                  return Optional.of(Reply.approve("dana"));
                }));

    scene.atStake("PUBLIC_API").run();

    scene.is(Verdict.PASS);
    assertThat(shown).hasSize(2).last().asString().contains("+changed by hand");
    assertThat(scene.requests("review")).hasSize(2);
  }

  @Test
  void aDirtyFileIsOpenedOnlyWithPermissionAndAfterASnapshot() throws Exception {
    scene.sh("chmod 700 notes.txt; echo secret >other.txt");
    scene
        .says("intake", "allowedPaths: [notes.txt]")
        .does(
            "implement",
            in ->
                in.sh(
                    "test -f .agents/workflow/tasks/run/workspace-baseline/notes.txt && echo more >>notes.txt"))
        .run();
    assertThat(scene.is(Verdict.NEEDS_USER_DECISION).steps()).doesNotContain("implement");

    scene.approve();

    Path snapshots = scene.is(Verdict.PASS).folder().resolve("workspace-baseline");
    assertThat(snapshots.toFile().list()).containsExactly("notes.txt");
    assertThat(snapshots.resolve("notes.txt")).hasContent(Scene.USERS_NOTES);
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(snapshots.resolve("notes.txt"))))
        .isEqualTo("rwx------");
    assertThat(scene.sh("git status --porcelain -uall")).doesNotContain("workspace-baseline");
    assertThat(scene.requests("review").getFirst().data().get("diff").asText())
        .contains("+more")
        .doesNotContain("+my unfinished");
    assertThat(scene.document("overview.md"))
        .contains("[workspace-baseline/](workspace-baseline/)", "Delete it once");
  }

  @Test
  void withoutASafeSnapshotTheDirtyFileIsBlocked() throws Exception {
    Files.createDirectories(scene.folder());
    Files.createSymbolicLink(
        scene.folder().resolve("workspace-baseline"), scene.root.resolve("src"));

    scene
        .says("intake", "allowedPaths: [notes.txt]")
        .run(DevelopRequest.of("Greet").withMayChange(List.of("notes.txt")));

    assertThat(scene.is(Verdict.BLOCKED).steps()).doesNotContain("implement");
    assertThat(scene.stop()).contains("without a snapshot");
  }

  @Test
  void whatTheUserWritesWhileAQuestionWaitsIsTheirsAndCostsNothing() throws Exception {
    scene.says("plan", PRODUCT).run();
    scene.write("src/mine.txt", "begun meanwhile\n");

    RunResult<DevelopResult> run = scene.approve();

    assertThat(scene.is(Verdict.PASS).steps())
        .containsExactly("intake", "plan", "implement", "review");
    assertThat(run.output().changedFiles()).containsExactly("src/app.txt");
    assertThat(scene.requests("implement").getFirst().prompt()).contains("\"!src/mine.txt\"");
  }

  @Test
  void aCheckThatIsAlreadyRedIsReportedFirstAndItsLeftoversAreNotTheTasks() {
    scene.develop.checks("date +%N >coverage.out; grep -q hello src/app.txt");

    RunResult<DevelopResult> run = scene.run();

    assertThat(scene.is(Verdict.PASS).document("overview.md")).contains("**already red**");
    assertThat(run.messages())
        .extracting(Message::text)
        .anyMatch(text -> text.startsWith("Already red"));
    assertThat(run.output().changedFiles()).containsExactly("src/app.txt");
  }

  @Test
  void checksAreProposedFromTheBuildFile() throws Exception {
    scene.develop.checks();
    scene.write("Makefile", "test:\n\t@echo made\n");

    scene.run();

    assertThat(scene.document("overview.md")).contains("taken from the build file");
    assertThat(scene.document("test-report.md")).contains("`make test`");
  }

  @Test
  void withNoCheckAtAllTheUserIsAskedAndGoingWithoutNeedsADeveloper() {
    scene.develop.checks();
    scene.run();
    assertThat(scene.is(Verdict.NEEDS_USER_DECISION).steps()).containsExactly("intake");

    scene.reply(Reply.value("dana", "None."));

    assertThat(scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).document("overview.md"))
        .contains("no check was run");
  }

  @ParameterizedTest
  @CsvSource({"true,PASS", "false,BLOCKED"})
  void onlyTheUserWidensTheAllowedPaths(boolean allow, Verdict verdict) {
    scene
        .says("implement", "{status: NEEDS_DECISION, neededPaths: [lib.txt]}", "{}")
        .does("implement", in -> {}, in -> in.write("lib.txt", "hello\n"));
    assertThat(scene.run().questions())
        .singleElement()
        .extracting(Question::text)
        .asString()
        .contains("also change lib.txt?");

    scene
        .is(Verdict.NEEDS_USER_DECISION)
        .reply(allow ? Reply.approve("dana") : Reply.requestChanges("dana", "Stay in src"));

    assertThat(scene.is(verdict).requests("implement").getLast().prompt())
        .contains("The user replied: " + (allow ? "Yes." : "No. Stay in src"));
  }

  @Test
  void aFurtherPathThatHoldsUncommittedWorkIsCopiedFirst() {
    scene
        .says("implement", "{status: NEEDS_DECISION, neededPaths: [notes.txt]}", "{}")
        .does("implement", in -> {}, in -> in.sh("echo more >>notes.txt"))
        .run();

    assertThat(scene.approve().questions().getFirst().text()).contains("your uncommitted work");
    scene.approve();

    assertThat(scene.is(Verdict.PASS).document("workspace-baseline/notes.txt"))
        .isEqualTo(Scene.USERS_NOTES);
  }

  @Test
  void aBlockedTaskThatIsMendedByHandIsReviewedAndPasses() throws Exception {
    String found = "findings: [" + Scene.P1 + "]";
    scene.says("review", found, found, found, "{}").run();
    assertThat(scene.is(Verdict.BLOCKED).document("review.md"))
        .contains("| F1 |")
        .doesNotContain("F2", "fixed");
    scene.write("src/app.txt", "mended by hand\n");

    scene.resume();

    assertThat(scene.is(Verdict.PASS).requests("fix")).hasSize(2);
    assertThat(scene.requests("review").getLast().prompt()).contains("+mended by hand");
  }

  @Test
  void anAmbiguityThatResearchSettlesIsNotAsked() {
    scene
        .says(
            "intake",
            "{repoResearch: ['How?'], ambiguities: [{question: 'Which language?', affects: BEHAVIOUR, whyUnsettled: Nothing says}]}")
        .run();

    assertThat(scene.is(Verdict.PASS).steps())
        .startsWith("intake", "repo-research", "triage", "plan");
  }

  @Test
  void aFileThatWasWithheldCanBeOpenedLater() {
    scene
        .says("intake", "allowedPaths: [src, notes.txt]")
        .says("implement", "{status: NEEDS_DECISION, neededPaths: [notes.txt]}", "{}")
        .does("implement", in -> {}, in -> in.sh("echo more >>notes.txt"))
        .run();
    scene.reply(Reply.requestChanges("dana", "Try without"));
    scene.approve();

    assertThat(scene.approve().output().changedFiles()).containsExactly("notes.txt");
  }

  @Test
  void aStopThatNoReplyCouldEndGoesBackToTheImplementer() {
    scene
        .says(
            "implement",
            "{status: NEEDS_DECISION, neededPaths: [.agents/workbench.yaml]}",
            "{status: NEEDS_DECISION, decisions: ["
                + Scene.decision("TECHNICAL", "AGENT_PROPOSAL")
                + "]}")
        .run();

    assertThat(scene.is(Verdict.INCOMPLETE).requests("implement"))
        .hasSize(2)
        .last()
        .extracting(AgentRequest::prompt)
        .asString()
        .contains("No agent may change .agents/workbench.yaml");
    assertThat(scene.stop()).contains("Technical choices are yours");
  }
}
