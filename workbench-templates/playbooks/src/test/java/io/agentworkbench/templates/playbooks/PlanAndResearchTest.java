package io.agentworkbench.templates.playbooks;

import static io.agentworkbench.templates.playbooks.Checkout.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.run.Failure;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanAndResearchTest {
  static final String PROPOSAL =
      """
      {approach: Stream, inScope: [Import], outOfScope: [Export], tradeOffs: [Slower], successCriteria: [Under 1 GB],
       stages: [{work: Read rows., doneWhen: a test passes}], nextAction: Measure it}""";

  private Checkout repo;

  @BeforeEach
  void checkOut(@TempDir Path folder) throws Exception {
    repo = new Checkout(folder);
    repo.agents
        .onStep("problem")
        .answer(
            yaml("{title: Memory, statement: Imports fail, requirements: [], toExplore: [Why]}"));
  }

  @Test
  void leavesAStagedPlanAndSetsAsideFindingsWhosePlaceDoesNotExist() throws Exception {
    repo.agents
        .onStep("explore")
        .answer(
            yaml(
                """
        {findings: [{finding: Real, file: app.txt, line: 1}, {finding: Past the end, file: app.txt, line: 2},
          {finding: Invented, file: gone.txt, line: 0}], risks: [Data loss], questions: [How large]}"""));
    repo.agents
        .onStep("propose")
        .answer(yaml(PROPOSAL.replace("Measure it", "' '")))
        .answer(yaml(PROPOSAL));

    StagedPlan plan = repo.run(Everyday.builder().planAndResearch(), "Imports").output();

    assertThat(plan)
        .isEqualTo(
            new StagedPlan(
                "Imports fail",
                List.of("Read rows. Done when: a test passes"),
                "Measure it",
                List.of("How large"),
                List.of("Past the end (app.txt:2)", "Invented (gone.txt)")));
    assertThat(repo.agents.requests("propose").getFirst().prompt())
        .contains("Real")
        .doesNotContain("Invented");
    assertThat(repo.read("findings.md"))
        .containsSubsequence(
            "Real (app.txt:1)", "Unverified", "Invented", "Data loss", "How large");
    assertThat(repo.read("task_plan.md"))
        .contains("Export", "Slower", "Under 1 GB", "- [ ] Read rows.", "Measure it");
    assertThat(repo.sh("git status --short").lines())
        .containsExactly("?? findings.md", "?? progress.md", "?? task_plan.md");
  }

  @Test
  void aResearcherThatStartsCodingBlocksTheRun() {
    repo.agents
        .onStep("explore")
        .writing("app.txt", "new\n")
        .answer(yaml("{findings: [{finding: Real, file: '', line: 0}], risks: [], questions: []}"));

    assertThat(repo.run(Everyday.builder().planAndResearch(), "Imports").failures())
        .extracting(Failure::kind)
        .containsExactly(Failure.Kind.BREACH);
  }
}
