package io.agentworkbench.cli.internal.everyday;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.service.AutoService;
import com.google.common.collect.Maps;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Catalog;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.markdown.SearchPaths;
import io.agentworkbench.cli.internal.spec.Summary;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.playbooks.Everyday;
import io.agentworkbench.templates.playbooks.FeatureRequest;
import io.agentworkbench.templates.playbooks.Handover;
import io.agentworkbench.templates.playbooks.StagedPlan;
import io.agentworkbench.templates.playbooks.TestedChange;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Finds the everyday playbooks. */
@AutoService(Catalog.class)
public final class EverydayCatalog implements Catalog {
  private static final Map<String, Function<Everyday.Builder, Launchable>> PLAYBOOKS =
      Map.of(
          "feature-development",
              it -> new Launch<>(it.featureDevelopment(), EverydayCatalog::tested),
          "bug-fix", it -> new Launch<>(it.bugFix(), EverydayCatalog::tested),
          "plan-and-research", it -> new Launch<>(it.planAndResearch(), EverydayCatalog::planned),
          "session-archive", it -> new Launch<>(it.sessionArchive(), EverydayCatalog::handedOver));

  @Override
  public Map<String, String> list(Setup setup) {
    return Maps.transformValues(
        PLAYBOOKS, it -> it.apply(Everyday.builder()).workflow().description());
  }

  @Override
  public Optional<Launchable> find(String name, Setup setup) {
    return Optional.ofNullable(PLAYBOOKS.get(name))
        .map(
            it ->
                it.apply(
                    Everyday.builder()
                        .project(setup.dir())
                        .skillPath(SearchPaths.of(setup))
                        .mayChangeTests(setup.mayChangeTests())
                        .checks(setup.checks().toArray(String[]::new))));
  }

  private record Launch<O>(Workflow<?, O> workflow, Function<O, Summary> describe)
      implements Launchable {
    @Override
    public JsonNode input(Setup setup) {
      JsonNode input = Launchable.super.input(setup);
      if (workflow.input().equals(Shape.of(FeatureRequest.class))
          && input.isObject()
          && !input.has("goal")) {
        throw new WorkbenchException(workflow.name() + " needs a goal. Add --goal \"what to do\".");
      }

      return input;
    }

    @Override
    public Optional<String> summary(RunResult<?> run) {
      return Summary.of(workflow, run, describe);
    }
  }

  private static Summary tested(TestedChange change) {
    return new Summary()
        .line(
            (change.tests().isEmpty()
                    ? "No test was seen to fail first, on your word. The checks pass, after "
                    : "The test failed first and passes now, after ")
                + PlainText.count(change.repairs(), "repair")
                + ".")
        .line("Review: " + change.review())
        .changed(change.changedFiles());
  }

  private static Summary planned(StagedPlan plan) {
    return new Summary()
        .line(plan.problem())
        .list("Stages", plan.stages())
        .list("Open questions", plan.questions())
        .list("Unverified findings", plan.unverified())
        .line("Next: " + plan.nextAction());
  }

  private static Summary handedOver(Handover handover) {
    return new Summary()
        .line(handover.summary())
        .line("Checks: " + handover.checks().evidence())
        .list("Done", handover.done())
        .list("Remaining", handover.remaining())
        .list("Open risks", handover.risks())
        .line("Next: " + handover.nextStage())
        .line(handover.committed() ? "Committed, and not pushed." : "Nothing was committed.");
  }
}
