package io.agentworkbench.run;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A run as a list shows it. The components mean what they do in {@link RunResult}.
 *
 * @param questions the ids of the journal's open questions, by the calls that ask them
 * @param messages how many it has posted to the inbox
 * @param sequence that of the last event that it takes into account
 */
public record RunSummary(
    String runId,
    String workflow,
    String version,
    RunStatus status,
    Map<String, String> labels,
    Optional<String> workspace,
    boolean dryRun,
    Instant started,
    Instant updated,
    Spend spend,
    Map<String, String> questions,
    int messages,
    long sequence) {
  private static final DateTimeFormatter SORTABLE =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSSSSSSSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final Instant FIRST = Instant.parse("0000-01-01T00:00:00Z");
  private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999999999Z");

  public RunSummary {
    labels = Map.copyOf(labels);
    questions = Map.copyOf(questions);
  }

  /**
   * Sums up a journal; empty unless it begins with {@link Event.RunStarted}. A run that has not
   * recorded a stop is {@code RUNNING} here, even if its process has died.
   */
  public static Optional<RunSummary> of(List<RunEvent> journal) {
    if (journal.isEmpty() || !(journal.getFirst().event() instanceof Event.RunStarted start)) {
      return Optional.empty();
    }
    RunEvent first = journal.getFirst();
    RunSummary summary =
        new RunSummary(
            first.runId(),
            start.workflow(),
            start.version(),
            RunStatus.RUNNING,
            start.labels(),
            start.workspace(),
            start.dryRun(),
            first.time(),
            first.time(),
            Spend.none(),
            Map.of(),
            0,
            first.sequence());
    for (RunEvent entry : journal.subList(1, journal.size())) {
      summary = summary.after(entry);
    }
    return Optional.of(summary);
  }

  /** The run after one more event. */
  public RunSummary after(RunEvent entry) {
    String version = this.version;
    RunStatus status = this.status;
    Map<String, String> labels = this.labels;
    Instant updated = entry.time();
    Spend spend = this.spend;
    Map<String, String> questions = this.questions;
    int messages = this.messages;
    switch (entry.event()) {
      case Event.RunResumed resume -> {
        version = resume.newVersion().orElse(version);
        status = RunStatus.RUNNING;
        labels = resume.labels();
      }
      case Event.RunStopped stop -> status = stop.status();
      case Event.CallFinished call -> {
        questions = without(questions.get(call.call()));
        if (call.agent().isPresent()) {
          spend = spend.plus(call.agent().get().usage());
        }
      }
      case Event.QuestionAsked asked -> {
        questions = new HashMap<>(questions);
        questions.put(asked.call(), asked.question().id());
      }
      case Event.QuestionAnswered answered -> questions = without(answered.question());
      case Event.QuestionClosed closed -> questions = without(closed.question());
      case Event.MessagePosted message -> messages++;
      case Event.Retired retired -> updated = this.updated;
      case Event.NoteAdded note -> updated = this.updated;
      default -> {}
    }
    return new RunSummary(
        runId,
        workflow,
        version,
        status,
        labels,
        workspace,
        dryRun,
        started,
        updated,
        spend,
        questions,
        messages,
        entry.sequence());
  }

  private Map<String, String> without(@Nullable String question) {
    if (question == null) {
      return questions;
    }
    Map<String, String> rest = new HashMap<>(questions);
    rest.values().remove(question);
    return rest;
  }

  /** A copy with another status. */
  public RunSummary withStatus(RunStatus status) {
    return new RunSummary(
        runId, workflow, version, status, labels, workspace, dryRun, started, updated, spend,
        questions, messages, sequence);
  }

  /** Its place in every list, as ASCII text that sorts by the time it started and then its id. */
  public String position() {
    return position(started) + "_" + runId;
  }

  /** Sorts after the positions of the runs that started earlier, and before all others. */
  static String position(Instant time) {
    return SORTABLE.format(time.isBefore(FIRST) ? FIRST : time.isAfter(LAST) ? LAST : time);
  }
}
