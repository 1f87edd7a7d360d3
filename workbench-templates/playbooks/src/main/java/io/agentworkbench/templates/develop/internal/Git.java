package io.agentworkbench.templates.develop.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.agentworkbench.ActionContext;
import io.agentworkbench.CommandResult;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Read-only git commands, for the little that {@link Workspace} does not tell. */
public final class Git {
  private static final String TO_FILE =
      "exec git --no-optional-locks --literal-pathspecs \"$@\" >\"$0\"";

  private Git() {}

  public static String output(ActionContext context, String... arguments)
      throws IOException, InterruptedException {
    // The engine masks secrets in what is printed, and a file's name must stay as it is.
    Path file = Files.createTempFile("workbench-git", ".out");
    try {
      CommandResult result =
          context.execute(
              Stream.concat(Stream.of("sh", "-c", TO_FILE, file.toString()), Stream.of(arguments))
                  .toList());
      if (!result.succeeded()) {
        throw new IOException("git " + arguments[0] + " failed: " + result.output().strip());
      }
      return new String(Files.readAllBytes(file), UTF_8);
    } finally {
      Files.deleteIfExists(file);
    }
  }

  /** The paths that a command lists with {@code -z}. */
  static List<String> paths(ActionContext context, String... arguments)
      throws IOException, InterruptedException {
    return Pattern.compile("\0")
        .splitAsStream(output(context, arguments))
        .filter(path -> !path.isEmpty())
        .toList();
  }
}
