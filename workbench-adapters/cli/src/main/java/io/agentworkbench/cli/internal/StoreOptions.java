package io.agentworkbench.cli.internal;

import io.agentworkbench.WorkbenchException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Points a command at runs in PostgreSQL. No run remembers these options. */
public final class StoreOptions {
  @Option(
      names = "--store",
      paramLabel = "JDBC-URL",
      scope = ScopeType.INHERIT,
      description = "Keep runs in PostgreSQL; the password is $" + Stores.PASSWORD + ".")
  @Nullable String url;

  @Option(names = "--store-schema", paramLabel = "NAME", scope = ScopeType.INHERIT, hidden = true)
  @Nullable String schema;

  /** Those that were given, each as {@code --name=value}. */
  List<String> arguments(UnaryOperator<String> ofUrl) {
    if (url != null && !url.startsWith("jdbc:postgresql:")) {
      throw new WorkbenchException(
          "--store takes the likes of jdbc:postgresql://HOST/DATABASE?user=NAME. For a folder, use --state.");
    }
    return Stream.concat(
            Stream.ofNullable(url).map(given -> "--store=" + ofUrl.apply(given)),
            Stream.ofNullable(schema).map(given -> "--store-schema=" + given))
        .toList();
  }
}
