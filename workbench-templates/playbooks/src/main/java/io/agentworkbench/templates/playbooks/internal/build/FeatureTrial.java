package io.agentworkbench.templates.playbooks.internal.build;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.Acceptance;
import io.agentworkbench.templates.blocks.AcceptanceReport;
import io.agentworkbench.templates.blocks.AcceptanceReport.Status;
import io.agentworkbench.templates.blocks.Checklist;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.blocks.Product;
import io.agentworkbench.templates.blocks.Repair;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.blocks.Severity;
import io.agentworkbench.templates.playbooks.internal.Briefing;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Adds to the findings of QA what does not pass in the running product, if one can be started. */
record FeatureTrial(Optional<Product> product, Briefing briefing, Ref<Backlog> backlog)
    implements Stage<ReviewAnswer, FeatureTrial.Found> {
  /** All the findings of QA, and the trial that some of them may come from. */
  record Found(ReviewAnswer answer, Optional<AcceptanceReport> report) {}

  @Override
  public Ref<Found> define(Flow flow, Ref<ReviewAnswer> qa) {
    if (product.isEmpty()) {
      return qa.map(answer -> new Found(answer, Optional.empty()));
    }
    Ref<Checklist> checklist =
        briefing
            .adviser(flow.agent("checklist", Checklist.class), "planner", "build/checklist")
            .with("task list", backlog.map(Backlog::path))
            .with("documents", backlog.map(Backlog::documents));
    Acceptance stage = stage(product.get());
    Ref<Optional<AcceptanceReport>> report =
        flow.when(
            "visible",
            checklist.map(it -> !it.items().isEmpty()),
            visible -> stage.run(visible, Acceptance.NAME, checklist));
    return qa.zip(
            report.map(it -> it.map(FeatureTrial::findings).orElseGet(FeatureTrial::untried)),
            (answer, more) ->
                new ReviewAnswer(
                    answer.summary(),
                    answer.filesReviewed(),
                    Stream.concat(answer.findings().stream(), more.stream()).toList()))
        .zip(report, Found::new);
  }

  /** A merge that had to be mended is another version, of which the trial says nothing. */
  Repair upheldBy(Repair repair, Ref<Optional<AcceptanceReport>> report) {
    return product.map(it -> repair.upholding(stage(it), report)).orElse(repair);
  }

  private Acceptance stage(Product start) {
    return Acceptance.of(start)
        .briefing(agent -> briefing.agent(agent, "tester", "blocks/acceptance"));
  }

  private static List<Finding> findings(AcceptanceReport report) {
    return Stream.concat(
            report.describe(Status.FAILED).stream().map(it -> "Failed when tried: " + it),
            report.describe(Status.NOT_VERIFIED).stream().map(it -> "Not verified: " + it))
        .map(issue -> finding(Severity.P1, issue))
        .toList();
  }

  private static List<Finding> untried() {
    return List.of(
        finding(
            Severity.P2,
            "The product was not tried: the planner found nothing that a user can see."));
  }

  private static Finding finding(Severity severity, String issue) {
    return Finding.of(severity, "", 0, issue);
  }
}
