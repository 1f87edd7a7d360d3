package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.blocks.internal.CheckRun;
import io.agentworkbench.templates.develop.internal.answers.Diagnosis;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.policy.Levels;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Crew;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Task;

/** Reproduces a fault and finds its cause. The fix then gets a level of its own. */
final class Debugging {
  private Debugging() {}

  static Ref<Task> run(Flow flow, Kit kit, Ref<Task> task) {
    return Kit.onlyIf(
        flow,
        "debugging",
        task,
        Needs::diagnosis,
        scope -> {
          Ref<Diagnosis> diagnosis =
              kit.consult(scope, "diagnose", Diagnosis.class, Crew.MAIN, task)
                  .mayRun(task.map(Task::checks))
                  .critic(Critic.<Diagnosis>judge(answer -> Grants.usable(answer.fixPaths())))
                  .with(
                      "check results",
                      task.map(known -> known.baselineChecks().map(CheckRun::results)));
          Ref<Task> diagnosed =
              kit.publish(scope, task.zip(diagnosis, Debugging::diagnosed), Page.DEBUG_REPORT);
          scope
              .gate("diagnosed")
              .judge(
                  "the fault is reproduced and its cause found",
                  diagnosis.map(
                      found ->
                          found.conclusive()
                              ? Judgement.pass(found.cause())
                              : Judgement.unchecked("see debug-report.md for what was tried")));
          return diagnosed;
        });
  }

  private static Task diagnosed(Task task, Diagnosis diagnosis) {
    Levels.Choice choice = Levels.estimate(diagnosis.fixImpact());
    Task diagnosed =
        task.withDiagnosis(diagnosis)
            .withWantedPaths(Lists.union(task.wantedPaths(), diagnosis.fixPaths()));
    return diagnosed
        .withConcerns(diagnosis.fixImpact().concerns())
        .levelled(choice.level(), "after the diagnosis, " + choice.reason());
  }
}
