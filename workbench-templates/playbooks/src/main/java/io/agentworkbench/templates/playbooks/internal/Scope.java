package io.agentworkbench.templates.playbooks.internal;

import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.blocks.Diff;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files and folders that one agent owns.
 *
 * @param paths literal paths, so that two scopes can be compared; "." is the whole workspace
 * @param except {@link PathPatterns} that are not its own even if a path covers them
 */
public record Scope(List<String> paths, List<String> except) {
  public static final String EVERYTHING = ".";

  private static final Pattern GIT = Pattern.compile("(?i)(^|/)\\.git(/|$)");

  /** The named paths that can be owned. A pattern stands for the folder in which it starts. */
  public static Scope of(List<String> named, List<String> except) {
    return new Scope(
        named.stream().flatMap(path -> clean(path).stream()).distinct().toList(), except);
  }

  /** Why some of these paths cannot be owned, if so. */
  public static Optional<String> problem(List<String> named) {
    List<String> odd = named.stream().filter(path -> clean(path).isEmpty()).toList();
    return odd.isEmpty()
        ? Optional.empty()
        : Optional.of(
            odd
                + " cannot be given to an agent. Name paths from the project's root, without '..', and none in .git.");
  }

  private static Optional<String> clean(String named) {
    String path = named.strip().replace('\\', '/');
    if (path.isEmpty() || path.startsWith("/") || path.startsWith("~")) {
      return Optional.empty();
    }
    path =
        path.replaceFirst("^(\\./)+", "")
            .replaceFirst("(?s)[^/]*\\*.*", "")
            .replaceFirst("/+$", "");
    return path.isEmpty() || path.equals(EVERYTHING)
        ? Optional.of(EVERYTHING)
        : Optional.of(path).filter(it -> ConfinedPaths.isPlain(it) && !GIT.matcher(it).find());
  }

  public Scope and(List<String> more) {
    return of(Stream.concat(paths.stream(), more.stream()).toList(), except);
  }

  /** For {@code mayWrite}. */
  public List<String> grant() {
    return Stream.concat(
            paths.stream().map(PathPatterns::literal), except.stream().map(it -> "!" + it))
        .toList();
  }

  /** The part of a diff that lies in this scope. */
  public Diff within(Diff diff) {
    return diff.only(PathPatterns.of(grant())::contains);
  }

  /** The paths of this scope that hold, or lie in, one of the other's. */
  public List<String> sharedWith(Scope other) {
    return paths.stream()
        .filter(path -> other.paths.stream().anyMatch(it -> holds(path, it) || holds(it, path)))
        .toList();
  }

  /** Without regard to case, as on the usual disks of macOS. */
  private static boolean holds(String outer, String inner) {
    return outer.equals(EVERYTHING)
        || (inner + "/").regionMatches(true, 0, outer + "/", 0, outer.length() + 1);
  }
}
