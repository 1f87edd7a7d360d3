package io.agentworkbench.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.CommandResult;
import io.agentworkbench.Reply;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.testing.FakeAgentRuntime;
import io.agentworkbench.testing.Scenario;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExamplesTest {
  private final FakeAgentRuntime fake = new FakeAgentRuntime();
  private final WorkbenchBuilder builder =
      Workbench.builder()
          .runtime(fake)
          .store(RunStores.inMemory())
          .commands((arguments, folder, context) -> new CommandResult(arguments, 0, ""));

  @Test
  void shipWaitsForItsApprovalAndThenSavesTheReviews() {
    fake.onStep("plan")
        .answer(new Ship.Plan(List.of(new Ship.Task("T1", "Switch"), new Ship.Task("T2", "Docs"))));
    fake.onRole("critic").accept();
    fake.onRole("implementer").answer(new Ship.Change("done"));
    fake.onRole("reviewer").answer(new Ship.Review(List.of()));
    try (Workbench workbench = builder.build()) {
      Question question =
          workbench.run(Ship.workflow(), "Add a two-factor switch").questions().getFirst();
      workbench.answer(question.runId(), question.id(), Reply.approve("dev"));
      RunResult<Ship.Report> result = workbench.resume(Ship.workflow(), question.runId()).await();
      assertThat(result.output().reviews()).hasSize(2);
      assertThat(result.artifacts()).extracting(Artifact::path).containsExactly("reviews.json");
      assertThat(fake.requests()).hasSize(6);
    }
  }

  @Test
  void repairSendsABlockerBackToTheSameSession() {
    fake.onStep("verify[review]/review")
        .asModel("gpt-6")
        .answerWith(
            request ->
                new Repair.Review(
                    request.step().startsWith("repair") ? List.of() : List.of("Null check.")));
    fake.onAny().asModel("claude-opus-5").answer("done");
    try (Workbench workbench = builder.build()) {
      assertThat(workbench.run(Repair.workflow(), "Parse dates").output().blockers()).isEmpty();
    }
    assertThat(fake.requests("fix"))
        .singleElement()
        .satisfies(
            request -> {
              assertThat(request.session()).contains("session of implement");
              assertThat(request.prompt()).contains("Null check.");
            });
  }

  @Test
  void triageReportsTheDoubtsThatItsRoundsLeave() {
    var triage = Scenario.of(Triage.workflow(), "It crashes");
    triage.agent("sort").answer(Triage.Kind.BUG);
    triage.agent("*").answer(new Triage.Draft("Restart it.", List.of("Which version?")));

    triage
        .run()
        .assertStatus(RunStatus.COMPLETED)
        .assertRan("route#BUG/diagnose", 1)
        .assertRan("research", 2)
        .assertFailure("doubts", Failure.Kind.REPORTED);
  }
}
