package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Answered;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.develop.answers.DirectChange;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.policy.Families;
import io.agentworkbench.templates.develop.internal.policy.Levels;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Level;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;

/** Main makes an L0 or L1 change itself. The real diff decides whether it may stay one. */
record DirectWork(Team team, Documents documents) implements Stage<Task, Task> {
  @Override
  public Ref<Task> define(Flow flow, Ref<Task> task) {
    task = flow.update("writing", task, Task::workIsDue, this::write);
    Ref<Task> written = task;
    task = flow.group("measure", scope -> measure(scope, written));
    task = flow.update("not-prose", task, DirectWork::lacksItsChecks, this::measure);
    task =
        flow.update(
            "examination",
            task,
            it ->
                Needs.directWork(it.contract())
                    && (Needs.review(it) || Needs.furtherReviews(it))
                    && Needs.examination(it),
            this::review);
    return documents.onContract(team, Decisions::new).define(flow, task);
  }

  /** Shows what Main is about to do. A user who wants it otherwise gets a plan. */
  Ref<Task> outline(Flow flow, Ref<Task> task) {
    return documents
        .onContract(team, PlanReview::new)
        .define(flow, task)
        .map(
            it ->
                it.contract().changesWanted().isEmpty()
                    ? it
                    : it.with(it.contract().levelled(Level.L2, "the developer asked for changes")));
  }

  private Ref<Task> write(Flow flow, Ref<Task> before) {
    Ref<Task> task = Permission.beforeWriting(flow, team, documents, before);
    Ref<Contract> contract = task.map(Task::contract);
    AgentStep<DirectChange> main =
        team.delegate(
                flow.agent("change", DirectChange.class), Duty.MAIN, contract, "develop/direct")
            .critic(
                Critic.<DirectChange, Contract>judge(
                    contract, (answer, it) -> Criteria.acceptable(it, answer.criteria(), false)));
    return task.zip(
        new Measurement(team, documents).change(contract).author(main).answered(),
        DirectWork::written);
  }

  private static Task written(Task task, Answered<DirectChange> answer) {
    DirectChange change = answer.value();
    Contract contract =
        task.contract().atStake(change.concerns()).proposing(Duty.MAIN, change.decisions());
    return task.with(
            contract.withBackground(contract.background().withDirectWork(change.summary())))
        .with(task.work().withDirect(change).withDirectAuthors(Families.behind(answer)))
        .worked();
  }

  private Ref<Task> measure(Flow flow, Ref<Task> task) {
    return new Measurement(team, documents)
        .define(flow, task)
        .map(
            it ->
                it.diff().files().isEmpty() ? it.with(it.work().withDirectAuthors(List.of())) : it)
        .map(DirectWork::levelled);
  }

  /** An L0 change that turned out to be L1 was measured without them. */
  private static boolean lacksItsChecks(Task task) {
    return task.contract().level() == Level.L1
        && task.results().evidence().orElseThrow().checksOptional()
        && task.contract().yardsticks().checksWaivedBy().isEmpty();
  }

  private Ref<Task> review(Flow flow, Ref<Task> task) {
    Ref<Task> ready = flow.update("independence", task, Needs::review, FamilyWaiver::beforeReview);
    return new Examination(team, documents).define(flow, ready).map(DirectWork::levelled);
  }

  /** A change that outgrows direct work keeps its diff, and calls for a plan and an implementer. */
  private static Task levelled(Task task) {
    return Levels.correction(task)
        .map(
            choice -> {
              Contract raised = task.contract().levelled(choice.level(), choice.reason());
              return task.with(choice.level() == Level.L2 ? raised.revised() : raised);
            })
        .orElse(task);
  }
}
