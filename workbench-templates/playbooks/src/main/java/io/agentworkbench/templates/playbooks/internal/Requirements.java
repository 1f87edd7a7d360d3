package io.agentworkbench.templates.playbooks.internal;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import io.agentworkbench.templates.internal.markdown.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The requirements of a document, by the ids that tasks cite: numbered criteria below "Requirement
 * 2" headings, as Kiro writes them, and lines such as "FR-007: ...", as spec-kit does.
 *
 * @param text the whole document
 */
public record Requirements(String text, List<Requirement> all, List<Criterion> criteria) {
  private static final Pattern HEADING =
      Pattern.compile("(?i)\\h{0,3}#{2,4}\\h*(?:requirement|需求|要件)\\h*(\\d{1,4})\\b[:：.\\h]*(.*)");
  private static final Pattern NUMBERED =
      Pattern.compile("\\h?(?:\\d{1,4}\\.)?(\\d{1,3})[.)]?\\h+(.*)");
  private static final Pattern NAMED =
      Pattern.compile("[-*\\h]*((?:N?FR|REQ|SC)-\\d{1,4})\\b[*:：\\h]*(.*)");

  /** A heading, with the line that it is on. */
  public record Requirement(String id, String title, int line) {}

  /** One testable sentence. Its id is its requirement's, a dot, and its own number. */
  public record Criterion(String id, String text, int line) {
    /** Whether a task that cites these ids takes it on. */
    public boolean citedBy(List<String> ids) {
      return ids.stream().anyMatch(cited -> id.equals(cited) || id.startsWith(cited + "."));
    }
  }

  public static Requirements read(String text) {
    MarkdownLines lines = new MarkdownLines(text);
    List<Requirement> all = new ArrayList<>();
    List<Criterion> criteria = new ArrayList<>();
    int level = 0;
    boolean continued = false;
    for (int at = 0; at < lines.size(); at++) {
      String line = lines.prose(at).stripTrailing();
      Matcher heading = HEADING.matcher(line);
      Matcher numbered = NUMBERED.matcher(line);
      Matcher named = NAMED.matcher(line);
      int depth = line.strip().replaceFirst("(?s)[^#].*", "").length();
      if (heading.matches()) {
        all.add(new Requirement(heading.group(1), heading.group(2), at + 1));
        level = depth;
        continued = false;
      } else if (depth > 0) {
        level = depth <= level ? 0 : level;
        continued = false;
      } else if (level > 0 && numbered.matches()) {
        criteria.add(
            new Criterion(
                all.getLast().id() + "." + numbered.group(1),
                Prose.plain(numbered.group(2)),
                at + 1));
        continued = true;
      } else if (named.matches()) {
        criteria.add(new Criterion(named.group(1), Prose.plain(named.group(2)), at + 1));
        continued = true;
      } else if (line.isBlank()) {
        continued = false;
      } else if (continued) {
        Criterion start = criteria.removeLast();
        criteria.add(
            new Criterion(start.id(), start.text() + " " + Prose.plain(line), start.line()));
      }
    }
    return new Requirements(text, all, criteria);
  }

  /** What these ids stand for; the whole document if one is not in it, or there are none. */
  public String cited(List<String> ids) {
    boolean known =
        ids.stream().allMatch(id -> criteria.stream().anyMatch(it -> it.citedBy(List.of(id))));
    return ids.isEmpty() || !known
        ? text
        : criteria.stream()
            .filter(it -> it.citedBy(ids))
            .map(Criterion::text)
            .collect(joining("\n"));
  }
}
