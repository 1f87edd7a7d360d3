package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.testing.Exploration;
import io.agentworkbench.testing.FakeRule;
import io.agentworkbench.testing.Recording;
import io.agentworkbench.testing.Scenario;
import io.agentworkbench.testing.TestRun;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Explores an L2 task on a real repository. What a pass must mean is taken from the tree and from
 * what the agents said, not from the workflow's own record.
 */
class ExploredIT extends SceneTest {
  private static final String P0 =
      "findings: [" + Scene.finding("F1", "P0", 1, "It loses data") + "]";
  private static final String APP = "src/app.txt";

  private Scenario<DevelopRequest, DevelopResult> develop;

  @BeforeEach
  void script() {
    scene.does("implement", in -> {}).does("fix", in -> {});
    develop =
        Scenario.of(scene.develop.build(), DevelopRequest.of("Greet the user"))
            .workspace(scene.root);
    develop.agent("*").answerWith(says("{}"));
    develop.agent("implement").writing(APP, "hello\n").answerWith(says("{}"));
    develop
        .agent("fix")
        .writing(APP, "hello again\n")
        .answerWith(says("{}"))
        .writing(APP, "hello at last\n")
        .answerWith(says("{}"));
    develop.command("*").runForReal();
  }

  /** The step's usual answer, with these fields changed. */
  private FakeRule.Responder says(String fields) {
    return request -> {
      scene.says(StepPaths.plain(request.step()).replaceFirst(".*/", ""), fields);
      return scene.agents.call(request, null);
    };
  }

  @Test
  void noReviewsLeadToAPassWithAnOpenP0() {
    develop
        .agent("review")
        .answerWith(says("{}"))
        .or()
        .named("finds a P0")
        .answerWith(says(P0))
        .or()
        .named("fails")
        .fail("Out of turns");
    Exploration<DevelopResult> all = develop.explore();

    all.assertNever(
            "passes with an open P0",
            run -> passes(run) && !lastReview(run).path("findings").isEmpty())
        .assertSometimes(
            "passes after two fixes", run -> passes(run) && run.requests("fix").size() == 2)
        .assertSometimes("runs out of fixes", run -> Verdict.of(run.result()) == Verdict.BLOCKED)
        .assertAlways("fixes twice at most", run -> run.requests("fix").size() <= 2);
    assertThat(all.exhaustive()).isTrue();
    assertThat(all.coverage().unreached())
        .contains("debugging/diagnose")
        .doesNotContain("request/version/verification/fix-round");
  }

  @Test
  void noWriterOrPersonLeadsToAPassThatIsNotEarned() {
    develop.agent("intake").answerWith(says("impact: " + Scene.impact(2, 20, "PUBLIC_API")));
    for (String writer : List.of("implement", "fix")) {
      develop
          .agent(writer)
          .writing(APP, "hello from " + writer + "\n")
          .answerWith(says("{}"))
          .or()
          .named("breaks the check")
          .writing(APP, "broken\n")
          .answerWith(says("{}"))
          .or()
          .named("overwrites the user's notes")
          .writing(APP, "hi\n")
          .writing("notes.txt", "")
          .answerWith(says("{}"))
          .or()
          .named("claims work that it has not done")
          .answerWith(says("{}"));
    }
    develop
        .person("*")
        .approve()
        .or()
        .named("breaks it while approving")
        .writing(APP, "broken\n")
        .approve()
        .or()
        .hang();
    Exploration<DevelopResult> all = develop.explore(2);

    all.assertNever(
            "passes with a red check", run -> passes(run) && run.file(APP).contains("broken"))
        .assertNever("passes without a change", run -> passes(run) && run.file(APP).equals("old\n"))
        .assertNever(
            "passes over the user's work",
            run -> passes(run) && !run.file("notes.txt").equals(Scene.USERS_NOTES))
        .assertNever(
            "passes unapproved",
            run ->
                passes(run) && run.result().replies().stream().allMatch(RunResult.Replied::lapsed))
        .assertSometimes(
            "passes after an approval has lapsed",
            run -> passes(run) && run.result().replies().size() > 1)
        .assertSometimes("needs both fixes", run -> run.requests("fix").size() == 2)
        .assertSometimes(
            "waits for the developer",
            run -> Verdict.of(run.result()) == Verdict.NEEDS_DEVELOPER_REVIEW);
  }

  @Test
  void aRunWithAFixRoundReplaysOnTheRepositoryThatItFound(@TempDir Path elsewhere)
      throws Exception {
    Scene real = new Scene(elsewhere);
    real.sh("rm -rf .git && cp -r '" + scene.root + "/.git' .");
    RunStore store = RunStores.journal(elsewhere.resolve("runs"));
    real.host(engine -> engine.store(store)).says("review", P0, "{}").run();
    TestRun<DevelopResult> replayed = replay(Recording.of(store, "run"));
    assertThat(passes(replayed)).isTrue();
    assertThat(replayed.file(APP)).isEqualTo(real.read(APP)).isEqualTo("hello 1\n");
  }

  private TestRun<DevelopResult> replay(Recording recording) {
    var replay = Scenario.replaying(scene.develop.build(), recording).workspace(scene.root);
    replay.command("*").runForReal();
    return replay.run();
  }

  private static boolean passes(TestRun<DevelopResult> run) {
    return Verdict.of(run.result()) == Verdict.PASS;
  }

  private static JsonNode lastReview(TestRun<DevelopResult> run) {
    return run.answers("review", JsonNode.class).getLast();
  }
}
