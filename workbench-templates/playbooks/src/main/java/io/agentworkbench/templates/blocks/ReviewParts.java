package io.agentworkbench.templates.blocks;

import io.agentworkbench.templates.blocks.internal.Listing;
import io.agentworkbench.templates.blocks.internal.TestFiles;
import io.agentworkbench.workspace.FileChange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Splits a change so that each of its patches reaches a reviewer, whole or in pieces. */
final class ReviewParts {
  /** Past this many characters of patches, a change is refused. */
  private static final int MOST_CHARACTERS = 4_000_000;

  /** How the engine ends a patch that it does not keep whole. */
  private static final String CUT = "\n[The patch is cut here, at 1 MiB.]\n";

  /** Leaves room for the line that stands for a file without a patch. */
  private static final int PART = Diff.SHOWN_CHARACTERS * 9 / 10;

  private static final int LINE = 100;

  private ReviewParts() {}

  /**
   * Why no review could cover the change, if so. That a file is deleted can be judged without its
   * text.
   */
  static Optional<String> refusal(Diff diff) {
    List<String> cut =
        diff.files().stream()
            .filter(file -> file.kind() != FileChange.Kind.DELETED && file.patch().endsWith(CUT))
            .map(FileChange::path)
            .toList();
    if (cut.isEmpty() && size(diff) <= MOST_CHARACTERS) {
      return Optional.empty();
    }
    return Optional.of(
        (cut.isEmpty()
                ? "The change has more than 4,000,000 characters of patches"
                : "The patch of " + Listing.of(cut) + " is over 1 MiB")
            + ", which is too much to review. Split the task, or have git ignore generated files.");
  }

  private static long size(Diff diff) {
    return diff.files().stream().mapToLong(ReviewParts::size).sum();
  }

  /**
   * At least one part. Tests and deletions come first, since that is where a change is most often
   * bent.
   */
  static List<Diff> of(Diff diff) {
    if (size(diff) <= PART) {
      return List.of(diff);
    }
    List<Diff> parts = new ArrayList<>();
    List<FileChange> part = new ArrayList<>();
    long used = 0;
    for (FileChange piece :
        diff.files().stream()
            .sorted(
                Comparator.comparing(
                    file ->
                        !TestFiles.isTest(file.path()) && file.kind() != FileChange.Kind.DELETED))
            .flatMap(ReviewParts::pieces)
            .toList()) {
      if (!part.isEmpty() && used + size(piece) > PART) {
        parts.add(new Diff(diff.tree(), part));
        part.clear();
        used = 0;
      }
      part.add(piece);
      used += size(piece);
    }
    parts.add(new Diff(diff.tree(), part));
    return parts;
  }

  private static long size(FileChange file) {
    return file.patch().isBlank() ? file.path().length() + LINE : file.patch().length() + 1;
  }

  private static Stream<FileChange> pieces(FileChange file) {
    String patch = file.patch();
    List<String> pieces = new ArrayList<>();
    int start = 0;
    while (patch.length() - start > PART) {
      int lineEnd = patch.lastIndexOf('\n', start + PART - 1) + 1;
      int end = lineEnd > start ? lineEnd : patch.offsetByCodePoints(start + PART, -1);
      pieces.add(patch.substring(start, end));
      start = end;
    }
    pieces.add(patch.substring(start));
    return IntStream.range(0, pieces.size())
        .mapToObj(
            n ->
                new FileChange(
                    file.path(),
                    file.kind(),
                    file.binary(),
                    file.additions(),
                    file.deletions(),
                    (n == 0 ? "" : "[" + file.path() + ", continued]\n") + pieces.get(n)));
  }
}
