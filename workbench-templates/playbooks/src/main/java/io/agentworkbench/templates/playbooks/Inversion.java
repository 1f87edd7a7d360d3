package io.agentworkbench.templates.playbooks;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.internal.text.Texts;
import io.agentworkbench.templates.playbooks.internal.interview.Interview;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A building block that interviews a person until the required facts are known. An agent, in the
 * role "interviewer", takes facts from what has been said and asks about the rest. A fact counts
 * only with a quotation that really is in the material or the replies. Immutable.
 *
 * <p>The quotation shows that someone said the words; whether the value follows from them is still
 * the agent's reading. The prompt is {@code prompts/blocks/interview.md}.
 */
public final class Inversion {
  private final Interview interview;

  private Inversion(Interview interview) {
    this.interview = interview;
  }

  /** An interview for one fact; {@link #and} adds more. */
  public static Inversion of(String name, String question) {
    return new Inversion(new Interview(List.of(), 5, Texts.bundled())).and(name, question);
  }

  /** One more fact, with the question that it answers. Facts are asked about in this order. */
  public Inversion and(String name, String question) {
    return new Inversion(interview.and(name, question));
  }

  /** How often the person is asked before the run is blocked; 5 by default. */
  public Inversion withMaxRounds(int rounds) {
    return new Inversion(new Interview(interview.facts(), rounds, interview.texts()));
  }

  /** A folder whose {@code prompts/} replace the bundled files. */
  public Inversion withTexts(Path folder) {
    return new Inversion(
        new Interview(interview.facts(), interview.maxRounds(), Texts.replacedFrom(folder)));
  }

  /** Every fact by its name. What {@code material} already says is not asked. */
  public Ref<Map<String, String>> interview(Flow flow, String id, Ref<String> material) {
    return flow.group(id, steps -> interview.define(steps, material));
  }
}
