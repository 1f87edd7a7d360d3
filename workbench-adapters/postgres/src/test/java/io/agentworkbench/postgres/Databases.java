package io.agentworkbench.postgres;

import com.zaxxer.hikari.HikariDataSource;
import io.agentworkbench.postgres.live.PostgresServer;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/** Pools and schemas for tests. */
final class Databases {
  /** The least that an application may give: one connection, which does not commit by itself. */
  private static HikariDataSource stingy;

  private Databases() {}

  static String url() {
    return PostgresServer.shared().url("postgres");
  }

  static HikariDataSource pool(String url, int size) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(size);
    pool.setMinimumIdle(0);
    pool.setConnectionTimeout(30_000);
    pool.setValidationTimeout(500);
    pool.setInitializationFailTimeout(-1);
    return pool;
  }

  /** For what another instance does by itself. The test's timeout ends it. */
  static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(100);
    }
  }

  static String newSchema() {
    return "s" + UUID.randomUUID().toString().replace("-", "");
  }

  static synchronized PostgresRunStore.Builder store(String schema, Path folder) {
    if (stingy == null) {
      stingy = pool(url(), 1);
      stingy.setConnectionTimeout(60_000);
      stingy.setAutoCommit(false);
      stingy.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
    }
    return PostgresRunStore.builder(stingy).schema(schema).folder(folder);
  }
}
