package io.agentworkbench.cli.internal.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** The one reader of what a person types, for replies and for notes. For one thread at a time. */
public final class Keyboard {
  static final int NONE = -1;

  private final BufferedReader keys;

  /** A read cannot be interrupted, so one that a settled question left behind serves the next. */
  private @Nullable Future<Integer> reading;

  public Keyboard(Shell shell) {
    keys = new BufferedReader(new InputStreamReader(shell.in(), UTF_8));
  }

  /** Whether a key can be had without waiting. */
  boolean ready() throws IOException {
    return reading == null ? keys.ready() : reading.isDone();
  }

  /** Waits for a key, and gives {@link #NONE} at the end of input. */
  int key() throws IOException, InterruptedException {
    if (reading == null && keys.ready()) {
      return keys.read();
    }
    if (reading == null) {
      FutureTask<Integer> task = new FutureTask<>(keys::read);
      Thread.ofPlatform().daemon().name("workbench-keyboard").start(task);
      reading = task;
    }
    try {
      int key = reading.get();
      reading = null;
      return key;
    } catch (ExecutionException e) {
      reading = null;
      throw new IOException(e.getCause());
    }
  }

  /** Waits for a line; empty at the end of input. */
  Optional<String> line() throws IOException, InterruptedException {
    StringBuilder line = new StringBuilder();
    for (int key = key(); key != '\n'; key = key()) {
      if (key == NONE) {
        return Optional.of(line.toString()).filter(text -> !text.isEmpty());
      }
      line.append((char) key);
    }
    return Optional.of(line.toString());
  }

  void discardTypeAhead() throws IOException, InterruptedException {
    while (ready() && key() != NONE) {
      // Reading is all that it takes.
    }
  }
}
