package io.agentworkbench.postgres.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.reflect.Reflection;
import io.agentworkbench.WorkbenchException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.ibatis.migration.Change;
import org.apache.ibatis.migration.MigrationException;
import org.apache.ibatis.migration.MigrationLoader;
import org.apache.ibatis.migration.operations.UpOperation;
import org.apache.ibatis.migration.options.DatabaseOperationOption;
import org.jspecify.annotations.Nullable;

/** Brings a schema to this release's version, in one transaction that others wait for. */
public final class Migrations {
  /** What the scripts 1.sql, 2.sql and so on do. One that has been released never changes. */
  private static final List<String> SCRIPTS = List.of("Create the tables");

  private static final Pattern SCHEMA = Pattern.compile("[a-z_][a-z0-9_]{0,62}");
  private static final String CREATE_SCHEMA = "CREATE SCHEMA IF NOT EXISTS $schema;\n";
  private static final String CREATE_LOG =
      """
      CREATE TABLE IF NOT EXISTS $schema.migrations (
        id numeric PRIMARY KEY,
        applied_at text NOT NULL,
        description text NOT NULL
      );
      """;

  private Migrations() {}

  public static String schemaName(String name) {
    if (!SCHEMA.matcher(name).matches()) {
      throw new WorkbenchException(
          "'%s' cannot be the store's schema. Use up to 63 lower-case ASCII letters, digits and underscores, not starting with a digit."
              .formatted(name));
    }
    return name;
  }

  /** What {@link #apply} would do to an empty database. */
  public static String sql(String schema) {
    StringBuilder sql = new StringBuilder("BEGIN;\n" + CREATE_SCHEMA + CREATE_LOG + "COMMIT;\n");
    for (int version = 1; version <= SCRIPTS.size(); version++) {
      sql.append(
          "\n-- Version %1$s\nBEGIN;\n%2$s\nINSERT INTO $schema.migrations VALUES (%1$s, now(), '%3$s');\nCOMMIT;\n"
              .formatted(version, script(version), SCRIPTS.get(version - 1)));
    }
    return Database.qualify(sql.toString(), schemaName(schema));
  }

  /** A wrong address or password is told at once, so nothing here is tried again. */
  public static void apply(Database database, boolean allowed) {
    try {
      database.once(() -> database.attempt(connection -> apply(database, connection, allowed)));
    } catch (SQLException | MigrationException e) {
      throw database.failure("set up the run store", e);
    }
  }

  private static boolean apply(Database database, Connection connection, boolean allowed)
      throws SQLException {
    String encoding =
        database.rows(connection, "SHOW server_encoding", row -> row.getString(1)).getFirst();
    if (!Set.of("UTF8", "SQL_ASCII").contains(encoding)) {
      throw new WorkbenchException(
          "The database's encoding is %s, which cannot hold all text. Use a database in UTF8."
              .formatted(encoding));
    }
    int found = version(database, connection);
    if (found > SCRIPTS.size()) {
      throw new WorkbenchException(
          "The schema %s has version %s, and this release knows only up to %s. Upgrade Workbench."
              .formatted(database.schema(), found, SCRIPTS.size()));
    }
    if (found == SCRIPTS.size()) {
      return false;
    }
    if (!allowed) {
      throw new WorkbenchException(
          "The schema %s has version %s, and this release needs %s. Run the SQL from PostgresRunStore.sql(), or let the store migrate."
              .formatted(database.schema(), found, SCRIPTS.size()));
    }
    connection.setNetworkTimeout(Runnable::run, 0);
    connection.setAutoCommit(false);
    try {
      migrate(database, connection);
      connection.commit();
      return true;
    } finally {
      connection.rollback();
    }
  }

  /** Asks for no right beyond reading. */
  private static int version(Database database, Connection connection) throws SQLException {
    String table = "SELECT 1 FROM pg_tables WHERE schemaname = ? AND tablename = 'migrations'";
    return database.rows(connection, table, row -> true, database.schema()).isEmpty()
        ? 0
        : database
            .rows(connection, "SELECT max(id) FROM $schema.migrations", row -> row.getInt(1))
            .getFirst();
  }

  private static void migrate(Database database, Connection connection) throws SQLException {
    String schema = database.schema();
    try (Statement statement = connection.createStatement()) {
      // Whatever the pool's level, so that whoever has waited sees what the first has done.
      statement.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
      statement.execute("SET LOCAL idle_in_transaction_session_timeout = '1min'");
      database.rows(
          connection,
          "SELECT pg_advisory_xact_lock(?)",
          row -> true,
          (long) ("io.agentworkbench " + schema).hashCode());
      // A user who may fill the schema may still lack the right to ask for it.
      String known = "SELECT 1 FROM pg_namespace WHERE nspname = ?";
      if (database.rows(connection, known, row -> true, schema).isEmpty()) {
        statement.execute(Database.qualify(CREATE_SCHEMA, schema));
      }
      statement.execute(Database.qualify(CREATE_LOG, schema));
    }
    DatabaseOperationOption option = new DatabaseOperationOption();
    option.setChangelogTable(Database.qualify("$schema.migrations", schema));
    option.setSendFullScript(true);
    option.setEscapeProcessing(false);
    option.setThrowWarning(false);
    new UpOperation().operate(() -> lent(connection), new Scripts(schema), option, null);
  }

  /** The library commits after each script, which would give up the lock. */
  private static Connection lent(Connection connection) {
    return Reflection.newProxy(
        Connection.class,
        (proxy, method, arguments) -> {
          try {
            return Set.of("commit", "rollback", "close").contains(method.getName())
                ? null
                : method.invoke(connection, arguments);
          } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
          }
        });
  }

  private static String script(int version) {
    try (InputStream in = requireNonNull(Migrations.class.getResourceAsStream(version + ".sql"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private record Scripts(String schema) implements MigrationLoader {
    @Override
    public List<Change> getMigrations() {
      List<Change> changes = new ArrayList<>();
      for (String description : SCRIPTS) {
        Change change = new Change(BigDecimal.valueOf(changes.size() + 1L), null, description);
        change.setFilename(change.getId() + ".sql");
        changes.add(change);
      }
      return changes;
    }

    @Override
    public Reader getScriptReader(Change change, boolean undo) {
      return new StringReader(Database.qualify(script(change.getId().intValueExact()), schema));
    }

    @Override
    public @Nullable Reader getBootstrapReader() {
      return null;
    }

    @Override
    public @Nullable Reader getOnAbortReader() {
      return null;
    }
  }
}
