package io.agentworkbench.cli.internal.command;

import com.google.auto.service.AutoService;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Stores;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.postgres.PostgresRunStore;
import picocli.CommandLine.Command;

/** Prints the schema of the PostgreSQL store. */
@AutoService(Subcommand.class)
@Command(
    name = "store-sql",
    description = "Print the SQL that --store needs, for the schema in --store-schema NAME.")
public final class StoreSqlCommand implements Subcommand {
  @Override
  public int run(Setup setup) {
    String sql = PostgresRunStore.sql(Stores.schema(setup));
    setup.print(Json.object().put("sql", sql), sql.stripTrailing());
    return Exit.OK;
  }
}
