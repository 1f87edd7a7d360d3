package io.agentworkbench.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import com.zaxxer.hikari.HikariDataSource;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.durability.ReleasedRefund;
import io.agentworkbench.postgres.live.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A dump of a database as release 0.2.0 left it. Add migrations, and never record it again. */
class ReleasedSchemaIT {
  @Test
  void itOpensWholeAndGoesOnWithoutRepeatingACall(@TempDir Path folder) throws IOException {
    String url = PostgresServer.shared().newDatabase();
    PostgresServer.execute(
        url, Resources.toString(Resources.getResource("journals/schema-1.sql"), UTF_8));
    try (HikariDataSource pool = Databases.pool(url, 4)) {
      new ReleasedRefund()
          .assertGoesOn(
              Workbench.builder().store(PostgresRunStore.builder(pool).folder(folder).build()));
    }
  }
}
