package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.templates.develop.answers.Handoff;
import io.agentworkbench.templates.develop.answers.LessonRulings;
import io.agentworkbench.templates.playbooks.Lesson;
import io.agentworkbench.templates.playbooks.Lessons;

/** A proposed lesson, and what Main has found that it deserves. */
public record RuledLesson(Handoff.Lesson proposal, LessonRulings.Entry ruling) {
  /** The file that lists the lessons in memory. */
  public static final String INDEX = Lessons.FOLDER + "/INDEX.md";

  public boolean kept() {
    return ruling.keepAs().isPresent();
  }

  public boolean is(Handoff.Lesson.Kind kind) {
    return ruling.keepAs().filter(kind::equals).isPresent();
  }

  /** The file that has to change for it. */
  public String path() {
    return is(Handoff.Lesson.Kind.MEMORY) ? INDEX : ruling.path();
  }

  /**
   * The lesson as memory holds it.
   *
   * @throws IllegalArgumentException if it does not fit there
   */
  public Lesson remembered() {
    return new Lesson(ruling.summary(), ruling.tags(), proposal.text());
  }
}
