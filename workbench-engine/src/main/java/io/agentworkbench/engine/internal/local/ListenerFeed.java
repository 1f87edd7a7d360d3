package io.agentworkbench.engine.internal.local;

import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.run.AgentText;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.spi.RunListener;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.spi.TextListener;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands one session's events to one listener, on a thread of its own. */
public final class ListenerFeed {
  private static final Logger LOG = LoggerFactory.getLogger(ListenerFeed.class);
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /** The latest feed of each audience, for as long as it has events to hand over. */
  private static final Map<Audience, Thread> LATEST = new ConcurrentHashMap<>();

  private record Audience(RunStore store, String runId, RunListener listener) {}

  private final Audience audience;
  private final UnaryOperator<RunEvent> prepare;
  private final BlockingQueue<Optional<Runnable>> queue = new LinkedBlockingQueue<>();
  private final Thread thread;
  private final @Nullable Thread earlier;
  private boolean failed;

  /** Each event goes through {@code prepare} first, on the feed's thread. */
  ListenerFeed(Engine engine, String runId, RunListener listener, UnaryOperator<RunEvent> prepare) {
    this.prepare = prepare;
    audience = new Audience(engine.store(), runId, listener);
    thread =
        Thread.ofVirtual()
            .name("workbench-listener")
            .unstarted(engine.scheduler().carry(this::feed));
    earlier = LATEST.put(audience, thread);
    thread.start();
  }

  void add(RunEvent event) {
    queue.add(Optional.of(() -> audience.listener.onEvent(prepare.apply(event))));
  }

  public void add(AgentText text) {
    if (audience.listener instanceof TextListener listener) {
      queue.add(Optional.of(() -> listener.onText(text)));
    }
  }

  /** The feeds of one call on a cluster's worker, where only text is heard. */
  public static List<ListenerFeed> ofText(Engine engine, String runId, String call) {
    return engine.listeners().stream()
        .filter(TextListener.class::isInstance)
        .map(listener -> new ListenerFeed(engine, runId + " " + call, listener, event -> event))
        .toList();
  }

  /** Lets the listener catch up for a moment. One that is slower goes on in the background. */
  public void close() {
    queue.add(Optional.empty());
    Uninterruptibles.joinUninterruptibly(thread, PATIENCE);
  }

  private void feed() {
    if (earlier != null) {
      // A slow listener may still be at the events of the session before.
      Uninterruptibles.joinUninterruptibly(earlier);
    }
    for (Optional<Runnable> next = Uninterruptibles.takeUninterruptibly(queue);
        next.isPresent();
        next = Uninterruptibles.takeUninterruptibly(queue)) {
      try {
        next.get().run();
      } catch (Throwable e) {
        if (!failed) {
          LOG.warn(
              "A listener of run {} threw. It gets further events; its further exceptions are not logged.",
              audience.runId,
              e);
        }
        failed = true;
      }
    }
    LATEST.remove(audience, thread);
  }
}
