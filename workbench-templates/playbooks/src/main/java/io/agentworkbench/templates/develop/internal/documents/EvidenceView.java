package io.agentworkbench.templates.develop.internal.documents;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.develop.internal.policy.Rule;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Opinion;
import io.agentworkbench.templates.develop.internal.state.Setup;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.Optional;
import java.util.stream.Stream;

/** The values of the handoff, the test report and the visual report. */
final class EvidenceView {
  private EvidenceView() {}

  static View handoff(View view, Task task) {
    AgentCall writer = task.work().writers().getLast();
    Duty role =
        writer.role().equals(Optional.of(Duty.EXPERT.id())) ? Duty.EXPERT : Duty.IMPLEMENTER;
    return view.put("handoff", task.work().handoff())
        .put("model", TaskView.model(writer))
        .put(
            "skills",
            task
                .contract()
                .setup()
                .skillsOf(role, "develop/" + Participants.step(writer.step()))
                .stream()
                .map(use -> skill(use, writer))
                .toList());
  }

  static View tests(View view, Task task) {
    CheckRun checks = task.results().evidence().orElseThrow().checks();
    return view.put("tree", checks.tree())
        .put(
            "results",
            checks.results().stream()
                .map(
                    result ->
                        new View()
                            .put("result", result)
                            .put("passed", result.passed())
                            .put("before", before(task, result.command())))
                .toList())
        .put("tester", task.results().testReport().map(Opinion::answer))
        .put(
            "testerFindings",
            FindingsView.rows(
                task.results().findings().points(),
                point ->
                    point.positions().stream()
                        .filter(report -> report.by().equals(Duty.TESTER.id()))
                        .toList()));
  }

  static View visual(View view, Task task) {
    return view.put("status", Rule.VISUAL.judge(task).evidence())
        .put(
            "captures",
            task.results().captures().stream()
                .flatMap(capture -> capture.screens().stream())
                .map(
                    screen ->
                        new View()
                            .put("screen", screen)
                            .put(
                                "link",
                                screen
                                    .screenshot()
                                    .substring(task.contract().setup().path("").length()))
                            .put("differs", Rule.percent(screen.difference()))
                            .put("worst", screen.regions().stream().findFirst()))
                .toList());
  }

  private static String before(Task task, String command) {
    return task.contract().yardsticks().baseline().stream()
        .flatMap(run -> run.results().stream())
        .filter(result -> result.command().equals(command))
        .findFirst()
        .map(result -> result.passed() ? "green" : "red")
        .orElse("not run");
  }

  private static View skill(Setup.SkillUse use, AgentCall call) {
    Optional<Skill> skill = use.installed().stream().findFirst();
    boolean invoked =
        skill.filter(found -> call.invokedSkills().contains(found.name())).isPresent();
    return new View()
        .put("name", use.name())
        .put("required", use.required())
        .put("installed", skill.isPresent())
        .put("invoked", invoked)
        .put("inlined", skill.isPresent() && !invoked)
        .put(
            "dependencies",
            Stream.concat(
                    use.installed().stream().skip(1).map(nested -> nested.name() + " (sent along)"),
                    use.skipped().stream().map(name -> name + " (skipped: not installed)"))
                .collect(joining(", ")));
  }
}
