package io.agentworkbench.engine;

import io.agentworkbench.run.Limits;
import java.util.Map;
import java.util.Optional;

/** What a resume does besides going on. Immutable. */
public final class ResumeOptions {
  private static final ResumeOptions DEFAULTS =
      new ResumeOptions(Optional.empty(), false, false, Optional.empty(), Map.of());

  private final Optional<String> fromStep;
  private final boolean retriesFailed;
  private final boolean acceptsChanges;
  private final Optional<Limits> limits;
  private final Map<String, String> labels;

  private ResumeOptions(
      Optional<String> fromStep,
      boolean retriesFailed,
      boolean acceptsChanges,
      Optional<Limits> limits,
      Map<String, String> labels) {
    this.fromStep = fromStep;
    this.retriesFailed = retriesFailed;
    this.acceptsChanges = acceptsChanges;
    this.limits = limits;
    this.labels = labels;
  }

  /** Only goes on, and retries the failures that ended the run. */
  public static ResumeOptions defaults() {
    return DEFAULTS;
  }

  /**
   * Runs this step again, and all that follows it. Name it by its id, its path or the end of its
   * path, with or without its items and rounds.
   */
  public ResumeOptions from(String step) {
    return new ResumeOptions(Optional.of(step), retriesFailed, acceptsChanges, limits, labels);
  }

  /** Also retries the failures that the workflow tolerated. */
  public ResumeOptions retryingFailed() {
    return new ResumeOptions(fromStep, true, acceptsChanges, limits, labels);
  }

  /** Accepts the writes that blocked the run for being outside an agent's grant. */
  public ResumeOptions acceptingChanges() {
    return new ResumeOptions(fromStep, retriesFailed, true, limits, labels);
  }

  /** Replaces the run's limits. What it has spent still counts. */
  public ResumeOptions withLimits(Limits limits) {
    return new ResumeOptions(fromStep, retriesFailed, acceptsChanges, Optional.of(limits), labels);
  }

  /** Adds or replaces a label of the run. */
  public ResumeOptions withLabel(String name, String value) {
    return new ResumeOptions(
        fromStep, retriesFailed, acceptsChanges, limits, RunOptions.with(labels, name, value));
  }

  /** The step given to {@link #from}. */
  public Optional<String> fromStep() {
    return fromStep;
  }

  /** Whether {@link #retryingFailed} was asked for. */
  public boolean retriesFailed() {
    return retriesFailed;
  }

  /** Whether {@link #acceptingChanges} was asked for. */
  public boolean acceptsChanges() {
    return acceptsChanges;
  }

  /** The new limits; empty to keep the run's. */
  public Optional<Limits> limits() {
    return limits;
  }

  /** The labels to add or replace. */
  public Map<String, String> labels() {
    return labels;
  }
}
