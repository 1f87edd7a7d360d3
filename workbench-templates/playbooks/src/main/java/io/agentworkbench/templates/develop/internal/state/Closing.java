package io.agentworkbench.templates.develop.internal.state;

import java.util.List;

/**
 * What follows the verdict.
 *
 * @param knowledgeWritten the files that lessons were added to
 * @param retro why there is a retrospective
 * @param finished whether the last stage has run
 */
public record Closing(List<String> knowledgeWritten, List<String> retro, boolean finished) {
  static final Closing OPEN = new Closing(List.of(), List.of(), false);

  public Closing withKnowledge(List<String> files) {
    return new Closing(files, retro, finished);
  }

  public Closing withRetro(List<String> triggers) {
    return new Closing(knowledgeWritten, triggers, finished);
  }

  public Closing finish() {
    return new Closing(knowledgeWritten, retro, true);
  }
}
