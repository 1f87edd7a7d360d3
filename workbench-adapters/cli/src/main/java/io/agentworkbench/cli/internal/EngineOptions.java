package io.agentworkbench.cli.internal;

import com.google.auto.service.AutoService;
import io.agentworkbench.cli.internal.terminal.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Who does the work, how many at once, and what checks it. */
@AutoService(OptionGroup.class)
public final class EngineOptions implements OptionGroup {
  /** A program: a name to look up, a path, or a command line with arguments. */
  record Program(String command) {
    /** A path is taken from where it was typed, since the program starts in the workspace. */
    static Program of(String typed, Shell shell) {
      Path file = shell.resolve(typed);
      boolean here = Files.isRegularFile(file) && (typed.contains("/") || Files.isExecutable(file));
      return new Program(here ? file.toString() : typed);
    }

    List<String> words() {
      return command.contains(" ") && !Files.exists(Path.of(command))
          ? List.of("/bin/sh", "-c", command)
          : List.of(command);
    }
  }

  @Option(
      names = "--runtime",
      paramLabel = "NAME",
      description = "The default runtime, such as claude-code, pi, codex or exec.")
  @Nullable String runtime;

  @Option(
      names = "--exec",
      paramLabel = "PROGRAM",
      description = "The program that the exec runtime starts for each call.")
  @Nullable Program program;

  @Option(names = "--concurrency", paramLabel = "N", description = "How many agents run at once.")
  @Nullable Integer concurrency;

  @Option(
      names = "--check",
      paramLabel = "COMMAND",
      description = "A command that verifies the work, in place of the project's. Repeatable.")
  List<String> checks = new ArrayList<>();

  @Option(
      names = "--may-change-tests",
      paramLabel = "PATTERN",
      description = "Test files that the work may alter or remove without asking. Repeatable.")
  List<String> mayChangeTests = new ArrayList<>();
}
