package io.agentworkbench.templates.blocks;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Answered;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.internal.text.Texts;
import java.util.function.Consumer;

/**
 * A review of a diff: read-only, in a fresh session, and sent back if it skips a changed file. The
 * reviewer is not shown what the author said. Immutable.
 *
 * @param <T> the reviewer's answer
 */
public final class Review<T extends Reviewed> {
  private final Class<T> answer;
  private final String prompt;
  private final Consumer<AgentStep<T>> settings;

  private Review(Class<T> answer, String prompt, Consumer<AgentStep<T>> settings) {
    this.answer = answer;
    this.prompt = prompt;
    this.settings = settings;
  }

  /** A review in this role. */
  public static Review<ReviewAnswer> by(String role) {
    return answering(ReviewAnswer.class).configure(agent -> agent.role(role));
  }

  /** A review with a richer answer. Give it a role with {@link #configure}. */
  public static <T extends Reviewed> Review<T> answering(Class<T> answer) {
    return new Review<>(answer, Texts.bundled().prompt("shared/review"), agent -> {});
  }

  /** A copy that is told what the change is meant to do. */
  public Review<T> against(Ref<?> goal) {
    return with("goal", goal);
  }

  /** A copy that is given more labelled data. */
  public Review<T> with(String label, Ref<?> data) {
    return configure(agent -> agent.with(label, data));
  }

  /** A copy with further instructions, such as what to look for above all. */
  public Review<T> focus(String instructions) {
    return prompt(prompt + "\n\n" + instructions);
  }

  /**
   * A copy with these instructions in place of the bundled ones, which say how to grade findings.
   */
  public Review<T> prompt(String instructions) {
    return new Review<>(answer, instructions, settings);
  }

  /** A copy whose agent step gets further settings, such as a timeout or a rule about families. */
  public Review<T> configure(Consumer<AgentStep<T>> more) {
    return new Review<>(answer, prompt, settings.andThen(more));
  }

  /** Has the diff reviewed. Its findings stop nothing by themselves: put them to a gate. */
  public Ref<Answered<T>> run(Flow flow, String id, Ref<Diff> diff) {
    AgentStep<T> agent =
        flow.agent(id, answer)
            .readOnly()
            .prompt(prompt)
            .with("changed files", diff.map(Diff::paths))
            .with("diff", diff.map(Diff::patch))
            .critic(Critic.<T, Diff>judge(diff, Reviewed::coverage));
    settings.accept(agent);
    return agent.answered();
  }
}
