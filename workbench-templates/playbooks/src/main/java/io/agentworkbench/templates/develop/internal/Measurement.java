package io.agentworkbench.templates.develop.internal;

import com.google.common.collect.Maps;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Checks;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.develop.answers.TaskType;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Start;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.stream.Stream;

/** What the engine measures of a task, with no writer active, and how that enters its record. */
record Measurement(Team team, Documents documents) implements Stage<Task, Task> {
  /** The change that the contract allows, with its checks. */
  Change change(Ref<Contract> contract) {
    Checks checks =
        Checks.of(
                contract.map(it -> Needs.checks(it) ? it.yardsticks().checks() : List.<String>of()))
            .optionalIf(
                contract.map(
                    it -> !Needs.checks(it) || it.yardsticks().checksWaivedBy().isPresent()))
            .mayChangeTests(
                contract.map(
                    it ->
                        Stream.concat(
                                team.settings().mayChangeTests().stream(),
                                it.request().mayChangeTests().stream())
                            .toList()))
            .timeout(team.settings().timeBudget());
    return Change.since(
            contract.map(
                it -> it.scope().start().map(Start::tree).orElse(it.setup().baseline().digest())),
            checks)
        .withBaseline(contract.map(it -> it.yardsticks().baseline()))
        .excusing(contract.map(it -> it.yardsticks().excused()))
        .fixingABug(contract.map(it -> it.type() == TaskType.DEBUG && Needs.change(it)))
        .within(contract.map(Grants::writable))
        // The user's edits never show in a private checkout's diff, so all that does is delivered
        // and must be reviewed.
        .without(contract.map(it -> it.setup().isolated() ? List.of() : Grants.usersOwn(it)));
  }

  @Override
  public Ref<Task> define(Flow flow, Ref<Task> task) {
    Ref<Task> ready = withChecks(flow, task);
    return enter(flow, ready, change(ready.map(Task::contract)).measure(flow));
  }

  /** The task with the checks in force, or with the user's word that it needs none. */
  Ref<Task> withChecks(Flow flow, Ref<Task> before) {
    Ref<Task> task = new ChecksInForce(team.settings()).of(flow, "present", before);
    return task.zip(BaselineChecks.askIfNone(flow, task.map(Task::contract)), Task::with);
  }

  Ref<Task> enter(Flow flow, Ref<Task> task, Ref<Evidence> evidence) {
    Ref<CheckRun> checks = evidence.map(Evidence::checks);
    flow.runIf(
        "checked",
        checks.map(run -> !run.results().isEmpty()),
        ran -> ran.notify("result", checks.map(run -> run.judgement().evidence())));
    return documents.publish(flow, task.zip(evidence, this::entered), Page.TEST_REPORT);
  }

  private Task entered(Task task, Evidence evidence) {
    if (!Needs.change(task.contract())) {
      // What the user edits meanwhile is no work of a task that only reports.
      return task.with(
          task.results().withOutdated(false).withEvidence(evidence.only(path -> false)));
    }
    return task.with(
        task.results()
            .withOutdated(false)
            .withEvidence(evidence)
            .withFurtherRules(
                Maps.transformValues(
                    team.settings().additions().rules(), rule -> rule.apply(evidence))));
  }
}
