package io.agentworkbench.postgres.internal;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.WorkbenchException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs statements, and again if the connection fails. It does so on threads of its own: a caller's
 * interrupt would close the socket, and a caller's transaction must not take in a run's records.
 */
public final class Database {
  private static final Logger LOG = LoggerFactory.getLogger(Database.class);
  private static final Pattern URL = Pattern.compile("jdbc:\\S+");

  /** Bad data, a missing table or right, a limit, a full disk or damage: waiting mends none. */
  private static final Pattern LASTING = Pattern.compile("(22|23|3F|42(?!P05)|53100|54|XX).*");

  private static final int THREADS = 4;

  private final DataSource source;
  private final String schema;
  private final Duration lease;
  private final ExecutorService threads = threads("workbench-postgres", THREADS);
  private volatile @Nullable Long failingSince;
  private volatile long waryUntil = System.nanoTime();

  interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  public Database(DataSource source, String schema, Duration lease) {
    this.source = source;
    this.schema = schema;
    this.lease = lease;
  }

  /** They end when they are idle, so that a store needs no closing. */
  static ExecutorService threads(String name, int count) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            count,
            count,
            5,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform()
                .name(name)
                .daemon()
                .inheritInheritableThreadLocals(false)
                .factory());
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  String schema() {
    return schema;
  }

  Duration lease() {
    return lease;
  }

  /**
   * Whether this process is just back from an outage. The others may have had the same, and then
   * need a moment to renew their leases.
   */
  boolean wary() {
    return longOutage() || System.nanoTime() - waryUntil < 0;
  }

  private boolean longOutage() {
    Long since = failingSince;
    return since != null && System.nanoTime() - since > lease.toNanos() / 4;
  }

  /** The rows of one statement, which must bear being run twice. It is tried for one lease. */
  <T> List<T> query(String what, String sql, Reader<T> reader, @Nullable Object... arguments) {
    return call(what, () -> false, connection -> rows(connection, sql, reader, arguments));
  }

  /** Tries for as long as a lease lasts, and beyond that while {@code patient}. */
  <T> T call(String what, BooleanSupplier patient, Work<T> work) {
    long start = System.nanoTime();
    BooleanSupplier inTime =
        () -> System.nanoTime() - start < lease.toNanos() || patient.getAsBoolean();
    for (int failures = 0; ; failures++) {
      try {
        return once(
            () -> {
              if (!inTime.getAsBoolean() && failingSince != null) {
                // Or those who queue behind a dead connection would each wait for one in turn.
                throw new SQLException("The database does not answer");
              }
              return attempt(work);
            });
      } catch (SQLException e) {
        if (lasting(e) || !inTime.getAsBoolean()) {
          throw failure(what, e);
        }
        pause(failures);
      }
    }
  }

  interface Job<T> {
    T run() throws SQLException;
  }

  <T> T once(Job<T> job) throws SQLException {
    try {
      return Uninterruptibles.getUninterruptibly(threads.submit(job::run));
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      Throwables.throwIfInstanceOf(cause, SQLException.class);
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException(cause);
    }
  }

  static void pause(int failures) {
    Uninterruptibles.sleepUninterruptibly(
        Duration.ofMillis(Math.min(250, 5L << Math.min(failures, 6))));
  }

  /** One try, on the caller's thread. The connection goes back as it came. */
  <T> T attempt(Work<T> work) throws SQLException {
    long start = System.nanoTime();
    try (Connection connection = source.getConnection()) {
      boolean commits = connection.getAutoCommit();
      int timeout = connection.getNetworkTimeout();
      // A connection that has gone silent must leave time to renew leases on another.
      connection.setNetworkTimeout(Runnable::run, (int) Math.max(5000, lease.toMillis() * 2 / 5));
      connection.setAutoCommit(true);
      try {
        T result = work.on(connection);
        reached();
        return result;
      } finally {
        if (!connection.isClosed()) {
          connection.setAutoCommit(commits);
          connection.setNetworkTimeout(Runnable::run, timeout);
        }
      }
    } catch (SQLException e) {
      if (!lasting(e) && failingSince == null) {
        failingSince = start;
        LOG.warn("A statement to PostgreSQL has failed. {}", describe(e));
      }
      throw e;
    }
  }

  private void reached() {
    if (failingSince != null) {
      if (longOutage()) {
        waryUntil = System.nanoTime() + lease.toNanos() / 2;
      }
      failingSince = null;
    }
  }

  /** {@code $schema} in the text stands for the schema. */
  <T> List<T> rows(
      Connection connection, String sql, Reader<T> reader, @Nullable Object... arguments)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(qualify(sql, schema))) {
      for (int i = 0; i < arguments.length; i++) {
        statement.setObject(
            i + 1,
            arguments[i] instanceof String[] texts
                ? connection.createArrayOf("text", texts)
                : arguments[i]);
      }
      List<T> found = new ArrayList<>();
      if (statement.execute()) {
        try (ResultSet rows = statement.getResultSet()) {
          while (rows.next()) {
            found.add(reader.read(rows));
          }
        }
      }
      return found;
    }
  }

  static String qualify(String sql, String schema) {
    return sql.replace("$schema", '"' + schema + '"');
  }

  static boolean lasting(SQLException e) {
    return e.getSQLState() != null && LASTING.matcher(e.getSQLState()).matches();
  }

  /** A driver or a pool may quote the URL, with the password in it. */
  WorkbenchException failure(String what, Exception cause) {
    String message =
        "Cannot %s in PostgreSQL (schema %s): %s Check the database and the connection, then try again. What was recorded before is kept."
            .formatted(what, schema, describe(cause));
    return URL.matcher(Throwables.getStackTraceAsString(cause)).find()
        ? new WorkbenchException(message)
        : new WorkbenchException(message, cause);
  }

  private static String describe(Exception failure) {
    // A pool only says that it has timed out, and has the reason as its cause.
    Throwable cause =
        Throwables.getCausalChain(failure).reversed().stream()
            .filter(SQLException.class::isInstance)
            .findFirst()
            .orElse(failure);
    String line = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    return URL.matcher(line).replaceAll("[the JDBC URL]") + (line.endsWith(".") ? "" : ".");
  }
}
