package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.develop.internal.answers.Assessment;
import io.agentworkbench.templates.develop.internal.answers.TaskType;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Crew;
import io.agentworkbench.templates.develop.internal.state.Opinion;
import io.agentworkbench.templates.develop.internal.state.Task;

/**
 * Finishes a task that changes no file: research, a plan, a ticket, a diagnosis, a test run or a
 * review.
 */
final class ReportOnly {
  private ReportOnly() {}

  static Ref<Task> run(Flow flow, Kit kit, Ref<Task> task) {
    return Kit.onlyIf(
        flow,
        "report",
        task,
        known -> !Needs.change(known) && known.next() != Task.Next.ACCEPT,
        scope -> {
          Ref<Task> current =
              Kit.onlyIf(
                  scope,
                  "again",
                  task,
                  known -> !known.developerReplies().isEmpty(),
                  each -> Debugging.run(each, kit, Research.run(each, kit, task)));
          Ref<Task> tested =
              Kit.onlyIf(
                  scope,
                  "test-run",
                  current,
                  known -> known.type() == TaskType.TEST,
                  each -> Verification.judge(each, kit, Measurement.run(each, kit, current)));
          Ref<Task> done =
              scope.branch(
                  "review",
                  tested.map(Needs::review),
                  yes -> Verification.judge(yes, kit, ReviewSubject.find(yes, tested)),
                  no -> assess(no, kit, tested));
          return kit.publish(scope, done.map(known -> known.withNext(Task.Next.ACCEPT)));
        });
  }

  private static Ref<Task> assess(Flow flow, Kit kit, Ref<Task> task) {
    Ref<Assessment> assessment =
        kit.consult(flow, "assess", Assessment.class, Crew.MAIN, task)
            .with(
                "check results",
                task.map(known -> known.evidence().map(evidence -> evidence.checks().results())))
            .with("test report", task.map(known -> known.testReport().map(Opinion::answer)))
            .critic(
                Critic.<Assessment, Task>judge(
                    task, (answer, known) -> Criteria.allJudged(known, answer.criteria())));
    return task.zip(assessment, (known, answer) -> known.withAssessment(answer));
  }
}
