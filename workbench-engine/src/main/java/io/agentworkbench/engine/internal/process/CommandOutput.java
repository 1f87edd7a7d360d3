package io.agentworkbench.engine.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.agentworkbench.CommandResult;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Keeps both streams of a command, apart and together. They are joined, and passed on, in whole
 * lines, so that neither cuts into a word of the other, and a secret is never seen in halves.
 */
final class CommandOutput {
  static final int LIMIT_MIB = 64;

  final Part stdout = new Part();
  final Part stderr = new Part();

  private final Consumer<String> lines;
  private final List<String> both = new ArrayList<>();
  private long total;

  CommandOutput(Consumer<String> lines) {
    this.lines = lines;
  }

  boolean pastLimit() {
    return total > (long) LIMIT_MIB << 20;
  }

  CommandResult finish(List<String> arguments, int exitCode) {
    stdout.passOn();
    stderr.passOn();
    String output = String.join("", both);
    return new CommandResult(
        arguments,
        exitCode,
        output,
        stderr.pieces.isEmpty() ? output : String.join("", stdout.pieces),
        String.join("", stderr.pieces));
  }

  /** One of the two streams. */
  final class Part {
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private final List<String> pieces = new ArrayList<>();

    void add(byte[] bytes, int length) {
      total += length;
      int end = length;
      while (end > 0 && bytes[end - 1] != '\n' && bytes[end - 1] != '\r') {
        end--;
      }
      if (end > 0) {
        pending.write(bytes, 0, end);
        passOn();
      }
      pending.write(bytes, end, length - end);
    }

    private void passOn() {
      if (pending.size() > 0) {
        String piece = pending.toString(UTF_8);
        pending.reset();
        pieces.add(piece);
        both.add(piece);
        piece.lines().filter(line -> !line.isEmpty()).forEach(lines);
      }
    }
  }
}
