package io.agentworkbench.cli;

import io.agentworkbench.cli.internal.Cli;
import io.agentworkbench.cli.internal.terminal.Shell;
import io.agentworkbench.engine.Workbench;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Goes through the everyday commands in a scratch folder, so that the launcher can save the classes
 * that they load. No agent is called.
 */
final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] arguments) throws IOException {
    Shell.ofProcess();
    Workbench.startedByRun();
    in(Path.of(arguments[0]));
    System.exit(0);
  }

  /** Gives the exit code of each command. */
  static List<Integer> in(Path scratch) throws IOException {
    Path project = Files.createDirectory(scratch.resolve("project"));
    Files.writeString(project.resolve("start.md"), "## Phase 1: Start\n\n1. Start.\n");
    Files.writeString(project.resolve("ask.yaml"), "name: ask\nsteps: [approval: Go on.]\n");
    Shell shell =
        new Shell(
            project,
            Map.of("HOME", scratch.toString()),
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            OutputStream.nullOutputStream(),
            Optional::empty);
    List<Integer> exits = new ArrayList<>();
    for (String line :
        List.of(
            "run start.md --dry-run --exec true",
            "run ask.yaml --exec true --run-id asks",
            "runs",
            "show asks",
            "approve asks",
            "resume asks",
            "runs --json")) {
      List<String> words = new ArrayList<>(List.of(line.split(" ", -1)));
      words.add("--state=" + scratch.resolve("state"));
      exits.add(Cli.run(shell, words));
    }
    return exits;
  }
}
