package io.agentworkbench.engine;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.util.Map;
import java.util.Optional;

/**
 * What a resume does besides going on. Immutable.
 *
 * <p>A resume reuses a call's record if its request is unchanged and all before it was reused. An
 * agent's request is its prompt, data, schema, role name and instructions, grants, skills and the
 * step's own route. A command's is its arguments. A task's or tool's is the action's name and
 * version, its input and its output's schema. A question's is its text, the data shown and the
 * schema. A record that is dropped stays dropped, even if the edit is undone.
 *
 * <p>If a person refuses to have a finished command, task or process script repeated, the run goes
 * on with the earlier result, or is blocked if the request has changed. A new step that stands
 * where a finished one is gone counts as that step, renamed.
 *
 * <p>After an edit by hand, a step that judged the tree is not repeated if it is {@code
 * keepAfterEdits()}, or if the run itself has changed the tree since, as when a fix follows a red
 * test. For a check, saving an artifact is no such change. Later steps keep their records unless
 * their requests change.
 *
 * <p>A run that goes on by itself under an edited definition rests if it cannot keep a record: the
 * step was renamed or removed, its item has moved, a new call comes before it, its value no longer
 * fits its type, or it approved something that has changed. It also rests if its version is not
 * registered. A question that changed while it waited is asked anew.
 */
public final class ResumeOptions {
  private static final ResumeOptions DEFAULTS =
      new ResumeOptions(
          Optional.empty(), false, false, Optional.empty(), Map.of(), "", Optional.empty());

  private final Optional<String> fromStep;
  private final boolean retriesFailed;
  private final boolean acceptsChanges;
  private final Optional<Limits> limits;
  private final Map<String, String> labels;
  private final String noteBy;
  private final Optional<String> note;

  private ResumeOptions(
      Optional<String> fromStep,
      boolean retriesFailed,
      boolean acceptsChanges,
      Optional<Limits> limits,
      Map<String, String> labels,
      String noteBy,
      Optional<String> note) {
    this.fromStep = fromStep;
    this.retriesFailed = retriesFailed;
    this.acceptsChanges = acceptsChanges;
    this.limits = limits;
    this.labels = labels;
    this.noteBy = noteBy;
    this.note = note;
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
    return new ResumeOptions(
        Optional.of(step), retriesFailed, acceptsChanges, limits, labels, noteBy, note);
  }

  /** Also retries the failures that the workflow tolerated. */
  public ResumeOptions retryingFailed() {
    return new ResumeOptions(fromStep, true, acceptsChanges, limits, labels, noteBy, note);
  }

  /** Accepts the writes that blocked the run for being outside an agent's grant. */
  public ResumeOptions acceptingChanges() {
    return new ResumeOptions(fromStep, retriesFailed, true, limits, labels, noteBy, note);
  }

  /** Replaces the run's limits. What it has spent still counts. */
  public ResumeOptions withLimits(Limits limits) {
    return new ResumeOptions(
        fromStep, retriesFailed, acceptsChanges, Optional.of(limits), labels, noteBy, note);
  }

  /** Adds or replaces a label of the run. */
  public ResumeOptions withLabel(String name, String value) {
    return new ResumeOptions(
        fromStep,
        retriesFailed,
        acceptsChanges,
        limits,
        RunOptions.with(labels, name, value),
        noteBy,
        note);
  }

  /**
   * First {@linkplain WorkbenchClient#steer steers} the run with this note. Finished work is still
   * reused, so to have it redone with the note, add {@link #from}.
   */
  public ResumeOptions withNote(String by, String text) {
    return new ResumeOptions(
        fromStep, retriesFailed, acceptsChanges, limits, labels, by, Optional.of(text));
  }

  /** The text given to {@link #withNote}. */
  public Optional<String> note() {
    return note;
  }

  /** Who gives the {@link #note}. */
  public String noteBy() {
    return noteBy;
  }

  /** Has a completed run changed further, as {@link WorkbenchClient#amend} does. */
  public ResumeOptions amending(RunResult<?> run, String request) {
    if (request.isBlank()) {
      throw new WorkbenchException("The amendment is empty. Say what should change.");
    }
    if (run.status() != RunStatus.COMPLETED) {
      throw new WorkbenchException(
          "Run '%s' is %s, and only a completed run can be amended. If it waits for your review, reject that with your request; otherwise resume it with your request as a note."
              .formatted(run.runId(), PlainText.words(run.status())));
    }
    String step =
        run.taskValues().reversed().stream()
            .filter(task -> !run.dryRun() && task.action().equals(RunResult.AMENDMENT))
            .findFirst()
            .orElseThrow(
                () ->
                    new WorkbenchException(
                        "Run '%s' of '%s' takes no amendments%s. Start a new run."
                            .formatted(
                                run.runId(),
                                run.workflow(),
                                run.dryRun() ? ", since it is a dry run" : "")))
            .step();
    return from(step)
        .withLabel(RunResult.AMENDMENT + "." + (run.amendments().size() + 1), request.strip());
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
