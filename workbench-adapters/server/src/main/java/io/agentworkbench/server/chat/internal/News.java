package io.agentworkbench.server.chat.internal;

import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Page;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.RunSummary;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds the questions and endings that have not been told. It compares the store with what is on
 * record as told, so it misses nothing that happened while it was not running.
 */
public final class News {
  /**
   * Passes one piece of news on: a question or, without one, that the run has ended or is stuck.
   */
  public interface Teller {
    void tell(String id, RunResult<?> run, Optional<Question> question)
        throws IOException, InterruptedException;
  }

  private final WorkbenchClient store;
  private final Memory memory;
  private final Function<String, Optional<String>> obstacles;

  /** {@code obstacles} gives, by a run's id, why it cannot go on. */
  public News(WorkbenchClient store, Memory memory, Function<String, Optional<String>> obstacles) {
    this.obstacles = obstacles;
    this.store = store;
    this.memory = memory;
  }

  /** All that match, the latest first. */
  public List<RunSummary> runs(RunQuery query) {
    RunQuery most = query.withLimit(RunQuery.MAX_LIMIT);
    Page<RunSummary> page = store.findRuns(most);
    List<RunSummary> runs = new ArrayList<>(page.items());
    while (page.next().isPresent()) {
      page = store.findRuns(most.after(page.next().get()));
      runs.addAll(page.items());
    }
    return runs;
  }

  /** Each piece goes on record once it is told, so a crash repeats it and never loses it. */
  public void tell(List<RunSummary> runs, Teller teller) throws IOException, InterruptedException {
    List<RuntimeException> unreadable = new ArrayList<>();
    for (RunSummary run : runs.reversed()) {
      try {
        tell(run, teller);
      } catch (RuntimeException e) {
        unreadable.add(e);
      }
    }
    if (!unreadable.isEmpty()) {
      throw unreadable.getFirst();
    }
  }

  private void tell(RunSummary summary, Teller teller) throws IOException, InterruptedException {
    // With the start, since a new run may take the id of a deleted one.
    String key = summary.runId() + "@" + summary.started().toEpochMilli();
    String end = "end-" + summary.sequence();
    List<String> current = new ArrayList<>(summary.questions().values());
    if (hasEnded(summary.status()) && !summary.updated().isBefore(memory.since)) {
      current.add(end);
    }
    Optional<String> stuck = obstacles.apply(summary.runId()).map(why -> "stuck-" + why.hashCode());
    stuck.ifPresent(current::add);
    List<String> told = new ArrayList<>(memory.told.getOrDefault(key, List.of()));
    if (told.containsAll(current)) {
      return;
    }
    told.retainAll(current);
    RunResult<?> run = store.result(summary.runId());
    for (Question question : run.questions()) {
      if (current.contains(question.id()) && !told.contains(question.id())) {
        teller.tell(key + "/" + question.id(), run, Optional.of(question));
        record(key, told, question.id());
      }
    }
    if (current.contains(end) && !told.contains(end) && run.updated().equals(summary.updated())) {
      teller.tell(key + "/" + end, run, Optional.empty());
      record(key, told, end);
    }
    if (stuck.isPresent() && !told.contains(stuck.get())) {
      teller.tell(key + "/" + stuck.get(), run, Optional.empty());
      record(key, told, stuck.get());
    }
  }

  private void record(String key, List<String> told, String piece) throws IOException {
    told.add(piece);
    memory.told.put(key, told);
    memory.save();
  }

  static boolean hasEnded(RunStatus status) {
    return switch (status) {
      case RUNNING, WAITING, SUSPENDED -> false;
      case COMPLETED, BLOCKED, FAILED, CANCELLED -> true;
    };
  }

  /** The status in words that claim no success which there was not. */
  public static String ending(RunResult<?> run) {
    return PlainText.words(run.status())
        + (run.status() == RunStatus.COMPLETED && !run.failures().isEmpty()
            ? ", with failures"
            : "")
        + (run.dryRun() ? " (dry run)" : "");
  }
}
