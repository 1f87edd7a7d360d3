package io.agentworkbench.templates.report.internal;

import static io.agentworkbench.templates.report.internal.Html.tag;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.workspace.FileChange;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How the workspace differs from what the run found, file by file. */
final class Diff {
  private static final Pattern HUNK = Pattern.compile("@@ -(\\d{1,9})\\S* \\+(\\d{1,9})");
  private static final int UNFOLDED_LINES = 300;
  private static final int FILE_LINES = 3_000;
  private static final int ALL_LINES = 40_000;
  private static final int LINE_LENGTH = 1_000;

  private List<FileChange> changes = List.of();
  private Optional<String> obstacle = Optional.empty();
  private int linesShown;

  Diff(Supplier<List<FileChange>> source) {
    try {
      changes = source.get();
    } catch (WorkbenchException e) {
      obstacle = Optional.of("The diff cannot be shown. " + e.getMessage());
    }
  }

  Optional<String> size() {
    return obstacle.isPresent()
        ? Optional.empty()
        : Optional.of(PlainText.count(changes.size(), "file"));
  }

  Html section() {
    Html section = Html.section("changes", "Changes");
    if (changes.isEmpty()) {
      return section.add(tag("p.quiet", obstacle.orElse("The workspace is as the run found it.")));
    }
    return section.add(
        tag(
            "p.quiet",
            "The workspace when this page was made, against how the run found it. Edits that"
                + " others have made since it began are included."),
        Lists.card(changes.stream().map(this::file).toList()));
  }

  private Html file(FileChange change) {
    Html fold =
        Html.fold(
            List.of(
                Html.path(change.path()),
                tag("small", PlainText.words(change.kind()) + (change.binary() ? ", binary" : "")),
                tag("small.added", change.additions() == 0 ? "" : "+" + change.additions()),
                tag("small.removed", change.deletions() == 0 ? "" : "−" + change.deletions())));
    List<String> lines =
        Pattern.compile("\r?\n")
            .splitAsStream(change.patch())
            .dropWhile(line -> line.startsWith("diff --git "))
            .toList();
    Html patch = tag("div.patch");
    int limit = Math.min(FILE_LINES, ALL_LINES - linesShown);
    int before = 0;
    int after = 0;
    boolean inHunks = false;
    for (String line : lines.subList(0, Math.min(limit, lines.size()))) {
      Matcher hunk = HUNK.matcher(line);
      String text = PlainText.head(line, LINE_LENGTH, " […]");
      if (hunk.lookingAt()) {
        inHunks = true;
        before = Integer.parseInt(hunk.group(1));
        after = Integer.parseInt(hunk.group(2));
        patch.add(tag("div.hunk", text));
      } else if (!inHunks) {
        // The summary has the file's name. Modes and notes about binary content stay.
        if (!line.matches("(?s)(index|---|\\+\\+\\+) .*")) {
          patch.add(tag("div.hunk", text));
        }
      } else if (line.startsWith("+")) {
        patch.add(tag("ins", text).with("data-new", "" + after++));
      } else if (line.startsWith("-")) {
        patch.add(tag("del", text).with("data-old", "" + before++));
      } else if (line.startsWith(" ")) {
        patch.add(tag("div", text).with("data-old", "" + before++).with("data-new", "" + after++));
      } else {
        patch.add(tag("div.hunk", text));
      }
      linesShown++;
    }
    if (lines.size() > limit) {
      patch.add(tag("div.hunk", PlainText.count(lines.size() - limit, "more line") + " left out"));
    }
    return fold.add(patch).flag("open", linesShown <= UNFOLDED_LINES);
  }
}
