package io.agentworkbench.templates.develop.internal.documents;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.develop.answers.Notes;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Who has worked on a task, at what, with which skills, and what came of it. */
final class Participants {
  /** The result of loading a skill is JSON that may have been cut, and names its folder early. */
  private static final Pattern FOLDER = Pattern.compile("\"folder\"\\s*:\\s*\"([^\"]*)\"");

  private Participants() {}

  static List<View> of(Task task, RunResult<?> run) {
    Map<List<String>, List<AgentCall>> calls =
        run.agentCalls().stream()
            .collect(
                groupingBy(
                    call ->
                        List.of(
                            call.role().orElse(""),
                            call.route().runtime().orElse(""),
                            TaskView.model(call),
                            TaskView.family(call)),
                    LinkedHashMap::new,
                    toList()));
    return calls.entrySet().stream()
        .map(
            entry -> {
              String role = entry.getKey().getFirst();
              Optional<Duty> duty =
                  Stream.of(Duty.values()).filter(it -> it.id().equals(role)).findFirst();
              return new View()
                  .put("role", role)
                  .put("runtime", entry.getKey().get(1))
                  .put("model", entry.getKey().get(2))
                  .put("family", entry.getKey().get(3))
                  .put("calls", entry.getValue().size())
                  .put("duty", duty.map(Duty::job).orElseGet(() -> otherDuty(task, role)))
                  .put(
                      "result",
                      duty.map(it -> result(task, it))
                          .orElseGet(() -> reviewBy(task, role))
                          .orElse("N/A"));
            })
        .toList();
  }

  /** Each skill that an agent was given or has loaded, with where it came from. */
  static List<View> skills(RunResult<?> run) {
    Stream<List<String>> given =
        run.agentCalls().stream()
            .flatMap(
                call ->
                    call.skillFolders().entrySet().stream()
                        .map(it -> List.of(it.getKey(), it.getValue(), step(call.step()))));
    Stream<List<String>> loaded =
        run.toolCalls().stream()
            .filter(call -> call.tool().equals(Skill.LOAD_TOOL) && call.succeeded())
            .map(
                call ->
                    List.of(call.input().path("name").asText(), folder(call), step(call.step())));
    return Stream.concat(given, loaded)
        .distinct()
        .collect(groupingBy(use -> use.subList(0, 2), LinkedHashMap::new, toList()))
        .entrySet()
        .stream()
        .map(
            skill ->
                new View()
                    .put("name", skill.getKey().get(0))
                    .put("folder", skill.getKey().get(1))
                    .put(
                        "steps",
                        skill.getValue().stream().map(List::getLast).collect(joining(", "))))
        .toList();
  }

  static String step(String path) {
    return StepPaths.plain(path).replaceFirst(".*/", "");
  }

  private static String folder(ToolCall call) {
    return FOLDER.matcher(call.result()).results().findFirst().map(it -> it.group(1)).orElse("");
  }

  private static String otherDuty(Task task, String role) {
    return task.contract().yardsticks().furtherReviewers().contains(role)
        ? "reviews the change for the project"
        : "N/A";
  }

  private static Optional<String> reviewBy(Task task, String role) {
    return Optional.ofNullable(task.results().furtherReviews().get(role))
        .map(review -> found(task, role, review.answer().summary()));
  }

  private static Optional<String> result(Task task, Duty duty) {
    Contract contract = task.contract();
    return switch (duty) {
      case MAIN ->
          Optional.of(
              task.work()
                  .direct()
                  .map(it -> it.summary())
                  .or(() -> task.results().assessment().map(it -> it.summary()))
                  .or(() -> plan(contract).filter(any -> !Needs.expertPlanner(contract)))
                  .orElse("Brief: " + contract.brief().goal()));
      case REPO_RESEARCHER -> contract.background().repoNotes().map(Notes::summary);
      case WEB_RESEARCHER -> contract.background().webNotes().map(Notes::summary);
      case IMPLEMENTER ->
          task.work().lastBy(Duty.EXPERT).isPresent()
              ? Optional.of("STUCK, so the expert took over")
              : handoff(task);
      case EXPERT -> task.work().lastBy(Duty.EXPERT).isPresent() ? handoff(task) : plan(contract);
      case TESTER ->
          task.results().testReport().map(it -> found(task, duty.id(), it.answer().summary()));
      case REVIEWER ->
          task.results().review().map(it -> found(task, duty.id(), it.answer().summary()));
      case SECONDARY_REVIEWER ->
          task.results().secondaryReview().map(it -> found(task, duty.id(), it.answer().summary()));
      case ESCALATION_REVIEWER ->
          task.results().findings().points().stream()
              .flatMap(
                  point ->
                      point.arbitration().stream()
                          .filter(given -> !given.byMain())
                          .map(given -> point.id() + " " + given.ruling().result()))
              .reduce((earlier, later) -> earlier + ", " + later);
    };
  }

  private static Optional<String> plan(Contract contract) {
    return contract.plan().map(plan -> "Plan: " + plan.approach());
  }

  private static Optional<String> handoff(Task task) {
    return task.work().handoff().map(handoff -> handoff.status() + ": " + handoff.summary());
  }

  private static String found(Task task, String role, String summary) {
    long count =
        task.results().findings().points().stream()
            .filter(point -> point.reports().stream().anyMatch(it -> it.by().equals(role)))
            .count();
    return PlainText.count(count, "finding") + ". " + summary;
  }
}
