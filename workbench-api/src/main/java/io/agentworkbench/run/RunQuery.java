package io.agentworkbench.run;

import io.agentworkbench.WorkbenchException;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Which runs to list, the latest first, and how many at a time. A run must meet every condition.
 * Immutable.
 *
 * <pre>{@code
 * RunQuery failed = RunQuery.all().withStatus(RunStatus.FAILED).withLabel("tenant", "acme");
 * Page<RunSummary> first = workbench.findRuns(failed);
 * Optional<Page<RunSummary>> second = first.next().map(next -> workbench.findRuns(failed.after(next)));
 * }</pre>
 */
public final class RunQuery {
  /** The most that a page can hold. */
  public static final int MAX_LIMIT = 1000;

  private static final Pattern CURSOR = Pattern.compile("\\d{8}T\\d{6}\\.\\d{9}_[ -~]{1,300}");

  private final Terms terms;

  /** Changed only while a copy is being made. */
  private static final class Terms {
    Set<RunStatus> statuses = Collections.unmodifiableSet(EnumSet.allOf(RunStatus.class));
    Optional<String> workflow = Optional.empty();
    Map<String, String> labels = Map.of();
    Optional<Instant> since = Optional.empty();
    Optional<Instant> before = Optional.empty();
    boolean questions;
    boolean messages;
    Optional<String> cursor = Optional.empty();
    int limit = 20;
  }

  private RunQuery(Terms terms) {
    this.terms = terms;
  }

  /** All runs, 20 to a page. */
  public static RunQuery all() {
    return new RunQuery(new Terms());
  }

  /** Only those with one of these statuses. */
  public RunQuery withStatus(RunStatus... statuses) {
    return withStatus(Set.copyOf(List.of(statuses)));
  }

  /** The same for a set. */
  public RunQuery withStatus(Set<RunStatus> statuses) {
    return with(copy -> copy.statuses = Set.copyOf(statuses));
  }

  /** Only those of this workflow, in any version. */
  public RunQuery withWorkflow(String name) {
    return with(copy -> copy.workflow = Optional.of(name));
  }

  /** Only those that have this label now, besides any given before. */
  public RunQuery withLabel(String name, String value) {
    Map<String, String> labels = new LinkedHashMap<>(terms.labels);
    labels.put(name, value);
    return with(copy -> copy.labels = Map.copyOf(labels));
  }

  /** Only those that started at this time or later. */
  public RunQuery startedSince(Instant time) {
    return with(copy -> copy.since = Optional.of(time));
  }

  /** Only those that started earlier than this. */
  public RunQuery startedBefore(Instant time) {
    return with(copy -> copy.before = Optional.of(time));
  }

  /** Only those whose journal has an open question. */
  public RunQuery withQuestions() {
    return with(copy -> copy.questions = true);
  }

  /** Only those that have posted to the inbox. */
  public RunQuery withMessages() {
    return with(copy -> copy.messages = true);
  }

  /** So many to a page, from 1 to {@link #MAX_LIMIT}. */
  public RunQuery withLimit(int limit) {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw new WorkbenchException(
          "A page holds 1 to " + MAX_LIMIT + " entries, not " + limit + ". Ask for further pages.");
    }
    return with(copy -> copy.limit = limit);
  }

  /**
   * The page after the one that gave this {@link Page#next}. Runs that start or are deleted in
   * between neither repeat nor hide an entry.
   */
  public RunQuery after(String next) {
    if (!CURSOR.matcher(next).matches()) {
      throw new WorkbenchException(
          "'%.80s' marks no page. Pass on what the page before gave as its next.".formatted(next));
    }
    return with(copy -> copy.cursor = Optional.of(next));
  }

  /** The statuses wanted; by default all. */
  public Set<RunStatus> statuses() {
    return terms.statuses;
  }

  /** The workflow wanted, if any. */
  public Optional<String> workflow() {
    return terms.workflow;
  }

  /** The labels wanted. */
  public Map<String, String> labels() {
    return terms.labels;
  }

  /** Whether {@link #withQuestions} was asked for. */
  public boolean needsQuestions() {
    return terms.questions;
  }

  /** Whether {@link #withMessages} was asked for. */
  public boolean needsMessages() {
    return terms.messages;
  }

  /** What {@link #after} was given, if anything. */
  public Optional<String> cursor() {
    return terms.cursor;
  }

  /** For stores: every {@link RunSummary#position} wanted sorts after this text. */
  public String above() {
    return terms.since.map(RunSummary::position).orElse("");
  }

  /** For stores: every {@link RunSummary#position} wanted sorts before this text. */
  public String below() {
    return Stream.concat(terms.before.map(RunSummary::position).stream(), terms.cursor.stream())
        .min(Comparator.naturalOrder())
        .orElse("Z");
  }

  /** The size of a page. */
  public int limit() {
    return terms.limit;
  }

  /** Whether the run meets every condition, and comes after the page before. */
  public boolean matches(RunSummary run) {
    if (!terms.statuses.contains(run.status())
        || !terms.workflow.map(run.workflow()::equals).orElse(true)
        || !run.labels().entrySet().containsAll(terms.labels.entrySet())
        || (terms.questions && run.questions().isEmpty())
        || (terms.messages && run.messages() == 0)) {
      return false;
    }
    String position = run.position();
    return position.compareTo(above()) > 0 && position.compareTo(below()) < 0;
  }

  private RunQuery with(Consumer<Terms> change) {
    Terms copy = new Terms();
    copy.statuses = terms.statuses;
    copy.workflow = terms.workflow;
    copy.labels = terms.labels;
    copy.since = terms.since;
    copy.before = terms.before;
    copy.questions = terms.questions;
    copy.messages = terms.messages;
    copy.cursor = terms.cursor;
    copy.limit = terms.limit;
    change.accept(copy);
    return new RunQuery(copy);
  }
}
