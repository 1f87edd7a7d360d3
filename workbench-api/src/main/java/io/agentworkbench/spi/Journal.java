package io.agentworkbench.spi;

import io.agentworkbench.run.RunEvent;
import java.util.List;
import java.util.Optional;

/**
 * The exclusive hold on one run's events. Its callers may be interrupted at any time, which must
 * neither fail a method nor harm the journal. After one failed write, all later ones must fail.
 */
public interface Journal extends AutoCloseable {
  /** The events that it had when it was opened. */
  List<RunEvent> history();

  /**
   * Adds an event. It soon becomes readable, but need not be durable before {@link #sync}. The
   * engine calls this from one thread at a time, in sequence.
   */
  void append(RunEvent event);

  /** Blocks until everything appended so far is durable. Many threads call it at once. */
  void sync();

  /** Has {@code listener} called soon after each new post to this run, from any process. */
  void onPost(Runnable listener);

  /**
   * The lease of a hold in a {@link SharedRunStore}. Any other hold lasts as long as its process.
   */
  default Optional<Lease> lease() {
    return Optional.empty();
  }

  /** Makes everything durable and gives up the hold, even if that fails. */
  @Override
  void close();
}
