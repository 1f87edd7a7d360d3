package io.agentworkbench.templates.report.internal;

import static io.agentworkbench.templates.report.internal.Html.tag;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Lists that may run to thousands of entries. */
final class Lists {
  private static final int FIRST = 30;
  private static final int GROUP = 200;

  private Lists() {}

  /** The first few entries, and the others folded away in groups. */
  static List<Html> paged(List<Html> entries, int first) {
    if (entries.size() <= first + 1) {
      return entries;
    }
    List<Html> paged = new ArrayList<>(entries.subList(0, first));
    for (int from = first; from < entries.size(); from += GROUP) {
      int to = Math.min(from + GROUP, entries.size());
      String range = Formats.number(from + 1L) + " to " + Formats.number(to);
      paged.add(
          Html.fold(range + " of " + Formats.number(entries.size()), entries.subList(from, to)));
    }
    return paged;
  }

  static Html card(List<Html> entries) {
    return tag("div.card.list", paged(entries, FIRST));
  }

  /** A section of these entries, unless there are none. */
  static Optional<Html> section(String id, String title, List<Html> entries) {
    return entries.isEmpty()
        ? Optional.empty()
        : Optional.of(Html.section(id, title, card(entries)));
  }
}
