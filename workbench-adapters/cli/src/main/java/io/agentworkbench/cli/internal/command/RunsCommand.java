package io.agentworkbench.cli.internal.command;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.RunJson;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Page;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.run.UnknownRunException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Lists the stored runs. A damaged one is named, and does not hide the others. */
@AutoService(Subcommand.class)
@Command(
    name = "runs",
    description = "List the latest 20 runs, newest first; with --dir, those of one workspace.")
public final class RunsCommand implements Subcommand.ReadOnly {
  @Option(
      names = "--status",
      split = ",",
      paramLabel = "STATUS",
      description = "Only those with this status, such as waiting or failed,blocked.")
  List<String> statuses = new ArrayList<>();

  @Option(names = "--workflow", paramLabel = "NAME", description = "Only those of this workflow.")
  @Nullable String workflow;

  @Option(
      names = "--label",
      paramLabel = "NAME=VALUE",
      description = "Only those with this label. Repeatable.")
  Map<String, String> labels = new LinkedHashMap<>();

  @Option(
      names = "--since",
      paramLabel = "AGE",
      description = "Only those that started within this time, such as 12h or 30d.")
  @Nullable Duration since;

  @Option(names = "--questions", description = "Only those with an open question.")
  boolean questions;

  @Option(names = "--limit", paramLabel = "N", description = "List so many.")
  int limit = 20;

  @Option(names = "--all", description = "List them all.")
  boolean all;

  @Option(
      names = "--after",
      paramLabel = "NEXT",
      description = "Go on after the list that gave this as its 'next'.")
  @Nullable String after;

  @Override
  public int run(Setup setup) throws IOException {
    if (limit < 1) {
      throw new WorkbenchException("--limit must be at least 1, not " + limit + ".");
    }
    ObjectNode json = Json.object();
    ArrayNode entries = json.putArray("runs");
    Map<String, String> unreadable = new TreeMap<>();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("RUN", "STATUS", "WORKFLOW", "UPDATED", "CALLS", "COST", "WORKSPACE"));
    Optional<String> next = Optional.empty();
    try (WorkbenchClient store = setup.client()) {
      String last = "";
      for (RunSummary found : runs(store, setup)) {
        if (!all && entries.size() == limit) {
          next = Optional.of(last);
          break;
        }
        // Only the journal has a question's text, and knows of replies that wait.
        Optional<RunResult<?>> run =
            setup.json() || questions ? read(store, found.runId(), unreadable) : Optional.empty();
        if (unreadable.containsKey(found.runId())
            || (questions && run.stream().allMatch(it -> it.questions().isEmpty()))
            || (setup.json() && run.isEmpty())) {
          continue;
        }
        entries.add(run.map(RunsCommand::entry).orElseGet(Json::object));
        rows.add(row(found));
        last = found.position();
      }
      store.unreadableRuns().forEach(id -> read(store, id, unreadable));
    }
    ArrayNode damaged = json.putArray("unreadable");
    unreadable.forEach(
        (id, error) -> {
          damaged.addObject().put("runId", id).put("error", error);
          setup.shell().note("Run " + id + " cannot be read: " + error);
        });
    setup.print(
        json.put("next", next.orElse(null)), entries.isEmpty() ? none(setup) : Text.table(rows));
    if (next.isPresent()) {
      setup.shell().note("There are more. Add --all, or --after " + next.get() + " for the next.");
    }
    return Exit.OK;
  }

  /** Pages are fetched as they are needed. */
  private Iterable<RunSummary> runs(WorkbenchClient store, Setup setup) {
    boolean many = all || questions || setup.givenDir().isPresent() || limit >= RunQuery.MAX_LIMIT;
    RunQuery query = query().withLimit(many ? RunQuery.MAX_LIMIT : limit + 1);
    Iterator<List<RunSummary>> pages =
        Iterators.transform(
            new AbstractIterator<Page<RunSummary>>() {
              private Optional<RunQuery> wanted = Optional.of(query);

              @Override
              protected @Nullable Page<RunSummary> computeNext() {
                if (wanted.isEmpty()) {
                  return endOfData();
                }
                Page<RunSummary> page = store.findRuns(wanted.get());
                wanted = page.next().map(query::after);
                return page;
              }
            },
            Page::items);
    return () ->
        Iterators.filter(
            Iterators.concat(Iterators.transform(pages, List::iterator)),
            run -> setup.coversWorkspace(run.workspace().map(Path::of)));
  }

  private RunQuery query() {
    RunQuery query = RunQuery.all();
    if (!statuses.isEmpty()) {
      query =
          query.withStatus(statuses.stream().map(RunsCommand::status).toArray(RunStatus[]::new));
    }
    if (workflow != null) {
      query = query.withWorkflow(workflow);
    }
    for (Map.Entry<String, String> label : labels.entrySet()) {
      query = query.withLabel(label.getKey(), label.getValue());
    }
    if (since != null) {
      query = query.startedSince(SpendCommand.ago(since));
    }
    if (questions) {
      query = query.withQuestions();
    }
    return after == null ? query : query.after(after);
  }

  private static RunStatus status(String name) {
    return Arrays.stream(RunStatus.values())
        .filter(status -> status.name().equalsIgnoreCase(name.strip()))
        .findAny()
        .orElseThrow(
            () ->
                new WorkbenchException(
                    "There is no status '%s'. Use one of: %s."
                        .formatted(name, Arrays.toString(RunStatus.values()))));
  }

  private static Optional<RunResult<?>> read(
      WorkbenchClient store, String id, Map<String, String> unreadable) {
    try {
      return Optional.of(store.result(id));
    } catch (UnknownRunException deletedMeanwhile) {
      return Optional.empty();
    } catch (WorkbenchException e) {
      unreadable.put(id, String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  private static ObjectNode entry(RunResult<?> run) {
    return RunJson.brief(run).set("questions", Shape.toJson(run.questions()));
  }

  private String none(Setup setup) {
    boolean narrowed =
        !statuses.isEmpty()
            || workflow != null
            || !labels.isEmpty()
            || since != null
            || questions
            || after != null;
    return "There are no %sruns%s %s."
        .formatted(
            narrowed ? "such " : "",
            setup.givenDir().map(dir -> " of " + dir).orElse(""),
            setup.cluster().isPresent() ? "on that cluster" : "in " + setup.storeName());
  }

  private static List<String> row(RunSummary run) {
    return List.of(
        run.runId(),
        run.status() + (run.dryRun() ? " (dry run)" : ""),
        run.workflow(),
        Text.duration(Duration.between(run.updated(), Instant.now())) + " ago",
        String.valueOf(run.spend().calls()),
        Text.cost(run.spend()),
        run.workspace().orElse(""));
  }
}
