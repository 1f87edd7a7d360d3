package io.agentworkbench.templates.develop.internal.state;

import java.util.List;

/**
 * What follows the verdict.
 *
 * @param lessons those that Main has ruled on
 * @param knowledgeWritten the files that lessons were added to
 * @param retro why there is a retrospective
 * @param finished whether the last stage has run
 */
public record Closing(
    List<RuledLesson> lessons,
    List<String> knowledgeWritten,
    List<String> retro,
    boolean finished) {
  static final Closing OPEN = new Closing(List.of(), List.of(), List.of(), false);

  public Closing ruled(List<RuledLesson> more) {
    return new Closing(Lists.union(lessons, more), knowledgeWritten, retro, finished);
  }

  public Closing withKnowledge(List<String> files) {
    return new Closing(lessons, Lists.union(knowledgeWritten, files), retro, finished);
  }

  public Closing withRetro(List<String> triggers) {
    return new Closing(lessons, knowledgeWritten, triggers, finished);
  }

  public Closing finish() {
    return new Closing(lessons, knowledgeWritten, retro, true);
  }
}
