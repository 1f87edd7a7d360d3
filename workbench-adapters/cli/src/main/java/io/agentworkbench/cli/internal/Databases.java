package io.agentworkbench.cli.internal;

import com.google.common.base.Throwables;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.postgres.PostgresRunStore;
import io.agentworkbench.spi.RunStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Connects to PostgreSQL. A class of its own, so that other commands load no driver or pool. */
final class Databases {
  /** The driver would log a URL that it cannot parse, password and all. */
  private static final Logger DRIVER = Logger.getLogger("org.postgresql");

  /** One pool for all the engines of a process. It ends with the process. */
  private static final Map<List<Object>, RunStore> OPEN = new ConcurrentHashMap<>();

  private Databases() {}

  static RunStore open(String url, String schema, Setup setup) {
    Optional<String> password = setup.shell().variable(Stores.PASSWORD);
    return OPEN.computeIfAbsent(
        List.of(url, password, schema, setup.state()),
        key -> {
          DataSource pool = pool(url, password);
          if (!Stores.shown(url).equals(url)) {
            setup
                .shell()
                .note(
                    "Other programs can read a command line, and suggested commands leave the password out. Put it in "
                        + Stores.PASSWORD
                        + " or ~/.pgpass.");
          }
          return PostgresRunStore.builder(pool).schema(schema).folder(setup.state()).build();
        });
  }

  private static DataSource pool(String url, Optional<String> password) {
    DRIVER.setLevel(Level.OFF);
    PGSimpleDataSource source = new PGSimpleDataSource();
    try {
      // The driver takes what comes before an '@' for part of the host, and would say so.
      if (Stores.hasLogin(url) || url.matches("(?is)[^?]*password=.*")) {
        throw new IllegalArgumentException();
      }
      source.setUrl(url);
    } catch (IllegalArgumentException quotesTheUrl) {
      throw new WorkbenchException(
          "The store's URL cannot be read. Write it as jdbc:postgresql://HOST:PORT/DATABASE?user=NAME.");
    }
    if (source.getPassword() == null) {
      password.ifPresent(source::setPassword);
    }
    HikariConfig config = new HikariConfig();
    config.setDataSource(source);
    config.setMaximumPoolSize(6);
    config.setMinimumIdle(0);
    config.setConnectionTimeout(10_000);
    try {
      return new HikariDataSource(config);
    } catch (HikariPool.PoolInitializationException e) {
      throw new WorkbenchException(
          "Cannot connect to %s: %s. Check the URL, and the password in %s."
              .formatted(
                  Stores.shown(url),
                  String.valueOf(Throwables.getRootCause(e).getMessage()).replaceFirst("\\.$", ""),
                  Stores.PASSWORD));
    }
  }
}
