package io.agentworkbench.templates.tasks;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads which requirements and which other tasks a task's text cites. */
final class Citations {
  private static final int MAX_RANGE = 200;
  private static final String TASK = "(?<![\\w.])(?:" + TaskLine.LABEL + ")(?![A-Za-z0-9])";
  private static final Pattern REQUIREMENTS =
      Pattern.compile(
          "(?im)(?:^|[-*_(（])\\h?(?:validates[*:\\h]{1,5}requirements?[*:]{0,3}"
              + "|(?:requirements?|reqs?|需求|要件|requisitos)[*_]{0,2}[:：])([^\\n_)）]*+)");
  private static final Pattern REQUIREMENT =
      Pattern.compile("(?<![\\w.])(?:[A-Z]{1,5}-?){0,2}\\d{1,4}(?:\\.\\d{1,3}){0,3}(?![\\w])");
  private static final Pattern NAMED_REQUIREMENT =
      Pattern.compile("\\b(?:N?FR|REQ|SC)-\\d{1,4}\\b");
  private static final Pattern RANGE_MARK =
      Pattern.compile("\\h*(?:[-–—~〜]|\\.\\.|to|through)\\h*");
  private static final Pattern NUMBERED = Pattern.compile("(.*?)(\\d+)");
  private static final String NEEDS =
      "(?i:depends?(?:\\h+on)?|dependenc(?:y|ies)|deps|blocked\\h+by|requires|needs|after)|依赖于?|依存|前置";
  private static final String TASKS =
      "((?:(?i:tasks?)\\h+|任务\\h*)?"
          + TASK
          + "(?:(?:[\\h,，、+&/–—~-]|and|through|to|(?i:tasks?)){1,8}"
          + TASK
          + "){0,50})";
  private static final Pattern DEPENDS =
      Pattern.compile("(?<![A-Za-z])(" + NEEDS + ")([*_:：\\h]{0,6})" + TASKS);
  private static final Pattern STATEMENT =
      Pattern.compile(
          TASKS
              + "(?:\\h*\\([^)]{0,80}\\))?[*:\\h]{0,5}(?:(?i:depends?\\h+on|requires?)|依赖于?|((?i:blocks?|before)))\\h*"
              + TASKS);
  private static final Pattern ONE_TASK = Pattern.compile(TASK);

  /** Each of {@code tasks} depends on each of {@code needs}. */
  record Statement(List<String> tasks, List<String> needs) {}

  private Citations() {}

  static List<String> requirements(String text) {
    Set<String> found = new LinkedHashSet<>();
    for (Matcher line = REQUIREMENTS.matcher(text); line.find(); ) {
      found.addAll(
          withRanges(REQUIREMENT, line.group(1).replaceAll("(?<=\\d)-(?=[A-Z\\d])", " - ")));
    }
    NAMED_REQUIREMENT.matcher(text).results().forEach(id -> found.add(id.group()));
    return List.copyOf(found);
  }

  /** The labels after words such as "depends on" in a task's own text. */
  static List<String> dependencies(String text, Set<String> labels) {
    List<String> found = new ArrayList<>();
    for (Matcher depends = DEPENDS.matcher(text); depends.find(); ) {
      // "after 3 retries" and "requires 1.2" are no dependencies; "after T003" and "Depends: 3"
      // are.
      boolean loose =
          depends.group(1).matches("(?i)requires|needs|after") && !depends.group(2).contains(":");
      if (!loose || !Character.isDigit(depends.group(3).charAt(0))) {
        found.addAll(tasks(depends.group(3), labels));
      }
    }
    return found;
  }

  /** What a line outside the tasks says, such as "T005 depends on T003" or "T001 blocks T002". */
  static List<Statement> statements(String line, Set<String> labels) {
    return STATEMENT
        .matcher(line)
        .results()
        // In "Phase 2 depends on 1" the numbers are not tasks.
        .filter(said -> !said.group(1).matches("\\d+"))
        .map(
            said ->
                said.group(2) == null
                    ? new Statement(tasks(said.group(1), labels), tasks(said.group(3), labels))
                    : new Statement(tasks(said.group(3), labels), tasks(said.group(1), labels)))
        .toList();
  }

  private static List<String> tasks(String text, Set<String> labels) {
    List<String> whole = withRanges(ONE_TASK, text);
    // A hyphen may join the ends of a range, as in 1.1-1.3, or be part of a label, as in T1-3.
    return labels.containsAll(whole)
        ? whole
        : withRanges(ONE_TASK, text.replaceAll("(?<=\\d)-", " - "));
  }

  private static List<String> withRanges(Pattern id, String text) {
    List<String> ids = new ArrayList<>();
    int end = 0;
    for (Matcher next = id.matcher(text); next.find(); end = next.end()) {
      if (!ids.isEmpty() && RANGE_MARK.matcher(text.substring(end, next.start())).matches()) {
        ids.addAll(between(ids.getLast(), next.group()));
      }
      ids.add(next.group());
    }
    return ids;
  }

  private static List<String> between(String first, String last) {
    Matcher from = NUMBERED.matcher(first);
    Matcher to = NUMBERED.matcher(last);
    if (!from.matches() || !to.matches() || !from.group(1).equals(to.group(1))) {
      return List.of();
    }
    String format = "%s%0" + from.group(2).length() + "d";
    return IntStream.range(Integer.parseInt(from.group(2)) + 1, Integer.parseInt(to.group(2)))
        .limit(MAX_RANGE)
        .mapToObj(number -> String.format(Locale.ROOT, format, from.group(1), number))
        .toList();
  }
}
