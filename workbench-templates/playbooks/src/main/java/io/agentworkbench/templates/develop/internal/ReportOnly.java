package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.develop.answers.Assessment;
import io.agentworkbench.templates.develop.answers.TaskType;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Opinion;
import io.agentworkbench.templates.develop.internal.state.Task;

/**
 * Finishes a task that changes no file: research, a plan, a ticket, a diagnosis, a test run or a
 * review.
 */
record ReportOnly(Team team, Documents documents) implements Stage<Task, Task> {
  @Override
  public Ref<Task> define(Flow flow, Ref<Task> task) {
    task =
        flow.update(
            "research",
            task,
            it -> reopened(it) && Needs.research(it.contract()),
            documents.onContract(team, Research::new));
    task =
        flow.update(
            "debugging",
            task,
            it -> reopened(it) && Needs.diagnosis(it.contract()),
            documents.onContract(team, Debugging::new));
    task =
        flow.update(
            "test-run",
            task,
            it -> it.contract().type() == TaskType.TEST,
            (scope, it) -> examine(scope, new Measurement(team, documents).define(scope, it)));
    task =
        flow.update(
            "reviewing",
            task,
            it -> Needs.review(it),
            (scope, it) -> examine(scope, ReviewSubject.find(scope, it)));
    task = flow.update("assessing", task, it -> !Needs.review(it), this::assess);
    return documents.publish(flow, task.map(Task::worked));
  }

  private static boolean reopened(Task task) {
    return task.workIsDue() && task.contract().revision() > 1;
  }

  /** A test run has no diff, and a review of nothing has nothing to go by. */
  private Ref<Task> examine(Flow flow, Ref<Task> task) {
    return flow.update(
        "examination",
        task,
        it ->
            it.results()
                .evidence()
                .filter(seen -> Needs.review(it) ? seen.reviewable() : seen.strays().isEmpty())
                .isPresent(),
        new Examination(team, documents));
  }

  private Ref<Task> assess(Flow flow, Ref<Task> task) {
    Ref<Contract> contract = task.map(Task::contract);
    Ref<Assessment> assessment =
        team.consult(flow, "assess", Assessment.class, Duty.MAIN, contract)
            .with("check results", task.map(it -> CheckRun.text(it.results().checkResults())))
            .with("test report", task.map(it -> it.results().testReport().map(Opinion::answer)))
            .critic(
                Critic.<Assessment, Contract>judge(
                    contract, (answer, it) -> Criteria.acceptable(it, answer.criteria(), false)));
    return task.zip(
        assessment,
        (it, answer) ->
            it.with(Criteria.superseding(it.contract(), answer.criteria()))
                .with(it.results().withAssessment(answer)));
  }
}
