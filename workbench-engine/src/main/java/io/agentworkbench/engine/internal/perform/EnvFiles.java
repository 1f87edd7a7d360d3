package io.agentworkbench.engine.internal.perform;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import io.agentworkbench.spi.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the secrets in a folder's {@code .env} files. */
final class EnvFiles {
  /**
   * Far enough for the packages of a monorepo, without reading all of a large tree for each call.
   */
  static final int DEEPEST = 3;

  private static final Logger LOG = LoggerFactory.getLogger(EnvFiles.class);
  private static final long LARGEST = 1 << 20;
  private static final Pattern NAME = Pattern.compile("\\.env([._-].*)?|\\.envrc|.+\\.env");
  private static final Pattern SAMPLE =
      Pattern.compile("(?i)(.*[._-])?(example|sample|template|dist)([._-].*)?");
  private static final Pattern NOT_OWN =
      Pattern.compile("\\.(?!devcontainer$).*|node_modules|vendor|venv|target|build|dist");

  /** A name, and then a value: in any of three quotes, where it may span lines, or bare. */
  private static final Pattern ENTRY =
      Pattern.compile(
          "(?m)^[\\h\uFEFF]*+(?:export\\h+)?([\\w.-]++)\\h*+[=:]\\h*+(?:\"((?:[^\"\\\\]++|\\\\[\\s\\S])*+)\"|'([^']*+)'|`([^`]*+)`|(.*))");

  private EnvFiles() {}

  /** The files of the folder, and of the folders in it down to this depth. */
  static List<Path> in(Path folder, int depth) {
    List<Path> files = new ArrayList<>();
    try {
      for (Path entry : MoreFiles.listFiles(folder)) {
        String name = entry.getFileName().toString();
        if (name.contains(".env")
            && NAME.matcher(name).matches()
            && !SAMPLE.matcher(name).matches()
            && Files.isRegularFile(entry)) {
          files.add(entry);
        } else if (depth > 0
            && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)
            && !NOT_OWN.matcher(name).matches()) {
          files.addAll(in(entry, depth - 1));
        }
      }
    } catch (IOException e) {
      LOG.debug("{} cannot be listed", folder, e);
    }
    return files;
  }

  static Secrets read(Path file) {
    Secrets secrets = Secrets.ofEnvFile(Map.of());
    try {
      String text = new String(MoreFiles.asByteSource(file).slice(0, LARGEST).read(), UTF_8);
      for (Matcher entry = ENTRY.matcher(text); entry.find(); ) {
        for (String value : readings(entry)) {
          secrets = secrets.and(Secrets.ofEnvFile(Map.of(entry.group(1), value)));
        }
      }
    } catch (IOException e) {
      LOG.debug("{} cannot be read, by a command no more than here", file, e);
    }
    return secrets;
  }

  /** A program may print a value as it is written or as it is meant, and loaders differ on a #. */
  private static List<String> readings(Matcher entry) {
    if (entry.group(2) != null) {
      return List.of(
          entry.group(2), entry.group(2).replace("\\n", "\n").replaceAll("\\\\([\"\\\\$])", "$1"));
    }
    if (entry.group(5) == null) {
      return List.of(entry.group(3) != null ? entry.group(3) : entry.group(4));
    }
    return List.of(
        entry.group(5).replaceFirst("\\h#.*", ""), entry.group(5).replaceFirst("#.*", ""));
  }
}
