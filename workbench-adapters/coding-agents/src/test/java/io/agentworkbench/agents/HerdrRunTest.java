package io.agentworkbench.agents;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Body;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whole runs in panes. */
class HerdrRunTest extends RuntimeFixture {
  private static final String MEDDLE = "echo mended >\"$cwd/code.txt\"; finish";
  private static final Workflow<String, String> REPAIR =
      define(
          flow -> {
            var author = flow.agent("write").prompt("Write the apricot.");
            flow.agent("review").readOnly().prompt("Review.");
            flow.approval("go-on");
            return flow.agent("fix").continuing(author.call()).prompt("Fix it.");
          });

  private FakeHerdr herdr;
  private Workbench workbench;

  @BeforeEach
  void start() throws IOException {
    Files.writeString(workspace.resolve("code.txt"), "broken\n");
    herdr = FakeHerdr.in(scratch);
    workbench =
        Workbench.builder()
            .store(RunStores.inMemory())
            .workspace(workspace)
            .runtime(
                Programs.isolated(CodingAgents.herdr("pi").program(herdr.program()), scratch)
                    .build())
            .register(REPAIR)
            .build();
  }

  @AfterEach
  void stop() {
    workbench.close();
  }

  private static Workflow<String, String> define(Body<String> body) {
    return Workflow.define("panes", String.class, String.class, (flow, input) -> body.define(flow));
  }

  private static Ref<String> review(Flow flow) {
    return flow.agent("review").readOnly().prompt("Review.");
  }

  private RunResult<?> approve(RunResult<?> waiting) {
    workbench.answer(waiting.runId(), waiting.questions().getFirst().id(), Reply.approve("ada"));
    return workbench.await(waiting.runId());
  }

  @Test
  void aFixGoesToThePaneThatWroteTheCodeWhichClosesWithTheRun() throws Exception {
    RunResult<?> waiting = workbench.run(REPAIR, "");
    assertThat(herdr.panes().toFile().list()).containsExactly("w7:p1");

    assertThat(approve(waiting).succeeded()).isTrue();

    List<String> agents =
        herdr.calls("agent prompt").stream().map(call -> call.split(" ", 4)[2]).toList();
    assertThat(agents.get(2)).isEqualTo(agents.get(0)).isNotEqualTo(agents.get(1));
    // A run waits only briefly for its listeners.
    while (herdr.panes().toFile().list().length > 0) {
      Thread.onSpinWait();
    }
    assertThat(herdr.calls("pane close")).containsExactly("pane close w7:p2", "pane close w7:p1");
  }

  @Test
  void ifThatPaneIsGoneANewOneIsToldWhatCameBefore() throws Exception {
    RunResult<?> waiting = workbench.run(REPAIR, "");
    Files.delete(herdr.panes().resolve("w7:p1/name"));

    assertThat(approve(waiting).succeeded()).isTrue();

    assertThat(herdr.calls("agent start")).hasSize(3);
    assertThat(scratch.resolve("task")).content().contains("apricot", "Fix it.");
  }

  @Test
  void aReviewerThatWritesBlocksTheRun() throws Exception {
    herdr.set("on-prompt", MEDDLE);

    assertThat(workbench.run(define(HerdrRunTest::review), "").failures())
        .map(Failure::kind)
        .containsExactly(Failure.Kind.BREACH);
  }

  @Test
  void besideAWriterItsWritesReachNothingAndItsAnswerDoesNotCount() throws Exception {
    Workflow<String, String> both =
        define(
            flow ->
                flow.<Boolean, String>pipeline(
                        "both",
                        Ref.of(List.of(true, false)),
                        (each, reads) -> {
                          each.runIf("reading", reads, HerdrRunTest::review);
                          each.runIf(
                              "writing",
                              reads.map(it -> !it),
                              then -> then.agent("write").prompt("Write."));
                          return Ref.of("");
                        })
                    .map(Object::toString));
    herdr.set("on-prompt", "grep -q broken \"$cwd/code.txt\" && finish");
    assertThat(workbench.run(both, "").failures()).isEmpty();

    herdr.set("on-prompt", "if grep -q Review \"$task\"; then " + MEDDLE + "; else finish; fi");

    assertThat(workbench.run(both, "").failures().toString())
        .contains("changed code.txt in a read-only step");
    assertThat(workspace.resolve("code.txt")).hasContent("broken");
  }
}
