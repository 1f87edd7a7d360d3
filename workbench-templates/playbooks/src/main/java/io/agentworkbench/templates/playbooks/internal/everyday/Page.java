package io.agentworkbench.templates.playbooks.internal.everyday;

import io.agentworkbench.templates.internal.text.Markup;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The four files of working notes. */
enum Page {
  TASK_PLAN("Task plan"),
  FINDINGS("Findings"),
  PROGRESS("Progress"),
  BUGS("Bugs");

  final String title;

  Page(String title) {
    this.title = title;
  }

  String path(String folder) {
    return folder + name().toLowerCase(Locale.ROOT) + ".md";
  }

  static List<String> paths(String folder) {
    return Stream.of(values()).map(page -> page.path(folder)).toList();
  }

  /** Starts an entry for this file. */
  Note.Entry entry(String heading) {
    return new Note.Entry(this, Markup.text(heading.replaceAll("\\s+", " ")), "");
  }
}
