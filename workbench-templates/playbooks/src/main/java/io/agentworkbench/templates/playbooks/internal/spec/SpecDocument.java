package io.agentworkbench.templates.playbooks.internal.spec;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * One document of a specification.
 *
 * @param feature empty for the plan
 */
public record SpecDocument(Kind kind, String feature) {
  static final SpecDocument PLAN = new SpecDocument(Kind.PLAN, "");

  /** In the order in which they are written. */
  public enum Kind {
    PLAN,
    REQUIREMENTS,
    DESIGN,
    TASKS
  }

  static List<SpecDocument> of(String feature) {
    return Stream.of(Kind.REQUIREMENTS, Kind.DESIGN, Kind.TASKS)
        .map(kind -> new SpecDocument(kind, feature))
        .toList();
  }

  static String folder(String feature) {
    return "specs/" + feature;
  }

  String name() {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  String path() {
    return kind == Kind.PLAN ? "PLAN.md" : folder(feature) + "/" + name() + ".md";
  }

  /** The feature's documents that this one is derived from. */
  List<SpecDocument> sources() {
    return kind == Kind.PLAN
        ? List.of()
        : of(feature).stream().takeWhile(paper -> !paper.equals(this)).toList();
  }
}
