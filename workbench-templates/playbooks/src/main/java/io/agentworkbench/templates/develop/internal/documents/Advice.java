package io.agentworkbench.templates.develop.internal.documents;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.develop.answers.Ruling;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Level;
import io.agentworkbench.templates.develop.internal.state.Point;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.templates.internal.text.Markup;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What to do differently next time. Each sentence rests on something in the task's record. */
final class Advice {
  private Advice() {}

  static View put(View view, Task task, RunResult<?> run) {
    return view.put("processAdvice", process(task, run))
        .put("routingAdvice", routing(task))
        .put("costAdvice", cost(task, run));
  }

  private static List<String> process(Task task, RunResult<?> run) {
    List<String> advice = new ArrayList<>();
    String defects =
        task.results().findings().points().stream()
            .filter(point -> point.finding().severity().blocks())
            .filter(point -> !point.withdrawn() && !point.ruled(Ruling.Result.DISMISSED))
            .map(Point::id)
            .collect(joining(", "));
    if (!defects.isEmpty()) {
      advice.add(
          "Only review caught %s. Add a check or a project rule for that kind of defect."
              .formatted(defects));
    } else if (task.work().allFixRounds() > 1) {
      advice.add(
          "The change came back without a finding against it. Make sure that the implementer can run the checks, and that each criterion names a result.");
    }
    if (task.acceptance().sentBack()) {
      advice.add(
          "The criteria missed what you asked for afterwards. Say it in the goal"
              + (task.contract().request().reviewPlan() ? "." : ", or pass `--review-plan`."));
    }
    task.results()
        .evidence()
        .filter(evidence -> !evidence.strays().isEmpty())
        .ifPresent(
            evidence ->
                advice.add(
                    "Stop the checks from writing %s, or list that under `outputPaths`."
                        .formatted(String.join(", ", evidence.strays()))));
    run.rejections().stream()
        .collect(groupingBy(it -> Participants.step(it.step()), TreeMap::new, counting()))
        .forEach(
            (step, count) ->
                advice.add(
                    "%s had %s sent back. If the reason below recurs, put it in that step's prompt."
                        .formatted(Markup.code(step), PlainText.count(count, "answer"))));
    return advice;
  }

  private static List<String> routing(Task task) {
    List<String> advice = new ArrayList<>();
    if (task.work().direct().isPresent() && task.contract().level() == Level.L2) {
      advice.add(
          "The intake took this for a small change. Name its size and risks in the goal, so that it is planned from the start.");
    }
    if (task.work().lastBy(Duty.EXPERT).isPresent()) {
      advice.add("Route `implementer` to the expert's model for tasks like this one.");
    } else if (task.work().allFixRounds() > 1) {
      advice.add(
          "%s needed %d fix rounds. Route `implementer` to a stronger model, or raise its thinking."
              .formatted(
                  "The model " + TaskView.model(task.work().writers().getLast()),
                  task.work().allFixRounds()));
    }
    if (task.results().findings().points().stream()
        .anyMatch(point -> point.arbitration().filter(Point.Arbitration::byMain).isPresent())) {
      advice.add(
          "Main had to rule on a dispute. Route `escalation-reviewer` to a family that neither writes nor reviews.");
    }
    if (task.contract().yardsticks().familyWaiver().isPresent()) {
      advice.add("Route `reviewer` to another model family, and drop the waiver.");
    }
    return advice;
  }

  private static List<String> cost(Task task, RunResult<?> run) {
    Map<String, BigDecimal> byRole = new TreeMap<>();
    for (AgentCall call : run.agentCalls()) {
      call.usage()
          .costUsd()
          .ifPresent(usd -> byRole.merge(call.role().orElse(""), usd, BigDecimal::add));
    }
    List<String> advice = new ArrayList<>();
    byRole.entrySet().stream()
        .filter(role -> role.getValue().signum() > 0)
        .max(Map.Entry.comparingByValue())
        .ifPresent(
            most ->
                advice.add(
                    "%s took $%s of $%s. A cheaper model or less thinking saves most there."
                        .formatted(
                            Markup.code(most.getKey()),
                            most.getValue().toPlainString(),
                            run.spend().costUsd().toPlainString())));
    if (task.work().allFixRounds() > 0) {
      advice.add(
          "%s paid for the implementer and the review again. A smaller task makes a round cheaper."
              .formatted(PlainText.count(task.work().allFixRounds(), "fix round")));
    }
    long unpriced = run.agentCalls().stream().filter(it -> it.usage().costUsd().isEmpty()).count();
    if (unpriced > 0) {
      advice.add(
          "The cost of %s is unknown. Give the models a price under `prices`."
              .formatted(PlainText.count(unpriced, "call")));
    }
    return advice;
  }
}
