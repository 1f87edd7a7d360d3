package io.agentworkbench.cli.internal;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.terminal.EventLines;
import io.agentworkbench.cli.internal.terminal.Questions;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.Confinement;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.workspace.Worktree;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where a run stands and what to do next, for people. */
public final class RunText {
  private static final int MAX_FAILURES = 20;
  private static final int MAX_SHOWN_LINES = 20;
  private static final String ELSEWHERE =
      "It is for the application that started it to go on with it.";

  /** A command line to copy, and what it is for. */
  public record Advice(String purpose, String command) {}

  private RunText() {}

  /** What is said when a run stops. */
  public static String ending(RunResult<?> run, List<Advice> next, Setup setup) {
    return describe(run, next, setup, MAX_FAILURES, MAX_SHOWN_LINES);
  }

  /** The same with nothing left out. */
  public static String full(RunResult<?> run, List<Advice> next, Setup setup) {
    return describe(run, next, setup, Integer.MAX_VALUE, Integer.MAX_VALUE);
  }

  private static String describe(
      RunResult<?> run, List<Advice> next, Setup setup, int maxFailures, int maxLines) {
    StringJoiner text = new StringJoiner("\n");
    text.add(
        "%s %s: %s%s. %s."
            .formatted(
                run.dryRun() ? "Dry run" : "Run",
                run.runId(),
                run.status(),
                run.status() == RunStatus.COMPLETED && !run.failures().isEmpty()
                    ? ", with failures"
                    : "",
                run.dryRun() ? "Its answers are placeholders" : Text.spend(run.spend())));
    run.failures().stream().limit(maxFailures).forEach(it -> text.add(failure(it)));
    if (run.failures().size() > maxFailures) {
      text.add("  ... and " + (run.failures().size() - maxFailures) + " more.");
    }
    // A run that has completed has them among its failures.
    run.notes().stream()
        .filter(
            note ->
                note.seenBy().isEmpty()
                    && run.status() != RunStatus.COMPLETED
                    && run.status() != RunStatus.RUNNING)
        .forEach(
            note ->
                text.add(
                    "  No agent has answered with note %d yet: %s"
                        .formatted(note.number(), Text.line(note.text(), 200))));
    run.checkout()
        .ifPresent(
            folder ->
                text.add(
                    run.branches().isEmpty()
                        ? checkout(run, folder, setup)
                        : "  Its private checkout: " + folder));
    if (!run.confinement().isEmpty()) {
      text.add(
          run.confinement().stream()
              .map(it -> confinement(it, run, setup))
              .collect(Collectors.joining("; ", "  Confinement: ", "")));
    }
    for (Worktree worktree : run.worktrees()) {
      text.add("  Changes that are not integrated are kept in " + worktree.folder());
    }
    artifactFolder(run, setup).ifPresent(folder -> text.add("  Its artifacts are in " + folder));
    run.waits().stream()
        .limit(maxFailures)
        .forEach(
            wait -> text.add("  " + Text.step(wait.step()) + " " + EventLines.words(wait) + "."));
    for (Question question : run.questions()) {
      text.add("\n" + Questions.describe(question, run.notes(), maxLines));
      replies(run, question, setup).forEach(reply -> text.add("    " + reply.command));
    }
    if (!run.questions().isEmpty()) {
      text.add("");
    }
    next.forEach(advice -> text.add(advice.purpose + ": " + advice.command));
    if (maxFailures < Integer.MAX_VALUE
        && (run.status() != RunStatus.COMPLETED || !run.failures().isEmpty())
        && run.status() != RunStatus.CANCELLED) {
      text.add("To see it in full: " + setup.command("show", run.runId()));
    }
    return text.toString();
  }

  /** A line for each branch and pull request that the run has made. */
  public static String branches(RunResult<?> run) {
    return run.branches().stream()
        .map(
            branch ->
                "Branch: "
                    + branch.name()
                    + "\n"
                    + branch
                        .pullRequest()
                        .map(address -> "Pull request: " + address + "\n")
                        .orElse(""))
        .collect(Collectors.joining());
  }

