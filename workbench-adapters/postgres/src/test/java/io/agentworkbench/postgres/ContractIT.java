package io.agentworkbench.postgres;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.zaxxer.hikari.HikariDataSource;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.testing.RunStoreContract;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class ContractIT extends RunStoreContract {
  @TempDir Path folder;
  @AutoClose final HikariDataSource pool = Databases.pool(Databases.url(), 4);
  private String schema;

  @Override
  protected RunStore newStore() {
    schema = Databases.newSchema();
    return Databases.store(schema, folder).build();
  }

  @Override
  protected RunStore reconnect(RunStore store) {
    return PostgresRunStore.builder(pool).schema(schema).folder(folder).build();
  }

  @TestFactory
  Stream<DynamicTest> contract() {
    return checks().stream().map(check -> dynamicTest(check.name(), check::run));
  }
}
