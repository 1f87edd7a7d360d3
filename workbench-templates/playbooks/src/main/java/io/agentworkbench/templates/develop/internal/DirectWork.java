package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.develop.internal.answers.DirectChange;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.policy.Levels;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Crew;
import io.agentworkbench.templates.develop.internal.state.Level;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.Optional;

/** Main makes an L0 or L1 change itself. The real diff decides whether it may stay one. */
final class DirectWork {
  private DirectWork() {}

  static Ref<Task> run(Flow flow, Kit kit, Ref<Task> task) {
    return Kit.onlyIf(
        flow,
        "direct",
        task,
        known -> Needs.directWork(known) && known.next() != Task.Next.ACCEPT,
        scope -> {
          Ref<Task> written =
              Kit.onlyIf(
                  scope,
                  "work",
                  task,
                  known -> known.next() == Task.Next.WORK,
                  each -> write(each, kit, task));
          Ref<Task> measured = scope.group("measure", each -> measure(each, kit, written));
          Ref<Task> checked =
              Kit.onlyIf(
                  scope,
                  "not-prose",
                  measured,
                  known ->
                      known.level() == Level.L1
                          && known.evidence().orElseThrow().checks().results().isEmpty()
                          && known.checksWaivedBy().isEmpty(),
                  each -> measure(each, kit, measured));
          return Decisions.settle(scope, kit, checked)
              .map(
                  known ->
                      known.withNext(
                          known.level() == Level.L2 ? Task.Next.WORK : Task.Next.ACCEPT));
        });
  }

  private static Ref<Task> write(Flow flow, Kit kit, Ref<Task> task) {
    Ref<Task> allowed = Permission.run(flow, kit, task);
    AgentStep<DirectChange> change =
        kit.delegate(flow.agent("change", DirectChange.class), Crew.MAIN, allowed, "develop/direct")
            .mayWrite(allowed.map(Grants::writable))
            .mayRun(allowed.map(Task::checks))
            .critic(
                Critic.<DirectChange, Task>judge(
                    allowed, (answer, known) -> Criteria.allJudged(known, answer.criteria())));
    return allowed.zip(
        change,
        change.call(),
        (known, made, call) ->
            known
                .withDirect(made)
                .withDirectAuthor(call)
                .atStake(made.concerns())
                .proposing(Crew.MAIN.id(), made.decisions()));
  }

  private static Ref<Task> measure(Flow flow, Kit kit, Ref<Task> task) {
    Ref<Task> levelled =
        Measurement.run(flow, kit, task)
            .map(
                known ->
                    known.diff().files().isEmpty()
                        ? known.withDirectAuthor(Optional.empty())
                        : known)
            .map(
                known ->
                    Levels.correction(
                            known.level(),
                            known.evidence().orElseThrow(),
                            known.direct().orElseThrow(),
                            known.checks())
                        .map(choice -> known.levelled(choice.level(), choice.reason()))
                        .orElse(known));
    return kit.publish(flow, levelled, Page.TEST_REPORT);
  }
}
