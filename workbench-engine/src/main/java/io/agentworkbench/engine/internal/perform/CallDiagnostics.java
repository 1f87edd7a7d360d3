package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.run.Event;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What one call says while it works, kept within bounds and without its secrets. */
final class CallDiagnostics {
  private static final int ACTIVITY_LINES = 1_000;
  private static final int ACTIVITY_LENGTH = 2_000;
  private static final int STDERR_LENGTH = 16 * 1024;

  private final Delivery delivery;
  private final AtomicInteger lines = new AtomicInteger();
  private @Nullable StringBuilder stderr;

  CallDiagnostics(Delivery delivery) {
    this.delivery = delivery;
  }

  void activity(String text) {
    int line = lines.getAndUpdate(count -> Math.min(count, ACTIVITY_LINES) + 1);
    if (line <= ACTIVITY_LINES) {
      delivery.scene.record(
          new Event.Activity(
              delivery.call.id(),
              line < ACTIVITY_LINES
                  ? Texts.clip(delivery.mask(text), ACTIVITY_LENGTH)
                  : "[further activity is not kept]"));
    }
  }

  synchronized void addStderr(String text) {
    if (stderr == null) {
      stderr = new StringBuilder();
    }
    // Masked only when it is cut or read, as a secret may come in pieces.
    if (stderr.append(text).length() > 8 * STDERR_LENGTH) {
      stderr = new StringBuilder(stderr());
    }
  }

  synchronized String stderr() {
    String masked = stderr == null ? "" : delivery.mask(stderr.toString());
    return masked.substring(Math.max(0, masked.length() - STDERR_LENGTH));
  }
}
