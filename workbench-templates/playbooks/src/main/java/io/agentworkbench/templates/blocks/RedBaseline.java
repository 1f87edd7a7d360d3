package io.agentworkbench.templates.blocks;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.blocks.internal.Verdicts;
import io.agentworkbench.templates.internal.text.Texts;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Settles which of the failures that were there before a change may stay. An agent tells those that
 * the goal is not about, and only the user can excuse them.
 */
public final class RedBaseline {
  private static final int MOST_SHOWN = 200;

  /**
   * The answer of the step "already-red".
   *
   * @param unrelated as they stand under "failures", or the command of a check for all its failures
   */
  public record Answer(
      @JsonPropertyDescription(
              "The failures that the task is not about, spelled as under 'failures'. A check's command stands for all its failures. Empty if the task is to mend them all.")
          List<String> unrelated) {}

  private RedBaseline() {}

  /**
   * Gives the failures for {@link Change#excusing}. It costs nothing while the baseline is green,
   * and blocks the run if the user will not have the work begin on a red one.
   *
   * @param brief gives the agent a role, and tells it the task
   */
  public static Ref<List<String>> settle(
      Flow flow, Ref<Optional<CheckRun>> baseline, Consumer<AgentStep<?>> brief) {
    return excuse(flow, unrelated(flow, baseline, brief));
  }

  /**
   * The first half of {@link #settle}: the failures that an agent holds to be no part of the task.
   */
  public static Ref<List<String>> unrelated(
      Flow flow, Ref<Optional<CheckRun>> baseline, Consumer<AgentStep<?>> brief) {
    return flow.<List<String>>when(
            "red-baseline",
            baseline.map(run -> run.filter(it -> !it.failed().isEmpty()).isPresent()),
            red -> {
              Ref<CheckRun> run = baseline.map(Optional::orElseThrow);
              AgentStep<Answer> agent =
                  red.agent("already-red", Answer.class)
                      .readOnly()
                      .keepAfterEdits()
                      .prompt(Texts.bundled().prompt("shared/already-red"))
                      .with("failures", run.map(RedBaseline::failures))
                      .with("failed checks", run.map(it -> CheckRun.text(it.failed())));
              brief.accept(agent);
              return run.zip(agent, (it, answer) -> named(it, answer.unrelated()));
            })
        .map(names -> names.orElse(List.of()));
  }

  /** The second half: asks the user if there are any, and gives them back once excused. */
  public static Ref<List<String>> excuse(Flow flow, Ref<List<String>> unrelated) {
    flow.runIf(
        "unrelated",
        unrelated.map(names -> !names.isEmpty()),
        ask ->
            ask.approval("already-red")
                .question(
                    "These were red before any change, and the task does not seem to be about them. Approve to have it go on, and pass while they still fail. Otherwise mend them, and resume from the step 'baseline'.")
                .showing("failures", unrelated));
    return unrelated;
  }

  /** The failures to show an agent that sorts them beside other work. */
  public static List<String> failures(CheckRun run) {
    return Verdicts.failures(run).stream().limit(MOST_SHOWN).toList();
  }

  /**
   * The real failures among an agent's names, where a check's command stands for all of its own.
   */
  public static List<String> named(CheckRun run, List<String> names) {
    return run.failed().stream()
        .flatMap(
            check ->
                Verdicts.failures(run, check.command()).stream()
                    .filter(name -> names.contains(name) || names.contains(check.command())))
        .distinct()
        .toList();
  }
}
