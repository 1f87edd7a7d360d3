package io.agentworkbench.templates.tasks;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The line of a task, taken apart.
 *
 * @param line counted from 0
 * @param indent its depth in columns
 * @param column where the character between the brackets is
 * @param mark that character; empty for {@code []}
 * @param optional starred, struck through or called so
 * @param label its number or id as written; empty without one
 */
record TaskLine(
    int line,
    int indent,
    int column,
    String mark,
    boolean optional,
    String label,
    List<String> tags,
    String title) {

  /** Such as 2, 2.1, 4B.1, T014, T-3, FB2, A.1 and P1.2, but not a version or a word such as S3. */
  static final String LABEL =
      "(?:\\d{1,4}[A-Za-z]?|[A-Z]\\.\\d{1,4}|(?:TASK|Task|T|[A-Z]{1,4}(?=[-_]|\\d{3}|\\d+(?:\\.|\\*\\*|[:：\\]])))[-_]?\\d{1,5}[A-Za-z]?)"
          + "(?:[.-]\\d{1,4}[a-z]?){0,6}";

  private static final Pattern LINE =
      Pattern.compile(
          "(\\h*+)(?:[-*+•]|(\\d{1,4})[.)]|#{1,6})\\h*+\\[([\\hxX/!?~>✓✔✅√×-]?)\\x{FE0F}?\\]"
              + "(?![(\\[:]\\S*[)\\]]$|\\((?!P\\)))(\\*(?!\\*)(?=\\h|\\d)|\\h\\*(?=\\h))?\\h*+(.*)",
          Pattern.DOTALL);
  private static final Pattern LEADING_LABEL =
      Pattern.compile(
          "(?:~~)?(?:\\*\\*|`)?\\[?(?:(?i:task|step)\\h+)?("
              + LABEL
              + ")(?:[\\].:：)、]|\\*\\*|`){0,3}"
              + "(?:\\h+(?:[-–—]\\h+)?|(?<=[：、])|(?<=\\.)(?=\\p{L})|$)");
  private static final Pattern TAG =
      Pattern.compile(
          "[*`]{0,2}(?:\\[([\\p{L}\\d][\\p{L}\\d ,+/_-]{0,23})\\](?!\\((?!P\\)))|[(（](P)[)）])[*`]{0,2}\\h*+");
  private static final Pattern TRAILING_PARALLEL = Pattern.compile("\\h(?:\\(P\\)|\\[P\\])$");

  /** Within a title, "(optional)" is about something else, such as a form's field. */
  private static final Pattern OPTIONAL =
      Pattern.compile(
          "(?i)^(?:[*_]*+%1$s|[^,:，：]*%1$s\\P{L}*+$|optional:)|(?-i)^~~[^~]*+~~[\\P{L}\\p{Lu}]*+$"
              .formatted("[(（\\[](?:optional|可选|任意)[)）\\]]"));

  /** Reads the {@code text} that a line has once the escapes of its {@code source} are resolved. */
  static Optional<TaskLine> read(int line, String source, String text) {
    Matcher box = LINE.matcher(text);
    int column = source.indexOf('[') + 1;
    if (!box.matches() || column == 0 || !source.startsWith(box.group(3), column)) {
      return Optional.empty();
    }
    // cc-sdd also puts the star after the number, as in "7.9* Measure".
    String rest = box.group(5).replaceFirst("^([\\d.]+)\\*(?=\\h)", "$1");
    String label = "";
    List<String> tags = new ArrayList<>();
    Matcher id = LEADING_LABEL.matcher(rest);
    Matcher tag = TAG.matcher(rest);
    int at = 0;
    while (true) {
      if (label.isEmpty() && id.region(at, rest.length()).lookingAt() && !isAmount(id, rest)) {
        label = id.group(1);
        at = id.end();
      } else if (label.startsWith("P")
          && id.region(at, rest.length()).lookingAt()
          && id.group(1).startsWith("T")) {
        // In "[P2.1] T014" the first is a phase or a priority.
        tags.add(label);
        label = "";
      } else if (rest.startsWith("TXXX ", at)) {
        // spec-kit's placeholder for an id that is yet to be given.
        label = "TXXX";
        at += "TXXX ".length();
      } else if (tag.region(at, rest.length()).lookingAt() && tag.end() < rest.length()) {
        tags.add(Objects.requireNonNullElse(tag.group(1), "P"));
        at = tag.end();
      } else {
        break;
      }
    }
    String title = rest.substring(at);
    Matcher trailing = TRAILING_PARALLEL.matcher(title);
    if (trailing.find()) {
      tags.add("P");
      title = title.substring(0, trailing.start());
    }
    if (rest.substring(0, at).split("\\*\\*", -1).length % 2 == 0) {
      // The bold began before the label.
      title = title.replaceFirst("\\*\\*", "");
    }
    boolean struck = rest.substring(0, at).contains("~~");
    if (struck) {
      // The strike began before the label, and the title is to show it.
      title = "~~" + title;
    }
    return Optional.of(
        new TaskLine(
            line,
            indent(text),
            column,
            box.group(3),
            struck
                || box.group(4) != null
                || !rest.equals(box.group(5))
                || OPTIONAL.matcher(title.strip()).find()
                || tags.stream().anyMatch("optional"::equalsIgnoreCase),
            label.isEmpty() ? Objects.requireNonNullElse(box.group(2), "") : label,
            List.copyOf(tags),
            title.strip()));
  }

  static int indent(String line) {
    return line.replaceFirst("(?s)\\H.*", "")
        .replace("\t", "    ")
        .replace("\u3000", "  ")
        .length();
  }

  /** "3 retries are enough" and "2024-05-01 review" start with a number that is no label. */
  private static boolean isAmount(Matcher label, String text) {
    boolean bare = label.group().strip().matches("\\d+[A-Za-z]?");
    boolean lowerCase =
        label.end() < text.length() && !Character.isUpperCase(text.charAt(label.end()));
    return (bare && lowerCase) || label.group(1).matches("\\d{4}-.*");
  }

  Task.State state() {
    return switch (mark) {
      case "x", "X", "✓", "✔", "✅", "√", "×" -> Task.State.DONE;
      case "/", "-", "~", ">" -> Task.State.IN_PROGRESS;
      case "!", "?" -> Task.State.BLOCKED;
      default -> Task.State.OPEN;
    };
  }

  static String mark(Task.State state) {
    return switch (state) {
      case OPEN -> " ";
      case IN_PROGRESS -> "/";
      case BLOCKED -> "!";
      case DONE -> "x";
    };
  }
}
