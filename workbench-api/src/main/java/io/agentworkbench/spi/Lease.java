package io.agentworkbench.spi;

/**
 * A hold on a run that ends unless it is renewed, so that another instance can take the run over.
 * The store renews it. Once it is lost, the journal takes no more events.
 *
 * <p>While the storage cannot be reached, {@link Journal#sync} waits. It returns only when the
 * lease is certain to last a while longer, since the engine then starts a call.
 */
public interface Lease {
  /**
   * Has {@code overdue} called again and again while the lease may have run out, and {@code lost}
   * once when it is gone. Neither blocks.
   */
  void watch(Runnable overdue, Runnable lost);

  /** Whether it is gone. A write that fails for that reason is no failure of the run. */
  boolean lost();

  /**
   * Ties the run to this host, from its next event on and for good.
   *
   * @param what what only this host has of it, such as "its checkout"
   */
  void stayHere(String what);

  /** Gives the lease up for lost as soon as it is overdue, so that the engine can close. */
  void stopWaiting();
}
