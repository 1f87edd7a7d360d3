package io.agentworkbench.postgres;

import static io.agentworkbench.postgres.live.PostgresServer.PASSWORD;
import static io.agentworkbench.postgres.live.PostgresServer.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import com.google.common.reflect.Reflection;
import com.zaxxer.hikari.HikariDataSource;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.postgres.live.PostgresServer;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The schema, and the ways to a database. */
class SetupIT {
  private static final Workflow<String, String> SUPPORT =
      Workflow.define(
          "support",
          String.class,
          String.class,
          (flow, ticket) -> flow.signal("paid", String.class));

  private final String url = Databases.url();
  private final String schema = Databases.newSchema();
  @AutoClose final HikariDataSource pool = Databases.pool(url, 6);

  private PostgresRunStore.Builder store() {
    return PostgresRunStore.builder(pool).schema(schema);
  }

  @Test
  void instancesThatStartTogetherMigrateOnce() throws Exception {
    pool.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
    CyclicBarrier together = new CyclicBarrier(6);
    Callable<List<String>> start =
        () -> {
          together.await();
          return store().build().runs();
        };
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<List<String>> runs : threads.invokeAll(Collections.nCopies(6, start))) {
        assertThat(runs.get()).isEmpty();
      }
    }
  }

  @Test
  void aSchemaThatWasMadeByHandNeedsNoRightToChangeIt() {
    assertThatThrownBy(() -> store().migrate(false).build()).hasMessageContaining("has version 0");
    execute(url, PostgresRunStore.sql(schema));
    execute(
        url,
        """
        CREATE USER %1$s PASSWORD '%2$s';
        GRANT USAGE ON SCHEMA %1$s TO %1$s;
        GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA %1$s TO %1$s
        """
            .formatted(schema, PASSWORD));

    try (HikariDataSource limited =
        Databases.pool(url.replace("user=workbench", "user=" + schema), 1)) {
      PostgresRunStore store = PostgresRunStore.builder(limited).schema(schema).build();
      store.create("run").close();
      assertThat(store.runs()).containsExactly("run");
    }
  }

  @Test
  void whatALaterReleaseWroteIsRefused() {
    PostgresRunStore store = store().build();
    store.create("run").close();
    execute(url, "INSERT INTO %s.events VALUES ('run', 1, '{\"type\":\"New\"}')".formatted(schema));
    execute(url, "INSERT INTO %s.migrations VALUES (99, '', '')".formatted(schema));

    assertThatThrownBy(() -> store.open("run"))
        .hasMessageContainingAll("Event 1 of run 'run'", "Upgrade");
    assertThat(store.held("run")).isFalse();
    assertThatThrownBy(() -> store().build()).hasMessageContaining("has version 99");
    assertThatThrownBy(() -> store().schema("a\"; DROP")).hasMessageContaining("cannot be");
  }

  @Test
  void aFailureDoesNotQuoteTheUrl() {
    DataSource mistyped =
        Reflection.newProxy(
            DataSource.class,
            (proxy, method, arguments) -> DriverManager.getConnection(url.replace("sql:", "sq:")));

    assertThat(
            Throwables.getStackTraceAsString(catchThrowable(() -> PostgresRunStore.of(mistyped))))
        .contains("No suitable driver")
        .doesNotContain(PASSWORD);
  }

  @Test
  void itWorksBehindPgBouncerInTransactionMode(@TempDir Path folder) throws Exception {
    int port = PostgresServer.freePort();
    int server = PostgresServer.shared().port();
    Path home = PostgresServer.scratch("workbench-pgbouncer");
    Path users = Files.writeString(home.resolve("users"), "\"workbench\" \"" + PASSWORD + "\"\n");
    Path settings =
        Files.writeString(
            home.resolve("settings"),
            """
            [databases]
            * = host=127.0.0.1 port=%s
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = %s
            unix_socket_dir =
            auth_file = %s
            pool_mode = transaction
            default_pool_size = 2
            server_round_robin = 1
            log_connections = 0
            ignore_startup_parameters = extra_float_digits
            """
                .formatted(server, port, users));
    Process bouncer =
        new ProcessBuilder(
                PostgresServer.unprivileged(List.of("/usr/sbin/pgbouncer", settings.toString())))
            .start();
    String bounced = PostgresServer.shared().newDatabase().replace(":" + server, ":" + port);
    try (BufferedReader log = bouncer.errorReader();
        HikariDataSource dataSource = Databases.pool(bounced + "&prepareThreshold=0", 6)) {
      assertThat(log.lines().anyMatch(line -> line.contains("process up"))).isTrue();
      Workflow<String, String> support = SUPPORT;
      Workbench workbench =
          Workbench.builder().store(PostgresRunStore.of(dataSource)).register(support).build();
      try (workbench;
          Workbench client =
              Workbench.builder()
                  .store(PostgresRunStore.builder(dataSource).folder(folder).build())
                  .build()) {
        for (int i = 0; i < 10; i++) {
          workbench.start(support, "ticket", RunOptions.defaults().withId("run" + i));
          client.signal("run" + i, "paid", "yes");
        }
        Databases.await(() -> client.runs().stream().allMatch(run -> run.succeeded()));
        assertThat(client.runs()).hasSize(10);
      }
    } finally {
      bouncer.destroyForcibly().waitFor();
      for (Path file : List.of(users, settings, home)) {
        Files.delete(file);
      }
    }
  }
}
