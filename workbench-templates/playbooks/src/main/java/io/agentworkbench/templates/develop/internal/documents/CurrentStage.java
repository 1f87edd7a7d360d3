package io.agentworkbench.templates.develop.internal.documents;

import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The stage that a task is in: that of the step where it stands, or else the one that is due. */
final class CurrentStage {
  /** By the id of the outermost step that tells. */
  private static final Map<String, String> BY_STEP =
      Map.ofEntries(
          Map.entry("baseline", "Baseline"),
          Map.entry("research", "Research"),
          Map.entry("debugging", "Diagnosis"),
          Map.entry("clarification", "Clarification"),
          Map.entry("small", "Plan"),
          Map.entry("planning", "Plan"),
          Map.entry("direct-work", "Direct work"),
          Map.entry("implementation", "Implementation"),
          Map.entry("report", "Report"),
          Map.entry("verification", "Checks and review"),
          Map.entry("gate", "Gate"),
          Map.entry("developer", "Developer review"),
          Map.entry("acceptance", "Gate"),
          Map.entry("knowledge", "Lessons"),
          Map.entry("delivering", "Delivery"),
          Map.entry("still-moving", "Delivery"));

  private CurrentStage() {}

  static String of(Task task, RunResult<?> run) {
    if (task.closing().finished()) {
      return "Done";
    }
    String own = task.contract().setup().steps();
    return Stream.concat(
            run.questions().stream().map(Question::step),
            run.failures().stream().filter(it -> !it.tolerated()).map(Failure::step))
        .filter(step -> step.startsWith(own))
        .flatMap(
            step -> List.of(StepPaths.plain(step.substring(own.length())).split("/", -1)).stream())
        .flatMap(id -> Stream.ofNullable(BY_STEP.get(id)))
        .findFirst()
        .orElseGet(() -> due(task));
  }

  private static String due(Task task) {
    Contract contract = task.contract();
    if (task.acceptance().sealed()) {
      return "Delivery";
    } else if (!task.workIsDue()) {
      return "Checks and review";
    } else if (Needs.baselineChecks(contract)) {
      return "Baseline";
    } else if (Needs.research(contract) && contract.background().research().isEmpty()) {
      return "Research";
    } else if (Needs.diagnosis(contract) && contract.background().diagnosis().isEmpty()) {
      return "Diagnosis";
    } else if (Needs.newPlan(task) && contract.plan().isEmpty()) {
      return "Plan";
    } else if (!Needs.change(contract)) {
      return "Report";
    }
    return Needs.directWork(contract) ? "Direct work" : "Implementation";
  }
}
