package io.agentworkbench.temporal.internal;

import com.google.common.base.Throwables;
import io.agentworkbench.WorkbenchException;
import io.grpc.Context;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.client.WorkflowException;
import io.temporal.payload.codec.PayloadCodecException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Sends requests to one server within a time limit, and puts failures in the user's words. */
record Requests(String address) {
  /**
   * The SDK would try for over a minute. This leaves room for the 5 s that the server first gives a
   * run's last worker, and for another to replay the run.
   */
  private static final Duration LIMIT = Duration.ofSeconds(15);

  private static final Set<Status.Code> REFUSALS =
      Set.of(
          Status.Code.NOT_FOUND,
          Status.Code.INVALID_ARGUMENT,
          Status.Code.PERMISSION_DENIED,
          Status.Code.UNAUTHENTICATED);
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, Thread.ofVirtual().factory());

  /** A failure that may pass: the server or all workers are away. */
  static final class Unreachable extends WorkbenchException {
    private static final long serialVersionUID = 1;

    Unreachable(String message, Throwable cause) {
      super(message, cause);
    }
  }

  <T> T toServer(Supplier<T> request) {
    return send(
        request,
        "Temporal at "
            + address
            + " did not answer. Check the address, and that it runs. Check any TLS settings too.");
  }

  /** {@code silence} says what it means if no answer comes. */
  <T> T send(Supplier<T> request, String silence) {
    try (Context.CancellableContext limited =
        Context.current().withDeadlineAfter(LIMIT.toMillis(), TimeUnit.MILLISECONDS, TIMER)) {
      Context outer = limited.attach();
      try {
        return request.get();
      } finally {
        limited.detach(outer);
      }
    } catch (WorkflowException | StatusRuntimeException | PayloadCodecException e) {
      throw explain(e, silence);
    }
  }

  private WorkbenchException explain(RuntimeException failure, String silence) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof PayloadCodecException) {
        return new WorkbenchException(String.valueOf(cause.getMessage()), failure);
      }
    }
    Status status = Status.fromThrowable(failure);
    if (REFUSALS.contains(status.getCode())) {
      return new WorkbenchException(
          "Temporal at " + address + " refused: " + status.getDescription(), failure);
    }
    return new Unreachable(
        status.getCode() == Status.Code.DEADLINE_EXCEEDED
            ? silence
            : silence + " (" + Throwables.getRootCause(failure).getMessage() + ")",
        failure);
  }
}
