package io.agentworkbench.postgres;

import com.zaxxer.hikari.HikariDataSource;
import io.agentworkbench.postgres.live.PostgresServer;
import java.nio.file.Path;
import java.util.UUID;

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
