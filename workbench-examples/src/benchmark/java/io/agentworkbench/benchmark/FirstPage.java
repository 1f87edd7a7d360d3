package io.agentworkbench.benchmark;

import com.zaxxer.hikari.HikariDataSource;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.postgres.PostgresRunStore;
import io.agentworkbench.postgres.live.PostgresServer;
import io.agentworkbench.run.Page;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunStore;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The first page of runs, and of open questions, among few finished runs and among many. */
final class FirstPage {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final int PAGE = 20;
  private static final int WAITING = 25;
  private static final int QUERIES_A_ROUND = 20;
  private static final Workflow<Integer, Integer> SIGN =
      Workflow.define(
          "sign",
          Integer.class,
          Integer.class,
          (flow, start) -> {
            flow.approval("sign").showing(start);
            return start;
          });

  /** A kind of store. */
  interface Stores {
    /** Makes an empty one. The supplier reaches it anew each time, with nothing cached. */
    Supplier<RunStore> create() throws Exception;
  }

  private FirstPage() {}

  static void run(Score score) throws Exception {
    measure(
        score,
        "files",
        () -> {
          Path state = score.newFolder();
          return () -> RunStores.journal(state);
        });
  }

  /** The store caches nothing, so one serves for all queries. Syncs would only slow the filling. */
  static void inPostgres(Score score) throws Exception {
    List<HikariDataSource> pools = new ArrayList<>();
    try (PostgresServer server = PostgresServer.start(false)) {
      measure(
          score,
          "PostgreSQL",
          () -> {
            pools.add(PostgresSteps.pool(server));
            RunStore store =
                PostgresRunStore.builder(pools.getLast()).folder(score.newFolder()).build();
            return () -> store;
          });
      pools.forEach(HikariDataSource::close);
    }
  }

  static void measure(Score score, String kind, Stores stores) throws Exception {
    Supplier<RunStore> few = filled(stores.create(), 500);
    Supplier<RunStore> many = filled(stores.create(), 50_000);
    Map<String, Function<Workbench, Page<?>>> queries = new LinkedHashMap<>();
    queries.put("runs", workbench -> workbench.findRuns(RunQuery.all()));
    queries.put(
        "one tenant's runs",
        workbench -> workbench.findRuns(RunQuery.all().withLabel("tenant", "t7")));
    queries.put("questions", workbench -> workbench.findQuestions(RunQuery.all()));
    for (Map.Entry<String, Function<Workbench, Page<?>>> query : queries.entrySet()) {
      double[] millis =
          score.medians(10, 11, round(few, query.getValue()), round(many, query.getValue()));
      String what = query.getKey() + " in " + kind;
      score.figure(what + ", among 500", millis[0], "ms");
      score.figure(what + ", among 50,000", millis[1], "ms");
      score.ratio("first page of " + what + ", 50,000 against 500", millis[1] / millis[0], 2);
    }
  }

  private static Score.Round round(Supplier<RunStore> store, Function<Workbench, Page<?>> query) {
    return () -> {
      double millis = 0;
      for (int i = 0; i < QUERIES_A_ROUND; i++) {
        try (Workbench workbench = Workbench.builder().store(store.get()).build()) {
          millis += Score.timed(PAGE, () -> query.apply(workbench).items().size());
        }
      }
      return millis / QUERIES_A_ROUND;
    };
  }

  /**
   * Finished runs of 20 tenants, with waiting ones spread evenly among them. Each is a copy of a
   * real run's journal, as a sync for each step would only make the benchmark wait.
   */
  private static Supplier<RunStore> filled(Supplier<RunStore> connection, int finished)
      throws Exception {
    List<List<RunEvent>> tenants =
        IntStream.range(0, 20).mapToObj(i -> journal(Ours.plainChain(3), "t" + i)).toList();
    List<RunEvent> waiting = journal(SIGN, "none");
    RunStore store = connection.get();
    List<Callable<Boolean>> copies = new ArrayList<>();
    for (int i = 0; i < finished; i++) {
      int number = i;
      copies.add(() -> copy(tenants.get(number % 20), store, "done-", number));
      if (i % (finished / WAITING) == 0) {
        copies.add(() -> copy(waiting, store, "waits-", number));
      }
    }
    try (ExecutorService threads = Executors.newFixedThreadPool(16)) {
      for (Future<Boolean> copy : threads.invokeAll(copies)) {
        copy.get();
      }
    }
    return connection;
  }

  private static List<RunEvent> journal(Workflow<Integer, Integer> workflow, String tenant) {
    try (Workbench workbench = Workbench.builder().store(RunStores.inMemory()).build()) {
      RunOptions options = RunOptions.defaults().withLabel("tenant", tenant);
      return workbench.events(workbench.run(workflow, 0, options).runId(), 0);
    }
  }

  private static boolean copy(List<RunEvent> events, RunStore store, String kind, int number) {
    String id = kind + number;
    try (Journal journal = store.create(id)) {
      for (RunEvent entry : events) {
        journal.append(
            new RunEvent(id, entry.sequence(), START.plusSeconds(number), entry.event()));
      }
    }
    return true;
  }
}
