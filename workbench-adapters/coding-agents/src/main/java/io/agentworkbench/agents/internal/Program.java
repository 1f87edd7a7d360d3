package io.agentworkbench.agents.internal;

import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.CallContext;
import io.agentworkbench.spi.Launcher;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds and starts one runtime's program, with the environment that it is meant to have. */
final class Program {
  private static final Duration PROBE_LIMIT = Duration.ofSeconds(30);

  private final Setup setup;
  private final Faults faults;
  private final Function<Map<String, String>, String> ownVariables;

  Program(Setup setup, Faults faults, Function<Map<String, String>, String> ownVariables) {
    this.setup = setup;
    this.faults = faults;
    this.ownVariables = ownVariables;
  }

  /** What a finished process printed. */
  record Output(Exit exit, String text) {}

  Map<String, String> variables() {
    return withEnvironment().environment();
  }

  /** The program's file. The JVM's own search would use the host's PATH, not the program's. */
  Path locate() {
    String name = setup.program().getFirst();
    boolean bare = !name.contains(File.separator);
    Stream<Path> candidates =
        bare
            ? Arrays.stream(variables().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder, name))
            : Stream.of(Path.of(name));
    List<Path> files = candidates.map(Path::toAbsolutePath).filter(Files::isRegularFile).toList();
    if (files.isEmpty()) {
      throw faults.failure(
          Kind.FATAL,
          "was not found ('%s' %s): %s, or give its path as the setting 'program'."
              .formatted(name, bare ? "is not on the PATH" : "is no file", faults.install()));
    }
    return files.stream()
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () ->
                faults.failure(
                    Kind.FATAL, "is not executable: run `chmod +x " + files.getFirst() + "`."));
  }

  /** Describes a process, to which a runtime may add variables before starting it. */
  ProcessBuilder in(Path folder, List<String> arguments) {
    List<String> command = new ArrayList<>(setup.program());
    command.set(0, locate().toString());
    command.addAll(arguments);
    return withEnvironment().command(command).directory(folder.toFile());
  }

  AgentProcess start(ProcessBuilder process, CallContext context) {
    try {
      return new AgentProcess(context.launch(process), context::stderr);
    } catch (IOException e) {
      throw unstartable(String.valueOf(e.getMessage()));
    }
  }

  /** Runs a process to its end. */
  Output output(ProcessBuilder process, String input, CallContext context)
      throws IOException, InterruptedException {
    try (AgentProcess child = start(process, context)) {
      return child.output(input);
    }
  }

  /** Runs a short command that belongs to no call, or that must run after one was cancelled. */
  Output probe(String... arguments) throws InterruptedException {
    try {
      Process process = Launcher.here(in(Path.of("").toAbsolutePath(), List.of(arguments)));
      try (AgentProcess child = new AgentProcess(process, line -> {})) {
        child.endInput();
        if (!child.awaitEnd(PROBE_LIMIT)) {
          throw faults.failure(
              Kind.FATAL,
              "did not end `%s` within %d seconds: run it by hand to see why."
                  .formatted(String.join(" ", arguments), PROBE_LIMIT.toSeconds()));
        }
        return new Output(child.exit(), child.rest());
      } finally {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
      }
    } catch (IOException e) {
      throw unstartable(String.valueOf(e.getMessage()));
    }
  }

  private ProcessBuilder withEnvironment() {
    ProcessBuilder process = new ProcessBuilder();
    setup.environment().narrow(process.environment(), ownVariables);
    return process;
  }

  AgentException unstartable(String cause) {
    return faults.failure(
        Kind.FATAL,
        "could not be started (%s): check the setting 'program' and, in a script, the #! line."
            .formatted(cause));
  }
}
