package io.agentworkbench;

import io.agentworkbench.internal.graph.ResultReads;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a command ended, with all that it printed as UTF-8 text. Secrets in it are {@linkplain
 * io.agentworkbench.spi.Secrets masked}. A command that prints more than 64 MiB has no result: its
 * step fails. A prompt or a question gets the start and the end of an output of more than 262,144
 * characters, and a note of how much is left out.
 *
 * @param output both streams, with their lines in the order in which they were read
 * @param stdout null, like {@code stderr}, if only {@code output} is known
 */
public record CommandResult(
    List<String> arguments,
    int exitCode,
    String output,
    @Nullable String stdout,
    @Nullable String stderr) {
  public CommandResult {
    arguments = List.copyOf(arguments);
  }

  /** Of a command that printed to standard output, and then to standard error. */
  public CommandResult(List<String> arguments, int exitCode, String stdout, String stderr) {
    this(arguments, exitCode, stdout + stderr, stdout, stderr);
  }

  /** Of a command that printed only to standard output. */
  public CommandResult(List<String> arguments, int exitCode, String output) {
    this(arguments, exitCode, output, output, "");
  }

  /** The code that it exited with. A condition that reads it has judged a failed command. */
  @Override
  public int exitCode() {
    ResultReads.note(this, ResultReads.Depth.OUTCOME);
    return exitCode;
  }

  /** Both streams. A condition that reads only text has not judged a failed command. */
  @Override
  public String output() {
    ResultReads.note(this, ResultReads.Depth.OUTPUT);
    return output;
  }

  /** Whether it exited with 0. */
  public boolean succeeded() {
    return exitCode() == 0;
  }

  /**
   * Its standard output; all its output, unless the {@linkplain #streamsKnown streams are known}.
   */
  @Override
  public String stdout() {
    ResultReads.note(this, ResultReads.Depth.OUTPUT);
    return stdout == null ? output : stdout;
  }

  /** Its standard error; nothing, unless the {@linkplain #streamsKnown streams are known}. */
  @Override
  public String stderr() {
    ResultReads.note(this, ResultReads.Depth.OUTPUT);
    return stderr == null ? "" : stderr;
  }

  /** False for a result that release 0.1.0 recorded, which did not keep the two streams apart. */
  public boolean streamsKnown() {
    return stdout != null;
  }
}
