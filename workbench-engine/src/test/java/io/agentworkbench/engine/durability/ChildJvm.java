package io.agentworkbench.engine.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A main class of these tests in a JVM of its own, spoken to in lines. */
public final class ChildJvm implements AutoCloseable {
  private final Process process;
  private final BufferedReader output;
  private final List<String> lines = new ArrayList<>();

  private ChildJvm(Process process) {
    this.process = process;
    output = process.inputReader(UTF_8);
  }

  public static ChildJvm start(Class<?> main, Object... arguments) throws IOException {
    return under(List.of(), main, arguments);
  }

  /** Starts the JVM through {@code wrapper}, a command that runs its remaining arguments. */
  static ChildJvm under(List<String> wrapper, Class<?> main, Object... arguments)
      throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.add("-Dslf4j.internal.verbosity=ERROR");
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
    return new ChildJvm(new ProcessBuilder(command).redirectErrorStream(true).start());
  }

  public long pid() {
    return process.pid();
  }

  /** The rest of the next line that starts with {@code prefix}, or empty if the child ends. */
  Optional<String> next(String prefix) throws IOException {
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      lines.add(line);
      if (line.startsWith(prefix)) {
        return Optional.of(line.substring(prefix.length()).strip());
      }
    }
    return Optional.empty();
  }

  public String expect(String prefix) throws IOException {
    return next(prefix)
        .orElseThrow(
            () -> new AssertionError("No '" + prefix + "' in:\n" + String.join("\n", lines)));
  }

  public void send(String line) throws IOException {
    Writer input = process.outputWriter(UTF_8);
    input.write(line + "\n");
    input.flush();
  }

  /** Sends SIGKILL, and returns all that the child has printed. */
  public List<String> kill() throws Exception {
    // Unlike the Process, its handle leaves the output open.
    process.toHandle().destroyForcibly();
    return end(128 + 9);
  }

  /** Waits for a normal end, and returns all that the child has printed. */
  List<String> finish() throws Exception {
    return end(0);
  }

  private List<String> end(int exit) throws Exception {
    output.lines().forEach(lines::add);
    assertThat(process.waitFor()).as("exit after %s", lines).isEqualTo(exit);
    return lines;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
