package io.agentworkbench.templates.blocks.internal.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.internal.files.ConfinedPaths;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;

/**
 * A person's name and password. A reply would be journalled, so they come in a file of the run's
 * folder, which the sandbox hides, and the engine types them itself.
 */
public final class LogIn {
  private static final String FILE = "acceptance/log-in.txt";

  final String name;
  final String password;

  private LogIn(String name, String password) {
    this.name = name;
    this.password = password;
  }

  /** Hands over to a person, and waits. */
  public static void ask(Flow flow, Ref<String> wish) {
    Ref<String> file = flow.task("file", wish, String.class, LogIn::prepare).check();
    flow.approval("log-in")
        .question(
            file.map(
                path ->
                    "The tester needs a log-in. Write the user name and the password, on two lines, into "
                        + path
                        + ", and approve. Do not put them in your reply. The file is deleted after use."))
        .showing("account", wish)
        .boundToWorkspace();
  }

  private static String prepare(String wish, ActionContext context) throws IOException {
    Path file = context.runFolder().resolve(FILE);
    if (!Files.exists(file)) {
      Files.createFile(
          ConfinedPaths.fresh(context.runFolder(), FILE),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    return file.toString();
  }

  static Optional<LogIn> read(ActionContext context) throws IOException {
    Path file = context.runFolder().resolve(FILE);
    List<String> lines =
        Files.exists(file)
            ? new String(Files.readAllBytes(file), UTF_8)
                .replace("\uFEFF", "")
                .lines()
                .filter(line -> !line.isBlank())
                .toList()
            : List.of();
    return lines.size() == 2
        ? Optional.of(new LogIn(lines.get(0), lines.get(1)))
        : Optional.empty();
  }

  static void forget(ActionContext context) throws IOException {
    Files.deleteIfExists(context.runFolder().resolve(FILE));
  }

  /** Also as a form sends it, which is how a server's log would have it. */
  String mask(String text) {
    return text.replace(password, "***").replace(URLEncoder.encode(password, UTF_8), "***");
  }
}
