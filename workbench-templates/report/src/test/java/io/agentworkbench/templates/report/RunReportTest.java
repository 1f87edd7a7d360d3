package io.agentworkbench.templates.report;

import static io.agentworkbench.templates.report.Pages.markup;
import static io.agentworkbench.templates.report.Pages.rows;
import static io.agentworkbench.templates.report.Pages.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Action;
import io.agentworkbench.Judgement;
import io.agentworkbench.Parallel;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Stage;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunListener;
import io.agentworkbench.spi.RunStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RunReportTest {
  private final Runs runs = new Runs();
  private final Workbench workbench = runs.workbench;

  @AfterEach
  void close() {
    runs.close();
  }

  @Test
  void aWaitingRunBeginsWithItsQuestion() {
    String page = runs.shipping().pageOf(Runs::ship);

    assertThat(page).containsSubsequence("<main>", "id=\"status\"", "id=\"timeline\"");
    assertThat(text(page, "status"))
        .containsSubsequence(
            "Waiting",
            "Add a two-factor switch",
            "Reply to 1 question",
            "Ship it?",
            "Read the diff.")
        .contains("Working time 5 min Agent calls 4");
  }

  @Test
  void aStepShowsEachAttemptWithItsPromptAnswerAndReason() {
    assertThat(text(runs.shipping().pageOf(Runs::ship), "timeline"))
        .contains("Longest: implement 3 min (60%)")
        .containsSubsequence(
            "Plan 1 step",
            "plan 1 discarded planner",
            "Attempt 1 discarded 20 s",
            "Rejected by a critic A plan names its tests.",
            "Prompt",
            "Split the goal into tasks.",
            "Activity Reading the code",
            "Answer Just do it.",
            "Attempt 2 answered 40 s",
            "Answer # Plan",
            "Build 2 steps",
            "Accept 3 steps");
  }

  @Test
  void aClosedGateShowsEachRuleWithItsEvidence() {
    String page =
        runs.pageOf(
            (flow, goal) -> {
              flow.gate("quality")
                  .judge("builds", Ref.of(Judgement.pass("no warnings")))
                  .judge("tests pass", Ref.of(Judgement.fail("2 of 40 fail")))
                  .judge("looks right", Ref.of(Judgement.unchecked("no browser")));
              return goal;
            });

    assertThat(text(page, "status"))
        .startsWith("Blocked")
        .contains(
            "The gate is closed at quality failed tests pass 2 of 40 fail", "Gates open 0 of 1")
        .doesNotContain("no warnings");
    assertThat(text(page, "gates"))
        .endsWith(
            "quality closed 1 of 3 rules passed passed builds no warnings failed tests pass 2 of 40 fail"
                + " not checked looks right no browser");
  }

  @Test
  void unreportedUsageIsUnknownAndMakesASumALowerBound() {
    assertThat(text(runs.shipping().pageOf(Runs::ship), "cost"))
        .contains(
            "planner 2 24,000 1,600 $0.50",
            "reviewer 1 unknown unknown unknown",
            "Total 4 ≥ 36,000 ≥ 2,400 ≥ $0.75",
            "1 discarded attempt (tokens 12,800, cost $0.25)");
  }

  @Test
  void aNightsWaitIsLeftOffTheAxisAndTheApprovalIsRecorded() {
    Workflow<String, String> ship = Runs.workflow(Runs::ship);
    String id = runs.shipping().workbench.run(ship, "Go").runId();
    runs.clock.advance(Duration.ofHours(14));
    workbench.answer(id, "q1", Reply.approve("maintainer"));
    assertThat(text(runs.page(id), "status")).contains("No question is open any more");
    workbench.resume(ship, id).await();

    String page = runs.page(id);

    assertThat(text(page, "status"))
        .startsWith("Completed")
        .contains("Output # Plan", "Working time 5 min")
        .doesNotContain("needed next");
    assertThat(text(page, "timeline")).contains("14 h at rest or waiting for a reply");
    assertThat(markup(page, "timeline")).contains("left:20.00%;width:60.00%");
    assertThat(text(page, "approvals"))
        .containsSubsequence("sign approved by maintainer", "Ship it?");
  }

  @Test
  void neitherAToleratedFailureNorADryRunLooksLikeASuccess() {
    runs.agents.onAny().fail("Out of ideas.");
    Stage<String, String> body =
        (flow, goal) -> flow.attempt("try", it -> it.agent("think").prompt("Go.")).map(any -> "");

    String failed = runs.pageOf(body);
    String dry =
        runs.page(
            workbench.run(Runs.workflow(body), "Go", RunOptions.defaults().asDryRun()).runId());

    assertThat(text(failed, "status"))
        .startsWith("Completed, with failures")
        .containsSubsequence("(tolerated) at think", "Out of ideas.");
    assertThat(text(dry, "status")).startsWith("Dry run completed").contains("verifies nothing");
    assertThat(failed + dry).doesNotContain("status good");
  }

  @Test
  void theCriticalPathTakesTheForkThatEndedLast() {
    var slowStarted = new CountDownLatch(1);
    var quickEnded = new CountDownLatch(1);
    RunListener listener =
        entry -> {
          if (entry.event() instanceof Event.StepFinished end && end.step().endsWith("/quick")) {
            quickEnded.countDown();
          }
        };
    try (Runs forked = new Runs(builder -> builder.listener(listener))) {
      forked
          .agents
          .onStep("slow")
          .answerWith(
              request -> {
                slowStarted.countDown();
                quickEnded.await();
                return forked.after(50, "").respond(request);
              });
      forked
          .agents
          .onStep("quick")
          .answerWith(
              request -> {
                slowStarted.await();
                return forked.after(10, "").respond(request);
              });
      forked.agents.onAny().answerWith(forked.after(5, "Done."));

      String page =
          forked.pageOf(
              (flow, goal) -> {
                Parallel both = flow.parallel("both");
                both.fork("a", fork -> fork.agent("slow").prompt("Go."));
                both.fork("b", fork -> fork.agent("quick").prompt("Go."));
                return flow.agent("sum").prompt("Go.");
              });

      assertThat(rows(page, "agent")).hasSize(3);
      assertThat(rows(page, "critical")).containsExactly("both[a]/slow", "sum");
    }
  }

  @Test
  void aLiveRunShowsWhatIsAtWorkAndThenWhatWasCutShort() throws InterruptedException {
    var working = new CountDownLatch(1);
    runs.agents
        .onAny()
        .answerWith(
            request -> {
              working.countDown();
              return new LinkedBlockingQueue<>().take();
            });
    RunHandle<String> handle =
        workbench.start(Runs.workflow((flow, goal) -> flow.agent("think").prompt("Go.")), "Go");
    working.await();
    String id = handle.runId();
    RunResult<?> live = workbench.result(id);
    runs.clock.advance(Duration.ofSeconds(90));
    workbench.cancel(id);
    handle.await();

    // The events have gone further than the result, as when a run moves on between two reads.
    String page =
        RunReport.of(live, workbench.events(id, 0))
            .asOf(live.updated().plusSeconds(75))
            .refreshEvery(Duration.ofSeconds(2))
            .html();

    assertThat(text(page, "status"))
        .startsWith("Running")
        .contains("think for 1 min 15 s Reading the code", "Cost unknown");
    assertThat(page).contains("data-millis=\"2000\"");
    assertThat(text(runs.page(id), "timeline"))
        .containsSubsequence("think cancelled agent", "Attempt 1 interrupted 1 min 30 s");
  }

  @Test
  void theTimeAfterACrashIsNotWork() {
    runs.agents.onAny().answerWith(runs.after(10, "Done."));
    var workflow = Runs.workflow((flow, goal) -> flow.agent("write").prompt("Go."));
    String id = workbench.run(workflow, "Go").runId();
    RunStore store = RunStores.inMemory();
    try (Journal journal = store.create(id)) {
      workbench.events(id, 0).stream()
          .takeWhile(entry -> !(entry.event() instanceof Event.CallFinished))
          .forEach(journal::append);
    }

    try (Runs later = new Runs(builder -> builder.store(store))) {
      assertThat(text(later.page(id), "status")).startsWith("Suspended").contains("Resume it");
      later.clock.advance(Duration.ofHours(2));
      later.agents.onAny().answerWith(later.after(30, "Done."));
      later.workbench.resume(workflow, id).await();

      assertThat(text(later.page(id), "status")).contains("Working time 30 s");
      assertThat(text(later.page(id), "timeline"))
          .containsSubsequence("Attempt 1 interrupted", "Attempt 2 answered 30 s", "2 h at rest");
    }
  }

  @Test
  void aPipelinesPathGoesThroughTheCallThatFreedTheAgent() {
    try (Runs queued = new Runs(builder -> builder.concurrency(1))) {
      queued.agents.onAny().answerWith(queued.after(10, "Done."));
      String page =
          queued.pageOf(
              (flow, goal) -> {
                flow.pipeline(
                    "tasks",
                    Ref.of(List.of("a", "b", "c")),
                    (each, task) -> {
                      Ref<String> draft = each.agent("write").prompt(task);
                      return each.agent("review").prompt(draft);
                    });
                return goal;
              });

      assertThat(rows(page, "critical")).hasSize(6);
    }
  }

  @Test
  void workThatWasRunAgainStaysAndSaysThatItNoLongerCounts() {
    runs.agents.onAny().answer("First.").answer("Second.");
    var workflow = Runs.workflow((flow, goal) -> flow.agent("write").prompt("Go."));
    String id = workbench.run(workflow, "Go").runId();
    workbench.resume(workflow, id, ResumeOptions.defaults().from("write")).await();

    assertThat(text(runs.page(id), "timeline"))
        .containsSubsequence(
            "2 attempts",
            "Attempt 1 no longer counts",
            "A rerun was asked for.",
            "First.",
            "Attempt 2 answered",
            "Second.");
  }

  @Test
  void aLongTextStandsInThePageOnceAndAHugeOneIsCutWithANote() {
    String page = runs.page(runs.many(150));
    assertThat(markup(page, "timeline")).containsOnlyOnce("The last rule.");
    assertThat(text(page, "timeline")).contains("1 to 100", "101 to 150", "1 failed");

    try (Runs other = new Runs()) {
      other.agents.onAny().answer("start! " + "😀".repeat(200_000) + " the end");
      assertThat(other.pageOf((flow, goal) -> flow.agent("huge").prompt("Go.")))
          .contains("start! 😀", "characters left out", "😀 the end")
          .doesNotContain("\\ud83d", "\\ude00");
    }
  }

  @Test
  void markupAndControlsStayText() {
    String text = "</pre><script>alert(1)</script>\"><img src=x> \033[2J \u202E";

    String page = runs.page(runs.saying(text, text + "\n\n&#27; [x](javascript:alert(1))"));

    assertThat(page)
        .containsOnlyOnce("<script")
        .doesNotContain("<img src=x", "\033", "\u202E", "href=\"javascript")
        .contains("&lt;script&gt;alert(1)&lt;/script&gt;", "\\u001b[2J \\u202e");
  }

  @Test
  void aDocumentIsRenderedWithTablesAndLinksToOtherArtifacts() {
    String page =
        runs.pageOf(
            (flow, goal) -> {
              flow.artifact("docs/the plan.md", Ref.of(">".repeat(50_000) + " deep"));
              flow.artifact(
                  "docs/overview.md",
                  Ref.of(
                      "\uFEFF# Title\r\n\r\n|a|\r\n|-|\r\n|1<br>2|\r\n\r\n"
                          + "[plan](the%20plan.md#top) [gone](../x.md) ![logo](http://127.0.0.1/a.png)"));
              return goal;
            });

    assertThat(markup(page, "artifacts"))
        .contains("<h3>Title</h3>", "<td>1<br>2</td>", "<a href=\"#artifact-1\"", ">gone</span>")
        .contains("[image: <a href=\"http://127.0.0.1/a.png\"")
        .doesNotContain("<img");
  }

  @Test
  void aSuccessShowsWhereItsWorkWentWithoutAClick() {
    String summary = "PASS\nAdded it.\nChanged:\n  Login.java";
    String done = workbench.run(Runs.workflow((flow, goal) -> goal), "Go").runId();
    String waits = runs.shipping().workbench.run(Runs.workflow(Runs::ship), "Go").runId();
    String unfolded = "<details[^>]* open[^>]*><summary>PASS";

    RunReport success = RunReport.of(workbench.result(done), workbench.events(done, 0));
    assertThat(success.summary(summary).html()).containsPattern(unfolded);
    assertThat(success.summary(summary + "\n  More.java".repeat(30)).html())
        .doesNotContainPattern(unfolded);
    RunReport waiting = RunReport.of(workbench.result(waits), workbench.events(waits, 0));
    assertThat(waiting.summary(summary).html()).doesNotContainPattern(unfolded);
  }

  @Test
  void anArtifactThatChangedOrIsGoneSaysSo() {
    String id = runs.shipping().workbench.run(Runs.workflow(Runs::ship), "Go").runId();
    RunReport report = RunReport.of(workbench.result(id), workbench.events(id, 0));

    assertThat(text(report.html(), "artifacts")).contains("plan.md", "not in this page");
    assertThat(text(report.artifacts(path -> "PASS".getBytes(UTF_8)).html(), "artifacts"))
        .contains("changed since the run wrote it");
    assertThat(text(report.artifacts(path -> workbench.artifact(id, "x")).html(), "artifacts"))
        .contains("cannot be read", "has no artifact");
    assertThat(text(runs.page(id), "artifacts")).doesNotContain("changed since");
  }

  @Test
  void someOfTheEventsAreRefused() {
    String id = workbench.run(Runs.workflow((flow, goal) -> goal), "Go").runId();

    assertThat(text(runs.page(id), "timeline")).contains("No step has begun.");
    assertThatThrownBy(() -> RunReport.of(workbench.result(id), workbench.events(id, 1)))
        .hasMessageContaining("needs all of its events");
  }

  @Test
  void aStepShowsTheToolCallsOfEachTurn() {
    runs.agents
        .onAny()
        .callTool("look_up", "<b>A-1</b>")
        .callTool("wire", "all")
        .answer("It is late.");
    Action<String, String> lookUp =
        Action.of("look_up", String.class, String.class, (order, context) -> "shipped")
            .withDescription("Finds.");

    String page = runs.pageOf((flow, goal) -> flow.agent("help").prompt("Help.").tools(lookUp));

    assertThat(text(page, "timeline"))
        .containsSubsequence(
            "Attempt 1 asked for tools",
            "Tool look_up done",
            "A-1",
            "shipped",
            "Attempt 1, turn 2",
            "Tool wire refused",
            "Attempt 1, turn 3 answered",
            "It is late.");
    assertThat(page).doesNotContain("<b>A-1");
  }
}
