package io.agentworkbench.engine;

import com.google.common.collect.ImmutableMap;
import io.agentworkbench.run.Limits;
import io.agentworkbench.workspace.Destination;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * How one run differs from the engine's defaults. Immutable.
 *
 * <p>In a stack of branches, a lower task whose files a commit hook rewrites joins the next branch.
 */
public final class RunOptions {
  private static final RunOptions DEFAULTS =
      new RunOptions(
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Map.of(),
          false,
          Optional.empty(),
          Destination.TREE);

  private final Optional<String> id;
  private final Optional<Limits> limits;
  private final Optional<Path> workspace;
  private final Map<String, String> labels;
  private final boolean dryRun;
  private final Optional<Boolean> isolated;
  private final Destination destination;

  private RunOptions(
      Optional<String> id,
      Optional<Limits> limits,
      Optional<Path> workspace,
      Map<String, String> labels,
      boolean dryRun,
      Optional<Boolean> isolated,
      Destination destination) {
    this.destination = destination;
    this.isolated = isolated;
    this.id = id;
    this.limits = limits;
    this.workspace = workspace;
    this.labels = labels;
    this.dryRun = dryRun;
  }

  /** A new id, with the engine's limits and workspace. */
  public static RunOptions defaults() {
    return DEFAULTS;
  }

  /**
   * An id of your own, of letters, digits, dots, hyphens and underscores. One in use is refused.
   */
  public RunOptions withId(String id) {
    return new RunOptions(
        Optional.of(id), limits, workspace, labels, dryRun, isolated, destination);
  }

  /** Limits in place of the engine's. */
  public RunOptions withLimits(Limits limits) {
    return new RunOptions(
        id, Optional.of(limits), workspace, labels, dryRun, isolated, destination);
  }

  /** A workspace in place of the engine's. */
  public RunOptions withWorkspace(Path workspace) {
    return new RunOptions(
        id, limits, Optional.of(workspace), labels, dryRun, isolated, destination);
  }

  /**
   * Attaches text to the run, such as its tenant, which runtimes and actions see. It is journalled
   * and traced, so it must hold no secret. A change of labels repeats no work.
   */
  public RunOptions withLabel(String name, String value) {
    return new RunOptions(
        id, limits, workspace, with(labels, name, value), dryRun, isolated, destination);
  }

  /**
   * Walks the workflow on placeholder answers and replies. No agent, command or tool runs, nor any
   * action unless it is repeatable, needs no approval and names nothing to write; nothing is
   * written in the workspace.
   *
   * <p>From the first placeholder or skipped sleep on, nothing is judged: gates record their rules
   * as unchecked and let the run pass, as do critics and {@code blockIf}; a loop with an end runs
   * at most one round; and an action gives a placeholder, unless it is a check or a script's own
   * and does not fail. Such a gate is not {@code open()}, a key without a case takes the first, and
   * {@code blocked} still blocks.
   */
  public RunOptions asDryRun() {
    return new RunOptions(id, limits, workspace, labels, true, isolated, destination);
  }

  /**
   * Works in a private checkout of the workspace. Unless the workflow has a {@linkplain
   * io.agentworkbench.Flow#deliver deliver} step, the change is delivered when the run completes.
   */
  public RunOptions isolated() {
    return new RunOptions(id, limits, workspace, labels, dryRun, Optional.of(true), destination);
  }

  /** Works in the workspace itself, also if the workflow has a deliver step. */
  public RunOptions inPlace() {
    return new RunOptions(id, limits, workspace, labels, dryRun, Optional.of(false), destination);
  }

  /**
   * Delivers the change there. Any place but the tree makes the run {@link #isolated}, and
   * authorises it to commit, and for a pull request to push. A dry run does neither.
   */
  public RunOptions deliveringTo(Destination destination) {
    return new RunOptions(id, limits, workspace, labels, dryRun, isolated, destination);
  }

  /** Where it delivers; by default the tree. */
  public Destination destination() {
    return destination;
  }

  /** Whether it is to be {@link #isolated}; empty to leave that to the workflow. */
  public Optional<Boolean> isolation() {
    return isolated;
  }

  /** The id; empty to have one made. */
  public Optional<String> id() {
    return id;
  }

  /** The limits; empty for the engine's. */
  public Optional<Limits> limits() {
    return limits;
  }

  /** The workspace; empty for the engine's. */
  public Optional<Path> workspace() {
    return workspace;
  }

  /** The labels to attach. */
  public Map<String, String> labels() {
    return labels;
  }

  /** Whether {@link #asDryRun} was asked for. */
  public boolean dryRun() {
    return dryRun;
  }

  static Map<String, String> with(Map<String, String> labels, String name, String value) {
    return ImmutableMap.<String, String>builder()
        .putAll(labels)
        .put(name, value)
        .buildKeepingLast();
  }
}
