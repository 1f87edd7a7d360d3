package io.agentworkbench.spring.internal;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.postgres.PostgresRunStore;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.spring.WorkbenchProperties;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.util.ClassUtils;

/**
 * Chooses the run store. An application with a database may have no lasting disk, so it never gets
 * the journal unless it asks for that.
 */
public final class Stores {
  private static final Logger LOG = LoggerFactory.getLogger(Stores.class);
  private static final String OTHERWISE =
      "declare a RunStore bean, or set workbench.store=journal and workbench.state to a folder that outlasts the application.";

  private Stores() {}

  public static RunStore of(WorkbenchProperties properties, ListableBeanFactory beans) {
    return switch (properties.store()) {
      case MEMORY -> RunStores.inMemory();
      case JOURNAL -> journal(properties);
      case POSTGRES -> postgres(properties, beans);
      case AUTO ->
          beans.getBeanNamesForType(DataSource.class).length == 0
              ? journal(properties)
              : postgres(properties, beans);
    };
  }

  private static RunStore journal(WorkbenchProperties properties) {
    Path folder = Objects.requireNonNullElseGet(properties.state(), RunStores::defaultFolder);
    LOG.info("Runs are kept in {}, which must outlast this application.", folder.toAbsolutePath());
    return RunStores.journal(folder);
  }

  private static RunStore postgres(WorkbenchProperties properties, ListableBeanFactory beans) {
    DataSource source = beans.getBeanProvider(DataSource.class).getIfUnique();
    if (source == null) {
      throw new WorkbenchException(
          "Runs need one DataSource, and the application has %d. Mark one @Primary, %s"
              .formatted(beans.getBeanNamesForType(DataSource.class).length, OTHERWISE));
    }
    source = outsideTransactions(source);
    String product = product(source);
    if (!product.equals("PostgreSQL")) {
      throw new WorkbenchException(
          "Runs can be kept in PostgreSQL, but the application's DataSource is %s. Either %s"
              .formatted(product, OTHERWISE));
    }
    WorkbenchProperties.Postgres settings = properties.postgres();
    var store =
        PostgresRunStore.builder(source).schema(settings.schema()).migrate(settings.migrate());
    Optional.ofNullable(settings.lease()).ifPresent(store::lease);
    Optional.ofNullable(properties.state()).ifPresent(store::folder);
    LOG.info("Runs are kept in the PostgreSQL schema '{}'.", settings.schema());
    return store.build();
  }

  /** A caller's rollback must not take back records of calls that have been made. */
  private static DataSource outsideTransactions(DataSource source) {
    return ClassUtils.isPresent(
                "org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy",
                Stores.class.getClassLoader())
            && source instanceof TransactionAwareDataSourceProxy proxy
        ? Objects.requireNonNullElse(proxy.getTargetDataSource(), source)
        : source;
  }

  private static String product(DataSource source) {
    try (Connection connection = source.getConnection()) {
      return connection.getMetaData().getDatabaseProductName();
    } catch (SQLException e) {
      throw new WorkbenchException(
          "The database in which runs are kept cannot be reached: " + e.getMessage(), e);
    }
  }
}