  /** The heading of a list of the files that the run has changed. */
  public static String changed(RunResult<?> run) {
    return run.branches().isEmpty()
        ? "Changed, and not committed"
        : "Committed, and not in your tree";
  }

  private static String checkout(RunResult<?> run, Path folder, Setup setup) {
    return "  Its private checkout, where you can try or mend what it has not delivered: %s\n    To see its change: %s\n    To take it unverified: %s"
        .formatted(folder, setup.command("diff", run.runId()), setup.command("apply", run.runId()));
  }

  private static String confinement(Confinement by, RunResult<?> run, Setup setup) {
    return switch (by) {
      case BUBBLEWRAP -> "bubblewrap";
      case HOST -> "the host's launcher";
      case AGENT_PROGRAM -> "the agent program's own sandbox";
      case NONE ->
          (run.confinement().size() > 1 ? "none for some processes" : "none")
              + ". To see why: "
              + setup.command("doctor");
    };
  }

  /** Where the artifacts that are not in the workspace lie, if this machine has them. */
  private static Optional<Path> artifactFolder(RunResult<?> run, Setup setup) {
    if (run.dryRun() || run.artifacts().stream().allMatch(Artifact::inWorkspace)) {
      return Optional.empty();
    }
    try {
      return Optional.of(RunStores.journal(setup.state()).folder(run.runId()).resolve("artifacts"))
          .filter(Files::isDirectory);
    } catch (WorkbenchException storedElsewhere) {
      return Optional.empty();
    }
  }

  private static String failure(Failure failure) {
    String step = failure.step().isEmpty() ? "" : Text.step(failure.step()) + ": ";
    String message = step + failure.message() + (failure.tolerated() ? " (tolerated)" : "");
    return "  - " + Text.indent(message, 4).stripLeading();
  }

  /** The commands that reply to a question. They name it, lest a stale copy reach a later one. */
  public static List<Advice> replies(RunResult<?> run, Question question, Setup setup) {
    String which = " --question " + Text.quoted(question.id());
    String it = run.questions().size() > 1 ? " " + question.id() : "";
    return question.approval()
        ? List.of(
            new Advice("To approve" + it, setup.command("approve", run.runId()) + which),
            new Advice(
                "To reject" + it, setup.command("reject", run.runId(), "--reason", "TEXT") + which),
            new Advice(
                "To ask back" + (it.isEmpty() ? "" : " on" + it),
                setup.command("reject", run.runId(), "--clarify", "--reason", "TEXT") + which))
        : List.of(
            new Advice("To answer" + it, setup.command("answer", run.runId(), "TEXT") + which));
  }

  /** A sentence on how a run that nobody drives goes on. */
  public static String goOn(RunResult<?> run, Setup setup, String purpose) {
    return Workflows.isElsewhere(run, setup)
        ? ELSEWHERE
        : purpose + ": " + setup.command("resume", run.runId());
  }

  /** What usually takes a run further. See {@link Launchable#next}. */
  public static List<Advice> next(RunResult<?> run, Setup setup) {
    String resume = setup.command("resume", run.runId());
    List<Advice> usual = next(run, setup, resume);
    Predicate<Advice> resumes = advice -> advice.command.startsWith(resume);
    if (usual.stream().noneMatch(resumes) || !Workflows.isElsewhere(run, setup)) {
      return usual;
    }
    Advice follow =
        new Advice(ELSEWHERE + " To see how far it is", setup.command("logs", run.runId()));
    return Stream.concat(usual.stream().filter(resumes.negate()), Stream.of(follow)).toList();
  }

