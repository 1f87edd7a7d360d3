package io.agentworkbench.templates.report.internal;

import static io.agentworkbench.templates.report.internal.Html.tag;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.workspace.FileChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How the workspace differs from what the run found, file by file. */
final class Diff {
  private static final Pattern HUNK = Pattern.compile("@@ -(\\d{1,9})\\S* \\+(\\d{1,9})");
  private static final Pattern LINE_END = Pattern.compile("\r?\n");
  private static final Pattern FILE_START = Pattern.compile("(?m)^(?=diff --git )");
  private static final int UNFOLDED_LINES = 300;

  /** A browser lays out only the blocks of this many lines that are in sight. */
  private static final int BLOCK = 100;

  /** How many lines of a file and of all files are shown, and how many characters of a line. */
  private record Room(int file, int all, int line) {}

  private static final Room SAVED = new Room(3_000, 40_000, 1_000);
  private static final Room SERVED = new Room(100_000, 100_000, 10_000);

  private final Optional<Live> live;
  private final Room room;
  private List<FileChange> changes = List.of();
  private Optional<String> obstacle = Optional.empty();
  private int linesShown;
  private boolean cut;

  Diff(Supplier<List<FileChange>> source, Optional<Live> live) {
    this.live = live;
    room = live.isPresent() ? SERVED : SAVED;
    try {
      changes = source.get();
    } catch (WorkbenchException e) {
      obstacle = Optional.of("The diff cannot be shown. " + e.getMessage());
    }
  }

  /** The files of a text that is a patch from git, and none for any other text. */
  static List<FileChange> parse(String text) {
    if (!text.startsWith("diff --git ")) {
      return List.of();
    }
    return FILE_START.splitAsStream(text).map(Diff::parseFile).toList();
  }

  private static FileChange parseFile(String patch) {
    List<String> lines = patch.lines().toList();
    List<String> hunks = lines.stream().dropWhile(line -> !line.startsWith("@@")).toList();
    return new FileChange(
        lines.getFirst().replaceFirst("^diff --git \"?a/.* \"?b/(.*?)\"?$", "$1"),
        patch.contains("\nnew file mode ")
            ? FileChange.Kind.ADDED
            : patch.contains("\ndeleted file mode ")
                ? FileChange.Kind.DELETED
                : FileChange.Kind.MODIFIED,
        false,
        (int) hunks.stream().filter(line -> line.startsWith("+")).count(),
        (int) hunks.stream().filter(line -> line.startsWith("-")).count(),
        patch);
  }

  /** The section of a run at work, which is empty until it is opened. */
  static Html soFar(Supplier<List<FileChange>> source, Live live) {
    Html fold = Html.fold(tag("b", "The change so far"));
    live.lazy(fold, "so-far", () -> new Diff(source, Optional.of(live)).files());
    return Html.section("changes", "Changes", tag("div.card.list", fold));
  }

  List<FileChange> changes() {
    return changes;
  }

  Optional<String> obstacle() {
    return obstacle;
  }

  /** Whether any of the files shown so far is not shown whole. */
  boolean isCut() {
    return cut;
  }

  Optional<String> size() {
    return obstacle.isPresent()
        ? Optional.empty()
        : Optional.of(PlainText.count(changes.size(), "file"));
  }

  Html section(boolean isolated) {
    Html section = Html.section("changes", "Changes");
    if (changes.isEmpty()) {
      return section.add(files());
    }
    return section.add(
        tag(
            "p.quiet",
            isolated
                ? "The run's own change, made in its private checkout."
                : "The workspace when this page was made, against how the run found it. Edits that"
                    + " others have made since it began are included."),
        tag("div.card.list", files()));
  }

  private List<Html> files() {
    if (changes.isEmpty()) {
      return List.of(tag("p.quiet", obstacle.orElse("The workspace is as the run found it.")));
    }
    List<Html> files = new ArrayList<>();
    long lines = 0;
    for (FileChange change : changes) {
      lines += change.patch().lines().count();
      Html fold = fold(change);
      boolean small = lines <= UNFOLDED_LINES;
      String key = "file-" + Integer.toHexString(change.path().hashCode());
      files.add(
          live.map(
                  it -> Live.lazy(fold, key, small || it.open().contains(key), () -> patch(change)))
              .orElseGet(() -> fold.add(patch(change)).flag("open", small)));
    }
    return Lists.paged(files, 30);
  }

  /** Every file unfolded, with lines that take comments. */
  List<Html> forReview() {
    return changes.stream()
        .map(
            change ->
                fold(change)
                    .flag("open", true)
                    .add(patch(change).with("data-place", change.path())))
        .toList();
  }

  private static Html fold(FileChange change) {
    return Html.fold(
        List.of(
            Html.path(change.path()),
            tag("small", PlainText.words(change.kind()) + (change.binary() ? ", binary" : "")),
            tag("small.added", change.additions() == 0 ? "" : "+" + change.additions()),
            tag("small.removed", change.deletions() == 0 ? "" : "−" + change.deletions())));
  }

  private Html patch(FileChange change) {
    List<String> lines =
        LINE_END
            .splitAsStream(change.patch())
            .dropWhile(line -> line.startsWith("diff --git "))
            .toList();
    List<Html> rows = new ArrayList<>();
    int limit = Math.min(room.file, room.all - linesShown);
    int before = 0;
    int after = 0;
    boolean inHunks = false;
    for (String line : lines.subList(0, Math.min(limit, lines.size()))) {
      Matcher hunk = HUNK.matcher(line);
      String text = PlainText.head(line, room.line, " […]");
      cut |= !text.equals(line);
      if (hunk.lookingAt()) {
        inHunks = true;
        before = Integer.parseInt(hunk.group(1));
        after = Integer.parseInt(hunk.group(2));
        rows.add(tag("div.hunk", text));
      } else if (!inHunks) {
        // The summary has the file's name. Modes and notes about binary content stay.
        if (!line.matches("(?s)(index|---|\\+\\+\\+) .*")) {
          rows.add(tag("div.hunk", text));
        }
      } else if (line.startsWith("+")) {
        rows.add(tag("ins", text).with("data-new", "" + after++));
      } else if (line.startsWith("-")) {
        rows.add(tag("del", text).with("data-old", "" + before++));
      } else if (line.startsWith(" ")) {
        rows.add(tag("div", text).with("data-old", "" + before++).with("data-new", "" + after++));
      } else {
        rows.add(tag("div.hunk", text));
      }
      linesShown++;
    }
    if (lines.size() > limit) {
      cut = true;
      rows.add(tag("div.hunk", PlainText.count(lines.size() - limit, "more line") + " left out"));
    }
    return tag(
        "div.patch",
        Streams.stream(Iterables.partition(rows, BLOCK))
            .map(block -> tag("div.lines", block).with("style", "--lines:" + block.size())));
  }
}
