package io.agentworkbench.benchmark;

import com.zaxxer.hikari.HikariDataSource;
import dev.dbos.transact.DBOS;
import dev.dbos.transact.config.DBOSConfig;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.postgres.PostgresRunStore;
import io.agentworkbench.postgres.live.PostgresServer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Durable steps beside DBOS: one server that syncs each commit, and a like pool for each. */
public final class PostgresSteps {
  private static final int CONNECTIONS = 10;
  private static final int ALONE = 500;
  private static final int RUNS = 100;
  private static final int EACH = 30;

  private PostgresSteps() {}

  /** DBOS takes a workflow as an interface. */
  public interface Chain {
    int run(int steps);
  }

  /** Its implementation. */
  public record DbosChain(DBOS dbos) implements Chain {
    @Override
    @dev.dbos.transact.workflow.Workflow
    public int run(int steps) {
      int value = 0;
      for (int i = 0; i < steps; i++) {
        int before = value;
        value = dbos.runStep(() -> before + 1, "step" + i);
      }
      return value;
    }
  }

  static void run(Score score) throws Exception {
    Workflow<Integer, Integer> alone = Ours.plainChain(ALONE);
    Workflow<Integer, Integer> each = Ours.plainChain(EACH);
    try (PostgresServer server = PostgresServer.start(true);
        HikariDataSource ours = pool(server);
        HikariDataSource theirs = pool(server);
        Workbench workbench =
            Workbench.builder()
                .store(PostgresRunStore.builder(ours).folder(score.newFolder()).build())
                .register(each)
                .build();
        DBOS dbos = new DBOS(DBOSConfig.defaults("benchmark").withDataSource(theirs))) {
      Chain chain = dbos.registerProxy(Chain.class, new DbosChain(dbos));
      dbos.launch();
      PostgresServer.execute(ours.getJdbcUrl(), "CREATE TABLE commits (n int)");
      double[] many =
          score.medians(
              4,
              5,
              () -> together(() -> workbench.run(each, 0).output()),
              () -> together(() -> chain.run(EACH)));
      double[] one =
          score.medians(
              2,
              5,
              () -> Ours.timed(workbench, alone, 0, ALONE) / ALONE,
              () -> Score.timed(ALONE, () -> chain.run(ALONE)) / ALONE,
              () -> Score.timed(ALONE, () -> commits(ours)) / ALONE);
      score.figure("Workbench, 100 runs at once", 1000 * RUNS * EACH / many[0], "steps a second");
      score.figure("DBOS, 100 runs at once", 1000 * RUNS * EACH / many[1], "steps a second");
      score.figure("Workbench, one run", one[0], "ms a step");
      score.figure("DBOS, one run", one[1], "ms a step");
      score.figure("one bare commit", one[2], "ms");
      score.ratio("the time of 100 runs against DBOS's", many[0] / many[1], 0.666);
      score.ratio("a step of one run against DBOS's", one[0] / one[1], 1);
    }
  }

  static HikariDataSource pool(PostgresServer server) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(server.newDatabase());
    pool.setMaximumPoolSize(CONNECTIONS);
    return pool;
  }

  private static double together(Callable<Integer> run) throws Exception {
    return Score.timed(
        RUNS * EACH,
        () -> {
          int steps = 0;
          try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Integer> result : threads.invokeAll(Collections.nCopies(RUNS, run))) {
              steps += result.get();
            }
          }
          return steps;
        });
  }

  private static int commits(HikariDataSource pool) throws Exception {
    int rows = 0;
    try (Connection connection = pool.getConnection();
        PreparedStatement insert = connection.prepareStatement("INSERT INTO commits VALUES (1)")) {
      for (int i = 0; i < ALONE; i++) {
        rows += insert.executeUpdate();
      }
    }
    return rows;
  }
}
