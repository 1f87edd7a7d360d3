package io.agentworkbench.templates.report;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.report.internal.PageData;
import io.agentworkbench.templates.report.internal.ReportPage;
import io.agentworkbench.workspace.FileChange;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Writes a run, finished or not, as one HTML page that loads nothing else.
 *
 * <pre>{@code
 * String html = RunReport.of(workbench.result(id), workbench.events(id, 0))
 *     .changes(() -> workbench.changes(id))
 *     .artifacts(path -> workbench.artifact(id, path))
 *     .html();
 * }</pre>
 *
 * <p>All that the run holds is shown as text, so the page is safe to serve. It includes the run's
 * prompts and answers, so serve it only to those who may read them. An instance is not thread-safe.
 *
 * <p>A text is cut to 200,000 characters from its start and end, or to 1,000 once the page holds 24
 * million. The diff has at most 3,000 lines a file, 40,000 in all, and 1,000 characters a line.
 * Artifacts are shown up to 4 MiB each, and 16 MiB and 1,000 files in all; Markdown past 512 KiB is
 * not rendered. Whatever is left out is marked in its place.
 *
 * <p>A sum that includes a call of unknown usage is shown as {@code ≥}, or as {@code unknown} if
 * nothing in it is known.
 *
 * <p>The time axis is working time. It stands still while the run rests or only waits for a person,
 * and a mark shows where. Steps that only hold others, were skipped or keep a report current have
 * no row unless they went wrong. Work from before a resume stays, also if the edited workflow no
 * longer has it.
 *
 * <p>The critical path goes back from the call that ended last. Each call is taken to have waited
 * for the one that ended just before it began, for its result or for a free agent.
 *
 * <p>Everything is escaped, HTML artifacts and HTML in Markdown included, and control characters
 * and marks that reorder text are spelt out. Images in Markdown become links, and only {@code
 * http}, {@code https}, {@code mailto} and other artifacts can be linked to. The page's content
 * security policy allows no request and no script but its own.
 *
 * <p>A text that many prompts share stands in the page once: 5,000 agent steps with 16 kB of shared
 * data each give 6.7 MB.
 */
public final class RunReport {
  private final RunResult<?> run;
  private final List<RunEvent> events;
  private final List<PageData.Command> commands = new ArrayList<>();
  private Optional<Supplier<List<FileChange>>> changes = Optional.empty();
  private Optional<Function<String, byte[]>> artifacts = Optional.empty();
  private Optional<Duration> refresh = Optional.empty();
  private Optional<Instant> now = Optional.empty();
  private String summary = "";

  private RunReport(RunResult<?> run, List<RunEvent> events) {
    this.run = run;
    this.events = List.copyOf(events);
  }

  /**
   * A report of this run. Of a live run, read the result first: later events are left out.
   *
   * @param events all of the run's events, from the first
   * @throws IllegalArgumentException if they are another run's, or do not begin with its start
   */
  public static RunReport of(RunResult<?> run, List<RunEvent> events) {
    if (events.isEmpty()
        || events.getFirst().sequence() != 1
        || !events.getFirst().runId().equals(run.runId())) {
      throw new IllegalArgumentException(
          "A report of run '%s' needs all of its events: pass workbench.events(\"%s\", 0)."
              .formatted(run.runId(), run.runId()));
    }
    return new RunReport(run, events);
  }

  /**
   * Where the diff comes from; without this the page has none. If it throws {@link
   * WorkbenchException}, as when the workspace is gone, the page gives that reason instead.
   */
  public RunReport changes(Supplier<List<FileChange>> changes) {
    this.changes = Optional.of(changes);
    return this;
  }

  /**
   * Reads an artifact by its path; without this they are only listed. If it throws {@link
   * WorkbenchException}, the page gives that reason in place of the content.
   */
  public RunReport artifacts(Function<String, byte[]> content) {
    artifacts = Optional.of(content);
    return this;
  }

  /** Plain text to show under the status, such as the workflow's own verdict. */
  public RunReport summary(String text) {
    summary = requireNonNull(text);
    return this;
  }

  /** Adds a command line for the reader to copy, with what it is for, such as "To approve". */
  public RunReport command(String purpose, String commandLine) {
    commands.add(new PageData.Command(requireNonNull(purpose), requireNonNull(commandLine)));
    return this;
  }

  /**
   * Makes the page reload itself this often until the run has ended, keeping the reader's place. It
   * is up to the host to serve or write a newer one.
   *
   * @throws IllegalArgumentException if that is less than a second
   */
  public RunReport refreshEvery(Duration interval) {
    if (interval.toSeconds() < 1) {
      throw new IllegalArgumentException(
          "A page cannot reload every " + interval + ": give a second or more.");
    }
    refresh = Optional.of(interval);
    return this;
  }

  /** The present, up to which running steps are drawn; by default the time of the last event. */
  public RunReport asOf(Instant now) {
    this.now = Optional.of(now);
    return this;
  }

  /** The page, to be saved or served as UTF-8. */
  public String html() {
    return ReportPage.write(
        new PageData(
            run,
            events,
            now.filter(run.updated()::isBefore).orElse(run.updated()),
            summary,
            List.copyOf(commands),
            changes,
            artifacts,
            refresh,
            Optional.empty()));
  }
}
