package io.agentworkbench.templates.blocks.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.agentworkbench.ActionContext;
import io.agentworkbench.CommandResult;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Git commands, for the little that {@link Workspace} does not do. They run as the step's own
 * programs and within its bounds, since an agent may have written the repository's settings.
 */
public final class Git {
  /** The engine masks secrets in what is printed, and a file's name must stay as it is. */
  private static final String IN_HEX =
      "f=$(mktemp) || exit; git --no-optional-locks --literal-pathspecs \"$@\" >\"$f\" && od -An -v -tx1 \"$f\"; s=$?; rm -f \"$f\"; exit $s";

  private Git() {}

  public static String output(ActionContext context, String... arguments)
      throws IOException, InterruptedException {
    String hex = run(context, List.of("sh", "-c", IN_HEX, "sh"), arguments);
    return new String(HexFormat.of().parseHex(hex.replaceAll("\\s", "")), UTF_8);
  }

  /** The paths that a command lists with {@code -z}. */
  public static List<String> paths(ActionContext context, String... arguments)
      throws IOException, InterruptedException {
    return Pattern.compile("\0")
        .splitAsStream(output(context, arguments))
        .filter(path -> !path.isEmpty())
        .toList();
  }

  /** What a command prints, with secrets masked. */
  public static String shown(ActionContext context, String... arguments)
      throws IOException, InterruptedException {
    return run(context, List.of("git", "--no-optional-locks"), arguments);
  }

  private static String run(ActionContext context, List<String> program, String[] arguments)
      throws IOException, InterruptedException {
    CommandResult result =
        context.execute(Stream.concat(program.stream(), Stream.of(arguments)).toList());
    if (!result.succeeded()) {
      throw new WorkbenchException("git " + arguments[0] + " failed: " + result.output().strip());
    }
    return result.stdout();
  }
}
