package io.agentworkbench.templates.blocks.internal;

import static java.util.function.Predicate.not;

import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.config.ProjectConfig;
import io.agentworkbench.templates.internal.text.Texts;
import java.util.List;
import java.util.SortedSet;
import java.util.stream.Stream;

/**
 * Whose each path of a workspace is, for one change.
 *
 * @param patterns what its authors may write
 * @param foreign files that are someone else's
 * @param byProducts what the checks left before any agent could influence them, such as a coverage
 *     report
 */
public record Ownership(List<String> patterns, SortedSet<String> foreign, List<String> byProducts) {
  /** What decides how work is judged, which the judged must not change. */
  private static final List<String> SETTINGS = List.of(ProjectConfig.PATH, Texts.PROJECT_FOLDER);

  private static final PathPatterns CLOSED = PathPatterns.of(SETTINGS);

  public List<String> writable() {
    Stream<String> closed =
        Stream.concat(
            SETTINGS.stream(),
            foreign.stream()
                .filter(PathPatterns.of(patterns)::contains)
                .filter(not(byProducts::contains)));
    return Stream.of(
            patterns.stream(),
            byProducts.stream().map(PathPatterns::literal),
            closed.map(path -> "!" + PathPatterns.literal(path)))
        .flatMap(each -> each)
        .distinct()
        .toList();
  }

  /** Authors are held to their grants, so what has changed in a closed file is a person's edit. */
  public Diff own(Diff all) {
    return all.only(this::isOwn);
  }

  public List<String> rewritten(CheckRun run) {
    return run.altered().stream().filter(not(byProducts::contains)).toList();
  }

  /** What the checks wrote that becomes part of the change, such as formatted or generated code. */
  List<String> kept(CheckRun run) {
    return Stream.concat(run.altered().stream(), run.created().stream())
        .filter(this::isOwn)
        .toList();
  }

  /** An author can edit what the checks run, and through them reach files that it may not touch. */
  public List<String> strays(CheckRun run) {
    PathPatterns writable = PathPatterns.of(writable());
    return Stream.concat(run.altered().stream(), run.created().stream().filter(this::isClosed))
        .filter(not(writable::contains))
        .toList();
  }

  private boolean isOwn(String path) {
    return !isClosed(path) && !byProducts.contains(path);
  }

  private boolean isClosed(String path) {
    return foreign.contains(path) || CLOSED.contains(path);
  }
}
