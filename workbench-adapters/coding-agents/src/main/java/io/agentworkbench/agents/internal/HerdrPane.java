package io.agentworkbench.agents.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One turn of the agent in a pane, and the folder through which it gets tasks and gives answers. As
 * text it is a session.
 */
record HerdrPane(String agent, int turn, Path folder) {
  private static final Pattern SESSION = Pattern.compile("(wb-\\w{8}-\\w{18}) (\\d{1,9}) (.+)");

  /** What the agents and folders of a run begin with. */
  static String prefix(String runId) {
    return "wb-" + digest(runId, 8) + "-";
  }

  /** The same in every delivery, so that an agent left over from a crash can be found and ended. */
  static String agentName(String runId, String key) {
    return prefix(runId) + digest(key, 18);
  }

  private static String digest(String text, int length) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8))
        .toString()
        .replace("-", "")
        .substring(0, length);
  }

  /**
   * Makes the folder.
   *
   * @param terms what the agent is started with, and so cannot be taken from it later
   */
  static HerdrPane create(String agent, List<String> terms) throws IOException {
    Path folder = Files.createTempDirectory(agent + "-").toAbsolutePath();
    Files.write(folder.resolve("terms"), terms.stream().map(term -> digest(term, 32)).toList());
    return new HerdrPane(agent, 1, folder);
  }

  /** The turn that would follow a session's. */
  static Optional<HerdrPane> after(String session) {
    Matcher parts = SESSION.matcher(session);
    return parts.matches()
        ? Optional.of(
            new HerdrPane(
                parts.group(1), Integer.parseInt(parts.group(2)) + 1, Path.of(parts.group(3))))
        : Optional.empty();
  }

  /** Takes this turn for a call, unless a call has it or the agent may do more than these terms. */
  boolean claim(String key, List<String> terms) throws IOException {
    try {
      List<String> allowed = terms.stream().map(term -> digest(term, 32)).toList();
      if (!allowed.containsAll(Files.readAllLines(folder.resolve("terms")))) {
        return false;
      }
      Files.writeString(file("claim"), key, StandardOpenOption.CREATE_NEW);
      return true;
    } catch (FileAlreadyExistsException | NoSuchFileException takenOrGone) {
      return false;
    }
  }

  boolean isClaimedBy(String key) throws IOException {
    return Files.exists(file("claim")) && Files.readString(file("claim")).equals(key);
  }

  Path file(String name) {
    return folder.resolve(turn + "-" + name);
  }

  String session() {
    return agent + " " + turn + " " + folder;
  }

  void delete() {
    new ScratchFolder(folder).close();
  }

  static void deleteAll(String prefix) throws IOException {
    Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(temporary, prefix + "*")) {
      folders.forEach(folder -> new ScratchFolder(folder).close());
    }
  }
}
