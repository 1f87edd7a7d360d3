package io.agentworkbench.templates.blocks;

import io.agentworkbench.workspace.FileChange;
import java.util.List;
import java.util.function.Predicate;

/**
 * What differs between an earlier tree and {@code tree}, as the engine found it.
 *
 * @param tree the workspace's digest when the diff was taken
 */
public record Diff(String tree, List<FileChange> files) {
  static final int SHOWN_CHARACTERS = 200_000;
  private static final int NAMED_FILES = 200;

  public Diff {
    files = List.copyOf(files);
  }

  /** The paths of the changed files. */
  public List<String> paths() {
    return files.stream().map(FileChange::path).toList();
  }

  /** Additions plus deletions. */
  public int lines() {
    return files.stream().mapToInt(file -> file.additions() + file.deletions()).sum();
  }

  /** The part of the diff whose paths pass the test. */
  public Diff only(Predicate<String> path) {
    return new Diff(tree, files.stream().filter(file -> path.test(file.path())).toList());
  }

  /** The unified diff, for a prompt or a person. A file whose patch does not fit is named. */
  public String patch() {
    StringBuilder patch = new StringBuilder();
    int omitted = 0;
    for (FileChange file : files) {
      boolean fits = patch.length() + file.patch().length() <= SHOWN_CHARACTERS;
      if (!fits && ++omitted > NAMED_FILES) {
        continue;
      }
      patch.append(
          fits && !file.patch().isBlank()
              ? file.patch()
              : "[%s: %s, +%d -%d. Its patch is not shown: open the file.]"
                  .formatted(file.path(), file.kind(), file.additions(), file.deletions()));
      if (patch.charAt(patch.length() - 1) != '\n') {
        patch.append('\n');
      }
    }
    return omitted > NAMED_FILES
        ? patch + "[" + (omitted - NAMED_FILES) + " more files are not shown.]\n"
        : patch.toString();
  }
}
