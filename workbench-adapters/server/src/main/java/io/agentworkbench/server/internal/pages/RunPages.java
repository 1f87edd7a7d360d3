package io.agentworkbench.server.internal.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.server.Desk;
import io.agentworkbench.server.Pages.Response;
import io.agentworkbench.templates.report.internal.Html;
import io.agentworkbench.templates.report.internal.Live;
import io.agentworkbench.templates.report.internal.PageData;
import io.agentworkbench.templates.report.internal.ReportPage;
import io.agentworkbench.templates.report.internal.ReviewPage;
import io.agentworkbench.workspace.FileChange;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A run's own page, and the review of one of its questions. */
final class RunPages {
  /** A run as it was read at one time. Its diff is made when it is first wanted. */
  private record Reading(
      RunResult<?> run,
      List<RunEvent> events,
      boolean driven,
      String summary,
      Supplier<List<FileChange>> changes) {}

  private final Desk desk;
  private final WorkbenchClient runs;

  /** So that opening one fold after another does not read a long journal each time. */
  private final Cache<String, Reading> recent =
      CacheBuilder.newBuilder().maximumSize(8).expireAfterWrite(Duration.ofSeconds(20)).build();

  RunPages(Desk desk) {
    this.desk = desk;
    runs = desk.runs();
  }

  Response run(Query query, String person) {
    String id = query.get("id");
    Reading reading = query.isRefresh() ? current(id) : read(id);
    Optional<String> obstacle = desk.obstacle(id);
    Optional<Instant> nextTry = desk.nextTry(reading.run);
    String stamp = stamp(reading) + "-" + obstacle.hashCode() + "-" + nextTry.isPresent();
    if (stamp.equals(query.get("since"))) {
      return Responses.UNCHANGED;
    }
    Html controls = Forms.controls(reading.run, obstacle, nextTry);
    return Responses.html(200, ReportPage.write(data(reading, query, person, stamp, controls)));
  }

  Response review(Query query, String person) {
    String id = query.get("id");
    Reading reading = query.isRefresh() ? current(id) : read(id);
    Optional<Question> open =
        reading.run.questions().stream()
            .filter(question -> question.id().equals(query.get("question")))
            .findFirst();
    if (open.isEmpty()) {
      String why = closed(reading.run, query.get("question"));
      return Responses.html(
          200, Site.notice("This question is not open", why, Query.run(id), "See the run", person));
    }
    // A review never changes under its reader's eyes.
    if (query.isRefresh()) {
      return Responses.UNCHANGED;
    }
    Question question = open.get();
    String seen = question.approval() ? seen(reading.run, reading.changes) : "";
    PageData data = data(reading, query, person, "open", Forms.reply(question, seen));
    return Responses.html(200, ReviewPage.write(data, question, Query.run(id)));
  }

  private static String closed(RunResult<?> run, String question) {
    return run.replies().stream()
        .filter(it -> it.question().id().equals(question))
        .findFirst()
        .map(it -> "%s has replied: %s.".formatted(it.reply().by(), words(it)))
        .orElse("It has expired, or what it was about has changed, or it was never asked.");
  }

  private static String words(RunResult.Replied replied) {
    return replied.question().approval()
        ? PlainText.words(replied.reply().kind())
        : PlainText.head(replied.reply().text(), 300, "…");
  }

  /** A digest of what a review shows beside its question: the diff, the files and the notes. */
  static String seen(RunResult<?> run, Supplier<List<FileChange>> changes) {
    Hasher all = Hashing.sha256().newHasher().putInt(run.notes().size());
    run.artifacts().forEach(artifact -> all.putString(artifact.digest(), UTF_8));
    try {
      if (hasDiff(run)) {
        changes.get().forEach(change -> all.putString(change.toString(), UTF_8));
      }
    } catch (WorkbenchException shownInItsPlace) {
      all.putBoolean(false);
    }
    return all.hash().toString();
  }

  private static boolean hasDiff(RunResult<?> run) {
    return run.workspace().isPresent() && !run.dryRun();
  }

  private PageData data(Reading reading, Query query, String person, String stamp, Html controls) {
    RunResult<?> run = reading.run;
    Instant now = Instant.now();
    Live live =
        new Live(
            person,
            stamp,
            query.words("open"),
            query.get("search"),
            query.words("only"),
            controls,
            Query::review);
    return new PageData(
        run,
        reading.events,
        now.isAfter(run.updated()) ? now : run.updated(),
        reading.summary,
        List.of(),
        Optional.of(reading.changes).filter(any -> hasDiff(run)),
        Optional.of(path -> runs.artifact(run.runId(), path)),
        Optional.empty(),
        Optional.of(live));
  }

  private static String stamp(Reading reading) {
    RunResult<?> run = reading.run;
    return "%d-%s-%d-%d"
        .formatted(reading.events.size(), run.status(), run.notes().size(), run.replies().size());
  }

  /** The last reading, unless the run has moved on since. */
  private Reading current(String id) {
    Reading last = recent.getIfPresent(id);
    return last != null
            && last.driven == runs.isDriven(id)
            && runs.events(id, last.events.size()).isEmpty()
        ? last
        : read(id);
  }

  /** After a note or a reply, which the journal of a resting run does not show. */
  void forget(String id) {
    recent.invalidate(id);
  }

  private Reading read(String id) {
    boolean driven = runs.isDriven(id);
    // The events come first: any that the result has beyond them brings about the next reading.
    List<RunEvent> events = runs.events(id, 0);
    RunResult<?> run = runs.result(id, events);
    // A run that was begun or taken up between two looks is not one that has crashed.
    if (events.isEmpty() || (run.status() == RunStatus.SUSPENDED && runs.isDriven(id) && !driven)) {
      return read(id);
    }
    String summary =
        switch (run.status()) {
          case RUNNING, SUSPENDED, WAITING -> "";
          default -> desk.summary(run).orElse("");
        };
    Reading reading =
        new Reading(run, events, driven, summary, Suppliers.memoize(() -> runs.changes(id)));
    recent.put(id, reading);
    return reading;
  }
}
