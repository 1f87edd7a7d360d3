package io.agentworkbench.templates.blocks.internal;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.blocks.Reviewed;
import io.agentworkbench.templates.internal.text.Texts;

/**
 * The review of a diff: read-only, in a fresh session, and sent back if it skips a changed file.
 * The caller adds the role, what the change was meant to do, and any rule about families.
 */
public final class Reviews {
  /** The prompt that says how to review and how to grade findings. */
  public static final String PROMPT = "shared/review";

  private Reviews() {}

  /** A review with the shared prompt. */
  public static AgentStep<ReviewAnswer> of(Flow flow, String id, Texts texts, Ref<Diff> diff) {
    return of(flow, id, ReviewAnswer.class, diff).prompt(texts.prompt(PROMPT));
  }

  /** A review with a richer answer. The caller gives the prompt, starting with {@link #PROMPT}. */
  public static <T extends Reviewed> AgentStep<T> of(
      Flow flow, String id, Class<T> answer, Ref<Diff> diff) {
    return flow.agent(id, answer)
        .readOnly()
        .with("changed files", diff.map(Diff::paths))
        .with("diff", diff.map(Diff::patch))
        .critic(Critic.<T, Diff>judge(diff, Reviewed::coverage));
  }
}
