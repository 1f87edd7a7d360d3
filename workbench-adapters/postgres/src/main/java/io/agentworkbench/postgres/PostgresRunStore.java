package io.agentworkbench.postgres;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.postgres.internal.Artifacts;
import io.agentworkbench.postgres.internal.Database;
import io.agentworkbench.postgres.internal.Host;
import io.agentworkbench.postgres.internal.Index;
import io.agentworkbench.postgres.internal.Mail;
import io.agentworkbench.postgres.internal.Migrations;
import io.agentworkbench.postgres.internal.Runs;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.spi.ArtifactStore;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunIndex;
import io.agentworkbench.spi.SharedRunStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.sql.DataSource;

/**
 * Keeps runs in PostgreSQL, where several instances share them.
 *
 * <pre>{@code
 * Workbench workbench =
 *     Workbench.builder().store(PostgresRunStore.of(dataSource)).register(support).build();
 * }</pre>
 *
 * <p>It borrows a connection for one statement at a time, six at most, and never takes part in a
 * caller's transaction. It is thread-safe and needs no closing: close the engine, then the pool.
 */
public final class PostgresRunStore implements SharedRunStore {
  /** The schema that is used unless another is named. */
  public static final String DEFAULT_SCHEMA = "workbench";

  private final Runs runs;
  private final Mail mail;
  private final Index index;
  private final String schema;

  private PostgresRunStore(Builder settings) {
    Database database = new Database(settings.dataSource, settings.schema, settings.lease);
    Migrations.apply(database, settings.migrate);
    runs = new Runs(database, new Host(settings.folder.orElseGet(RunStores::defaultFolder)));
    mail = new Mail(runs);
    index = new Index(database);
    schema = settings.schema;
  }

  /** A store with the default settings. It creates or migrates its schema now. */
  public static PostgresRunStore of(DataSource dataSource) {
    return builder(dataSource).build();
  }

  /** Starts to configure a store. The data source should be a pool. */
  public static Builder builder(DataSource dataSource) {
    return new Builder(dataSource);
  }

  /** The SQL that creates this schema, version by version, for whoever migrates by hand. */
  public static String sql(String schema) {
    return Migrations.sql(schema);
  }

  /** The settings of a store. */
  public static final class Builder {
    private final DataSource dataSource;
    private String schema = DEFAULT_SCHEMA;
    private Duration lease = Duration.ofSeconds(20);
    private Optional<Path> folder = Optional.empty();
    private boolean migrate = true;

    private Builder(DataSource dataSource) {
      this.dataSource = dataSource;
    }

    /** The schema, which the store should have to itself. */
    public Builder schema(String name) {
      schema = Migrations.schemaName(name);
      return this;
    }

    /**
     * How long after its instance's last sign of life a run is taken over: from a second to an
     * hour, and 20 seconds by default. It is also how long a request waits for a database that is
     * down.
     */
    public Builder lease(Duration lease) {
      if (lease.compareTo(Duration.ofSeconds(1)) < 0 || lease.compareTo(Duration.ofHours(1)) > 0) {
        throw new WorkbenchException(
            "A lease lasts from a second to an hour, not "
                + lease
                + ". The default is 20 seconds.");
      }
      this.lease = lease;
      return this;
    }

    /**
     * Where this host keeps what cannot go into the database, such as checkouts; by default {@link
     * RunStores#defaultFolder}. Instances with the same folder count as one host.
     */
    public Builder folder(Path stateFolder) {
      folder = Optional.of(stateFolder);
      return this;
    }

    /**
     * Whether to create or migrate the schema, as by default. If not, one that is out of date is
     * refused; see {@link PostgresRunStore#sql}.
     */
    public Builder migrate(boolean migrate) {
      this.migrate = migrate;
      return this;
    }

    /** Connects, and readies the schema. Instances that do so together wait for one another. */
    public PostgresRunStore build() {
      return new PostgresRunStore(this);
    }
  }

  /**
   * Ties a run to this host in place of one that is gone, so that it can be resumed, cancelled or
   * deleted here. Its files and agent sessions do not come along. A run that is held is refused.
   */
  public void adopt(String runId) {
    runs.adopt(runId);
  }

  @Override
  public Journal create(String runId) {
    return runs.create(runId);
  }

  @Override
  public Journal open(String runId) {
    return runs.open(runId);
  }

  @Override
  public boolean held(String runId) {
    return runs.held(runId);
  }

  @Override
  public List<String> runs() {
    return runs.ids();
  }

  @Override
  public List<RunEvent> read(String runId, long after) {
    return runs.read(runId, after);
  }

  @Override
  public boolean post(String runId, String key, String text) {
    return mail.post(runId, key, text);
  }

  @Override
  public Map<String, String> posts(String runId) {
    return mail.posts(runId);
  }

  @Override
  public void removePost(String runId, String key) {
    mail.removePost(runId, key);
  }

  @Override
  public void setWakeTime(String runId, Optional<Instant> time) {
    mail.setWakeTime(runId, time);
  }

  @Override
  public Map<String, Instant> wakeTimes(Instant latest) {
    return mail.wakeTimes(latest);
  }

  @Override
  public List<Due> due(Map<String, Set<String>> versions, Instant now) {
    return runs.due(versions, now);
  }

  @Override
  public Optional<RunIndex> index() {
    return Optional.of(index);
  }

  @Override
  public ArtifactStore artifacts() {
    return new Artifacts(runs);
  }

  /** On this host's disk. That of a run which stays with another host is refused. */
  @Override
  public Path folder(String runId) {
    return runs.folder(runId);
  }

  @Override
  public void delete(String runId) {
    runs.delete(runId);
  }

  @Override
  public String toString() {
    return "the runs in PostgreSQL (schema " + schema + ")";
  }
}
