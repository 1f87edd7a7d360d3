package io.agentworkbench.internal.graph;

import io.agentworkbench.CommandResult;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds out how much of a command's result a function of the definition looks at. */
public final class ResultReads {
  /** Each constant says more of whether the command worked than those before it. */
  public enum Depth {
    NOTHING,
    OUTPUT,
    OUTCOME
  }

  private static final ThreadLocal<@Nullable ResultReads> WATCH = new ThreadLocal<>();

  /** Spares every other thread a map of thread-locals. */
  private static final AtomicInteger WATCHES = new AtomicInteger();

  private final @Nullable CommandResult watched;
  private Depth depth = Depth.NOTHING;

  private ResultReads(@Nullable CommandResult watched) {
    this.watched = watched;
  }

  /** Runs a pure function. One that throws has not ignored the result: its own step fails. */
  public static Depth of(CommandResult result, Supplier<?> function) {
    ResultReads reads = new ResultReads(result);
    try {
      reads.during(function);
      return reads.depth;
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      return Depth.OUTCOME;
    }
  }

  /** For the DSL's own reading, as when it quotes a result. */
  public static <T> T unnoticed(Supplier<T> function) {
    return new ResultReads(null).during(function);
  }

  @SuppressWarnings("ReferenceEquality") // Two runs of a command may have equal results.
  public static void note(CommandResult result, Depth read) {
    ResultReads reads = WATCHES.get() == 0 ? null : WATCH.get();
    if (reads != null && reads.watched == result && read.compareTo(reads.depth) > 0) {
      reads.depth = read;
    }
  }

  private <T> T during(Supplier<T> function) {
    ResultReads outer = WATCH.get();
    WATCHES.incrementAndGet();
    WATCH.set(this);
    try {
      return function.get();
    } finally {
      WATCH.set(outer);
      WATCHES.decrementAndGet();
    }
  }
}
