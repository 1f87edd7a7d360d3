package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.develop.DevelopRequest;
import io.agentworkbench.templates.develop.DevelopResult;
import io.agentworkbench.templates.develop.Verdict;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Setup;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.Optional;

/** The development workflow, stage by stage. A stage that a task does not need passes it on. */
public final class Development implements Stage<DevelopRequest, DevelopResult> {
  /** Every further round needs a person's reply or edit, so this only has to be generous. */
  private static final int MAX_DELIVERIES = 50;

  private final Kit kit;

  public Development(Settings settings) {
    kit = new Kit(settings);
  }

  @Override
  public Ref<DevelopResult> define(Flow flow, Ref<DevelopRequest> request) {
    flow.phase("Intake");
    Ref<Setup> setup = Preparation.run(flow, kit);
    Ref<Optional<String>> waiver = FamilyWaiver.beforeAnySpend(flow, kit, request, setup);
    Ref<Task> task = Intake.run(flow, kit, request, setup, waiver);

    flow.phase("Understand");
    task = BaselineChecks.run(flow, kit, task);
    task = Research.run(flow, kit, task);
    task = Debugging.run(flow, kit, task);
    task = Clarification.run(flow, kit, task);

    task =
        flow.loop("delivery", task, this::deliver)
            .until(delivered -> delivered.next() == Task.Next.NOTHING)
            .maxRounds(MAX_DELIVERIES);

    flow.phase("Accept");
    Gate.acceptance(flow, task);
    task = Knowledge.run(flow, kit, task);
    task = Retro.run(flow, kit, task);
    return kit.publish(flow, task.map(done -> done.withFinished(true))).map(Development::result);
  }

  /** One way to the developer. A request for changes, a question or an edit starts another. */
  private Ref<Task> deliver(Flow flow, Ref<Task> start) {
    flow.phase("Build");
    Ref<Task> task = Clarification.forDeveloper(flow, kit, start);
    task = DirectWork.run(flow, kit, task);
    task = Planning.run(flow, kit, task);
    task = Implementation.run(flow, kit, task);
    task = ReportOnly.run(flow, kit, task);

    flow.phase("Verify");
    task = Verification.run(flow, kit, task);
    task = FixRounds.run(flow, kit, task);

    flow.phase("Accept");
    Gate.quality(flow, kit, task);
    return DeveloperReview.run(flow, kit, task);
  }

  private static DevelopResult result(Task task) {
    boolean change = Needs.change(task);
    return new DevelopResult(
        task.setup().dryRun() ? Verdict.INCOMPLETE : Verdict.PASS,
        task.type().title(),
        change ? Optional.of(task.level().name()) : Optional.empty(),
        task.summary(),
        change ? Lists.union(task.diff().paths(), task.knowledgeWritten()) : List.of(),
        task.setup().path(Page.OVERVIEW.file()));
  }
}