  private static List<Advice> next(RunResult<?> run, Setup setup, String resume) {
    Optional<Failure> breach = first(run, Failure.Kind.BREACH);
    if (breach.isPresent()) {
      return List.of(
          new Advice("If these changes are yours or are fine", resume + " --accept-changes"),
          run.checkout().isPresent()
              ? new Advice(
                  "They are only in the checkout. To see them", setup.command("diff", run.runId()))
              : new Advice(
                  "To bring back your uncommitted work, or with paths part of it",
                  setup.command("restore", run.runId())),
          new Advice(
              "Once they are undone", resume + " --from " + Text.quoted(breach.get().step())));
    }
    if (first(run, Failure.Kind.LIMIT).isPresent()) {
      return List.of(
          new Advice(
              "To go on, add a higher --max-agents, --max-tokens, --max-output-tokens, --max-cost or --timeout (none lifts one)",
              resume));
    }
    if (first(run, Failure.Kind.UNSEEN_NOTE).isPresent() && run.status() == RunStatus.COMPLETED) {
      return List.of(
          new Advice("To have an agent's step run again with the note", resume + " --from STEP"));
    }
    if (run.resumeAt().isPresent()) {
      return List.of(
          new Advice("To go on, from " + Text.time(run.resumeAt().get()), resume),
          new Advice("To wait for a limit's reset instead", resume + " --wait-for-limits"));
    }
    if (run.status() == RunStatus.BLOCKED && run.dryRun()) {
      return List.of();
    }
    if (run.status() == RunStatus.BLOCKED && first(run, Failure.Kind.GATE).isPresent()) {
      // A resume reuses the finished steps, so by itself it may bring the gate the same evidence.
      return List.of(
          new Advice("Once the cause is mended", resume),
          new Advice("To run a finished step again", resume + " --from STEP"));
    }
    return switch (run.status()) {
      case RUNNING ->
          List.of(new Advice("To follow it", setup.command("logs", run.runId(), "--follow")));
      // A resume tries no work again whose outcome is unknown.
      case COMPLETED ->
          run.failures().stream().allMatch(failure -> failure.kind() == Failure.Kind.UNKNOWN_EFFECT)
              ? List.of()
              : List.of(new Advice("To try them again", resume + " --retry-failed"));
      case WAITING -> waiting(run, setup, resume);
      case BLOCKED -> List.of(new Advice("Once the cause is mended", resume));
      case FAILED, CANCELLED, SUSPENDED -> List.of(new Advice("To go on where it stopped", resume));
    };
  }

  private static List<Advice> waiting(RunResult<?> run, Setup setup, String resume) {
    List<Advice> advice = new ArrayList<>();
    run.waits().stream()
        .flatMap(wait -> wait.signal().stream())
        .distinct()
        .forEach(
            name ->
                advice.add(
                    new Advice("To send it", setup.command("signal", run.runId(), name, "VALUE"))));
    if (!advice.isEmpty() || !run.questions().isEmpty()) {
      advice.add(new Advice("Then", resume));
    } else {
      advice.add(
          new Advice(
              "To go on" + nextTime(run).map(time -> ", from " + Text.time(time)).orElse(""),
              resume));
    }
    if (!run.waits().isEmpty()) {
      advice.add(
          new Advice(
              setup.cluster().isPresent()
                  ? "It goes on by itself. To follow it"
                  : "Nothing goes on without a process. To stay with it",
              resume + " --wait"));
    }
    return advice;
  }

  /** When the first of its sleeps ends. */
  static Optional<Instant> nextTime(RunResult<?> run) {
    return run.waits().stream()
        .flatMap(wait -> wait.until().stream())
        .min(Comparator.naturalOrder());
  }

  /** The failures of a run that has gone on are of its last stop, and call for nothing. */
  private static Optional<Failure> first(RunResult<?> run, Failure.Kind kind) {
    return run.failures().stream()
        .filter(failure -> failure.kind() == kind && run.status() != RunStatus.RUNNING)
        .findFirst();
  }
}
