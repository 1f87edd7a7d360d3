package io.agentworkbench.cli.internal.command;

import com.google.auto.service.AutoService;
import com.google.common.io.MoreFiles;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.RunJson;
import io.agentworkbench.cli.internal.RunText;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.files.AtomicFiles;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.templates.report.RunReport;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Writes a run as one HTML page, once or for as long as it runs. */
@AutoService(Subcommand.class)
@Command(name = "report", description = "Write a run as one self-contained HTML page.")
public final class ReportCommand implements Subcommand.ReadOnly {
  private static final Duration REFRESH = Duration.ofSeconds(3);
  private static final Duration POLL = Duration.ofMillis(250);
  private static final int MAX_QUESTIONS = 20;
  private static final String IN_WORKSPACE =
      " is in the run's workspace. Unless git ignores it, it counts as an edit, which can block the"
          + " run or void its checks and approvals. Remove it before the run goes on, or leave out"
          + " --out.";

  @Parameters(paramLabel = "RUN", description = "The run's id.")
  String runId = "";

  @Option(
      names = {"-o", "--out"},
      paramLabel = "FILE",
      description = "Where to write it; by default beside the run, outside the workspace.")
  @Nullable Path out;

  @Option(
      names = {"-f", "--follow"},
      description = "Keep the page current until the run stops.")
  boolean follow;

  @Override
  public int run(Setup setup) throws IOException, InterruptedException {

    try (WorkbenchClient runs = setup.client()) {
      // Asked before reading, so that the last page is of a run that nobody drives any more.
      boolean live = follow && runs.isDriven(runId);
      RunResult<?> run = runs.result(runId);
      Path file = target(out != null ? out : runs.folder(runId).resolve("report.html"));
      Optional<String> inWorkspace = inWorkspace(run, file);
      if (inWorkspace.isPresent() && run.status() != RunStatus.COMPLETED) {
        setup.shell().note(file + IN_WORKSPACE);
      }
      AtomicFiles.write(file, page(runs, run, setup, inWorkspace, live));
      if (live) {
        setup.shell().note("Keeping " + file + " current until the run stops.");
      }
      while (live) {
        for (long i = REFRESH.dividedBy(POLL); i > 0 && runs.isDriven(runId); i--) {
          Thread.sleep(POLL);
        }
        live = runs.isDriven(runId);
        run = runs.result(runId);
        AtomicFiles.write(file, page(runs, run, setup, inWorkspace, live));
      }
      setup.print(RunJson.of(run).put("report", file.toString()), file.toString());
    }
    return Exit.OK;
  }

  private String page(
      WorkbenchClient runs, RunResult<?> run, Setup setup, Optional<String> itself, boolean live) {
    RunReport report =
        RunReport.of(run, runs.events(runId, 0))
            .asOf(Instant.now())
            .artifacts(path -> runs.artifact(runId, path))
            .changes(
                () ->
                    runs.changes(runId).stream()
                        .filter(change -> !itself.equals(Optional.of(change.path())))
                        .toList());
    RunSummary own = RunSummary.of(run, setup);
    own.summary().ifPresent(report::summary);
    if (run.succeeded() && own.json().has("verdict")) {
      // The rest of such a summary says where to look, and the page has all that.
      report.summary("Verdict: " + own.json().path("verdict").asText());
    }
    Stream.concat(
            run.questions().stream()
                .limit(MAX_QUESTIONS)
                .flatMap(question -> RunText.replies(run, question, setup).stream()),
            own.next().stream())
        .forEach(advice -> report.command(advice.purpose(), advice.command()));
    return (live ? report.refreshEvery(REFRESH) : report).html();
  }

  private static Path target(Path given) throws IOException {
    if (given.endsWith("-") || (Files.exists(given) && !Files.isRegularFile(given))) {
      throw new WorkbenchException(
          given + " is not a regular file. Give --out a name such as report.html.");
    }
    Path file = ConfinedPaths.real(given);
    MoreFiles.createParentDirectories(file);
    return file;
  }

  /** The file's path in the run's workspace, if it is there and not among the documents. */
  private static Optional<String> inWorkspace(RunResult<?> run, Path file) {
    return run.workspace()
        .filter(
            root -> file.startsWith(root) && !file.startsWith(root.resolve(Workspace.DOCUMENTS)))
        .map(root -> root.relativize(file).toString());
  }
}
