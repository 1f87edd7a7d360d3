package io.agentworkbench.templates.tasks;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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
  private static final Pattern ONE_TASK = Pattern.compile(TASK);
  private static final Pattern LINE =
      Pattern.compile(
          "(?im)^(?<indent>\\h*+)[-*+_\\h]*+(?<key>depends(?: on)?|dependenc(?:y|ies)|blocked by|依赖|依賴|依存)"
              + "[*_]{0,2}\\h?[:：](?<value>.*)(?=(?<more>\\n\\k<indent>\\h+\\S)?)");
  private static final Pattern BRACKET = Pattern.compile("(?i)\\(depends on:?([^()]*+)\\)");
  private static final Pattern COMMENT = Pattern.compile("\\([^()]*+\\)");
  private static final Pattern BETWEEN_TASKS =
      Pattern.compile("(?i)[\\h,，、;+&*_`.–—~-]|\\b(?:and|through|to|tasks?)\\b");
  private static final Pattern NONE =
      Pattern.compile("(?i)[\\h*_.]*+(?:none|nothing|[-–—]|无|無|なし)[\\h*_.]*+");

  /**
   * The labels that a task depends on.
   *
   * @param complete whether it says that these are all
   */
  record Needs(List<String> labels, boolean complete) {}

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

  /** Only a line or a bracket that holds nothing but ids counts. A sentence is the planner's. */
  static Needs dependencies(String text, Set<String> labels) {
    List<String> found = new ArrayList<>();
    Set<Boolean> complete = new HashSet<>();
    for (Matcher line = LINE.matcher(text); line.find(); ) {
      String value = line.group("value");
      found.addAll(onlyTasks(COMMENT.matcher(value).replaceAll(""), labels));
      // cc-sdd's "Depends:" names only what the order of the file does not show.
      complete.add(
          (NONE.matcher(value).matches() || isPlainList(value, labels))
              && line.group("more") == null
              && !line.group("key").equalsIgnoreCase("depends"));
    }
    BRACKET.matcher(text).results().forEach(it -> found.addAll(onlyTasks(it.group(1), labels)));
    return new Needs(found, complete.equals(Set.of(true)));
  }

  /** Labels between commas. A range, or a comma at the end, may mean more than is read. */
  private static boolean isPlainList(String value, Set<String> labels) {
    return Stream.of(value.replaceAll("(?i)[*_`\\h]|tasks?\\h|\\.$", "").split("[,，、]", -1))
        .allMatch(labels::contains);
  }

  private static List<String> onlyTasks(String value, Set<String> labels) {
    String text = value.replaceAll("[*_`]+(?!\\d)|(?<![A-Z])[*_`]+", " ");
    String rest = BETWEEN_TASKS.matcher(ONE_TASK.matcher(text).replaceAll(" ")).replaceAll("");
    return rest.isEmpty() ? tasks(text, labels) : List.of();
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
