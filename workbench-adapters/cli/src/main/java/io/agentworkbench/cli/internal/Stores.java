package io.agentworkbench.cli.internal;

import io.agentworkbench.engine.RunStores;
import io.agentworkbench.postgres.PostgresRunStore;
import io.agentworkbench.spi.RunStore;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Opens the run store that an option names, and keeps its password out of all text. */
public final class Stores {
  static final String PASSWORD = "WORKBENCH_STORE_PASSWORD";

  /** An '@' before the settings, or after a port that is no number, follows a name and password. */
  private static final Pattern LOGIN =
      Pattern.compile("(?s)[^?]*//([^?]*|[^=]*|[^/?\\[,]*:(?!\\d*[/?,]).*)@.*");

  private Stores() {}

  /** Whether it is meant for a database, be it right or wrong. */
  public static boolean isUrl(String value) {
    return value.matches("(?s)[^/]{2,}:.*|(.*\\s)?(host|dbname|password)=.*");
  }

  /** Whether it has the form {@code //NAME:PASSWORD@HOST}, which the driver does not know. */
  static boolean hasLogin(String url) {
    return LOGIN.matcher(url).matches();
  }

  /** The store at a JDBC URL or in a state folder. */
  public static RunStore open(Setup setup, String value) {
    return isUrl(value)
        ? Databases.open(value, schema(setup), setup)
        : RunStores.journal(setup.shell().resolve(value));
  }

  /** What {@code --store-schema} names, or else the usual one. */
  public static String schema(Setup setup) {
    return Optional.ofNullable(setup.options(StoreOptions::new).schema)
        .orElse(PostgresRunStore.DEFAULT_SCHEMA);
  }

  /** A URL without its passwords. */
  public static String shown(String url) {
    if (hasLogin(url)) {
      // Nobody can tell where it ends, since a password may well hold a raw '@', '/', '?' or '='.
      return url.substring(0, url.indexOf("//")) + "//...";
    }
    String[] parts = url.split("\\?", 2);
    String kept =
        Stream.of(parts.length == 1 ? new String[0] : parts[1].split("&"))
            .filter(setting -> setting.contains("=") && !setting.matches("(?is).*password=.*"))
            .collect(Collectors.joining("&"));
    return parts[0].replaceFirst("(?is)[;&]\\w*password=.*", "")
        + (kept.isEmpty() ? "" : "?" + kept);
  }

  /** A message that may quote the command line, with each URL in it {@link #shown}. */
  static String masked(String message, List<String> arguments) {
    for (String argument : arguments) {
      String value = argument.replaceFirst("^--[\\w-]+=", "");
      if (value.matches("(?is)(jdbc:|postgres(ql)?://).*")) {
        message = message.replace(value, shown(value));
      }
    }
    return message;
  }
}
