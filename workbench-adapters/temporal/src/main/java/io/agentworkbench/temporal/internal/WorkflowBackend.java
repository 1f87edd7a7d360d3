package io.agentworkbench.temporal.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.Backend;
import io.agentworkbench.run.ConflictException;
import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.api.enums.v1.TimeoutType;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.failure.TemporalFailure;
import io.temporal.failure.TimeoutFailure;
import io.temporal.workflow.ActivityStub;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The back end in Temporal's terms: a task is a workflow thread, and a request is an activity. */
final class WorkflowBackend implements Backend {
  /** Calls are bounded by the engine's own timeouts, and lost workers are found by heartbeats. */
  private static final Duration NO_LIMIT = Duration.ofDays(365);

  private final Supplier<Wire.Tuning> tuning;
  private final String taskQueue = Workflow.getInfo().getTaskQueue();
  private int pending;
  private boolean checkoutLost;

  WorkflowBackend(Supplier<Wire.Tuning> tuning) {
    this.tuning = tuning;
  }

  @Override
  public Instant now() {
    return Instant.ofEpochMilli(Workflow.currentTimeMillis());
  }

  @Override
  public String uniqueId() {
    return Workflow.randomUUID().toString().substring(0, 13);
  }

  @Override
  public void fork(Runnable task) {
    Async.procedure(task::run);
  }

  @Override
  public void await(BooleanSupplier condition) {
    Workflow.await(condition::getAsBoolean);
  }

  @Override
  public void await(Duration limit, BooleanSupplier condition) {
    Workflow.await(limit, condition::getAsBoolean);
  }

  @Override
  public Runnable schedule(Duration delay, Runnable task) {
    CancellationScope timer =
        Workflow.newDetachedCancellationScope(
            () ->
                Workflow.newTimer(delay)
                    .handle(
                        (nothing, cancelled) -> {
                          if (cancelled == null) {
                            task.run();
                          }
                          return null;
                        }));
    timer.run();
    return timer::cancel;
  }

  @Override
  public boolean applies(String change) {
    return Workflow.getVersion(change, Workflow.DEFAULT_VERSION, 1) == 1;
  }

  @Override
  public boolean historyIsLong() {
    WorkflowInfo info = Workflow.getInfo();
    return info.getHistoryLength() >= tuning.get().historyLimit()
        || info.isContinueAsNewSuggested();
  }

  /** Cancellation does not cut it short. */
  @Override
  public JsonNode ask(Request request) {
    return bounded(
        () ->
            stub(request, false, 5)
                .execute(request.name(), JsonNode.class, request.arguments().toArray()));
  }

  @Override
  public Optional<JsonNode> deliver(Request request, BooleanSupplier cancelled) {
    ActivityStub stub = stub(request, request.runtime().isPresent(), 1);
    return bounded(
        () -> {
          List<Promise<JsonNode>> started = new ArrayList<>();
          CancellationScope scope =
              Workflow.newDetachedCancellationScope(
                  () ->
                      started.add(
                          stub.executeAsync(
                              request.name(), JsonNode.class, request.arguments().toArray())));
          scope.run();
          Promise<JsonNode> receipt = started.getFirst();
          Workflow.await(() -> cancelled.getAsBoolean() || receipt.isCompleted());
          if (!receipt.isCompleted()) {
            scope.cancel();
          }
          try {
            return Optional.of(receipt.get());
          } catch (CanceledFailure | ActivityFailure e) {
            if (e.getCause() instanceof ApplicationFailure || nobodyCame(e)) {
              throw e;
            }
            return Optional.empty();
          }
        });
  }

  /** Keeps the number of activities within Temporal's limit. */
  private <T> T bounded(Supplier<T> activity) {
    Workflow.await(() -> pending < Wire.MOST_PENDING);
    if (checkoutLost) {
      throw lost();
    }
    pending++;
    try {
      return activity.get();
    } catch (ActivityFailure e) {
      checkoutLost |= nobodyCame(e);
      throw checkoutLost
          ? lost()
          : new WorkbenchException(
              e.getCause() instanceof TemporalFailure cause
                  ? cause.getOriginalMessage()
                  : e.toString(),
              e);
    } finally {
      pending--;
    }
  }

  private static boolean nobodyCame(TemporalFailure failure) {
    return failure.getCause() instanceof TimeoutFailure timeout
        && timeout.getTimeoutType() == TimeoutType.TIMEOUT_TYPE_SCHEDULE_TO_START;
  }

  private WorkbenchException lost() {
    return new WorkbenchException(
        "the worker with this run's checkout is lost: none came for "
            + tuning.get().checkoutTimeout().toSeconds()
            + " s. The run will not go on against a different tree. Start a worker with the same workspace and state folder, and resume.");
  }

  private ActivityStub stub(Request request, boolean agent, int attempts) {
    String base = request.runtime().map(tuning.get().runtimeQueues()::get).orElse(taskQueue);
    String queue =
        request
            .checkout()
            .map(id -> Wire.checkoutQueue(base, id))
            .orElse(agent ? Wire.agentQueue(base) : base);
    ActivityOptions.Builder options =
        ActivityOptions.newBuilder()
            .setTaskQueue(queue)
            .setStartToCloseTimeout(NO_LIMIT)
            .setHeartbeatTimeout(tuning.get().heartbeatTimeout())
            .setCancellationType(ActivityCancellationType.WAIT_CANCELLATION_COMPLETED)
            .setRetryOptions(
                RetryOptions.newBuilder()
                    .setMaximumAttempts(attempts)
                    .setDoNotRetry(
                        WorkbenchException.class.getName(), ConflictException.class.getName())
                    .build());
    request
        .checkout()
        .ifPresent(id -> options.setScheduleToStartTimeout(tuning.get().checkoutTimeout()));
    return Workflow.newUntypedActivityStub(options.build());
  }
}
