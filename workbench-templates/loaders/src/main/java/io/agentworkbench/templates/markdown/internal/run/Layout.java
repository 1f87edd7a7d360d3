package io.agentworkbench.templates.markdown.internal.run;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.templates.internal.markdown.Prose;
import io.agentworkbench.templates.markdown.MarkdownReport;
import io.agentworkbench.templates.skills.ProjectRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Lays out the calls of a file, one after another. */
public final class Layout {
  private Layout() {}

  public static Workflow<String, MarkdownReport> of(WorkflowFile file) {
    List<String> missingSkills = file.missingSkills;
    return Workflow.define(
            file.name,
            String.class,
            MarkdownReport.class,
            (flow, arguments) -> {
              flow.source(file.calls.getFirst().source());
              Ref<ProjectRules> rules =
                  flow.task("project_rules", ProjectRules.FIND, Ref.of("")).repeatable();
              List<Ref<MarkdownReport.Step>> results = new ArrayList<>();
              for (StepCall call : file.calls) {
                results.add(
                    step(flow, file, call, arguments, rules, Ref.all(List.copyOf(results))));
              }
              return Ref.all(results).map(steps -> new MarkdownReport(steps, missingSkills));
            })
        .withDescription(file.description);
  }

  private static Ref<MarkdownReport.Step> step(
      Flow flow,
      WorkflowFile file,
      StepCall call,
      Ref<String> arguments,
      Ref<ProjectRules> rules,
      Ref<List<MarkdownReport.Step>> earlier) {
    call.phase().ifPresent(flow::phase);
    flow.source(call.source());
    Ref<WrittenFiles.Before> before =
        call.promised().isEmpty()
            ? Ref.of(WrittenFiles.Before.NONE)
            : flow.task(call.id() + ".before", WrittenFiles.NOTE, Ref.of(call.promised()))
                .repeatable();
    ArgumentPlaces places = file.arguments;
    AgentStep<Answer> agent =
        FollowUp.agent(flow, call.id(), call.role())
            .prompt(call.prompt())
            .mayRun(Ref.of(call.commands()))
            .with(
                "arguments ($ARGUMENTS)",
                arguments.map(text -> Optional.of(text).filter(given -> !given.isBlank())))
            .with(
                "your step, with the arguments filled in",
                arguments.map(text -> places.fill(call.text(), text)))
            .with("earlier steps", earlier.map(Layout::unlessEmpty))
            .with(
                "project rules",
                rules.zip(
                    earlier,
                    arguments,
                    (found, steps, text) ->
                        unlessEmpty(found.covering(touched(call, steps, text)))));
    Ref<FollowUp.State> state =
        agent.answered().map(first -> FollowUp.State.of(first, call.commands()));
    Workflow<FollowUp.Start, FollowUp.State> followUp = FollowUp.of(call, call.role());
    return flow.call(
            call.id() + ".outcome",
            agent.map(answer -> FollowUp.isNeeded(call, answer) ? followUp : FollowUp.NONE),
            state.zip(before, FollowUp.Start::new))
        .map(settled -> settled.report(call.id()));
  }

  private static List<String> touched(
      StepCall call, List<MarkdownReport.Step> earlier, String arguments) {
    return Stream.of(
            call.paths().stream(),
            Prose.paths(arguments).stream().map(Prose.Cited::path),
            earlier.stream().flatMap(step -> step.files().stream()))
        .flatMap(paths -> paths)
        .toList();
  }

  private static <T> Optional<List<T>> unlessEmpty(List<T> list) {
    return list.isEmpty() ? Optional.empty() : Optional.of(list);
  }
}
