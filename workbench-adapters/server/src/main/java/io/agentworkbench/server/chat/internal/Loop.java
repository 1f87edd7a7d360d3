package io.agentworkbench.server.chat.internal;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.WorkbenchException;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Repeats some work on a thread of its own, and more slowly while that fails. */
public final class Loop {
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

  /** One round. */
  public interface Work {
    void run() throws IOException, InterruptedException;
  }

  private final Thread thread;
  private volatile boolean stopped;

  public Loop(String name, Duration interval, Work work, Consumer<String> problems) {
    thread = Thread.ofVirtual().name(name).start(() -> repeat(interval, work, problems));
  }

  private void repeat(Duration interval, Work work, Consumer<String> problems) {
    Duration pause = interval;
    String reported = "";
    try {
      while (!stopped) {
        try {
          work.run();
          pause = interval;
          reported = "";
        } catch (IOException | RuntimeException e) {
          pause = Comparators.min(pause.multipliedBy(2).plusMillis(250), LONGEST_PAUSE);
          if (!stopped && !reported.equals(words(e))) {
            reported = words(e);
            problems.accept(reported + " It will be tried again.");
          }
        }
        Thread.sleep(pause);
      }
    } catch (InterruptedException stopping) {
      // What was cut short is not on record as done, so the next start repeats it.
    }
  }

  static String words(Exception failure) {
    return failure instanceof WorkbenchException || failure.getClass() == IOException.class
        ? String.valueOf(failure.getMessage())
        : failure.toString();
  }

  /** Returns once none of them does anything more. */
  public static void stop(Loop... loops) {
    for (Loop loop : loops) {
      loop.stopped = true;
      loop.thread.interrupt();
    }
    Stream.of(loops).forEach(loop -> Uninterruptibles.joinUninterruptibly(loop.thread));
  }
}
