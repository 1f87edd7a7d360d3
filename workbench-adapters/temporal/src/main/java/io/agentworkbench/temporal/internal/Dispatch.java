package io.agentworkbench.temporal.internal;

import com.google.common.collect.Sets;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.interpreter.Roster;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.spi.Capability;
import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.api.enums.v1.TimeoutType;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.failure.TemporalFailure;
import io.temporal.failure.TimeoutFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** Sends each activity to the right task queue, and keeps their number within Temporal's limit. */
final class Dispatch {
  /** Calls are bounded by the engine's own timeouts, and lost workers are found by heartbeats. */
  private static final Duration NO_LIMIT = Duration.ofDays(365);

  private final WorkflowScheduler scheduler;
  private final Wire.Tuning tuning;
  private final String taskQueue = Workflow.getInfo().getTaskQueue();
  private Optional<String> checkout = Optional.empty();
  private int pending;
  private boolean checkoutLost;

  Dispatch(WorkflowScheduler scheduler, Wire.Tuning tuning) {
    this.scheduler = scheduler;
    this.tuning = tuning;
  }

  /** From now on everything goes to workers that have this checkout. */
  void bind(Optional<String> checkout) {
    this.checkout = checkout;
  }

  boolean historyIsLong() {
    WorkflowInfo info = Workflow.getInfo();
    return info.getHistoryLength() >= tuning.historyLimit() || info.isContinueAsNewSuggested();
  }

  /** What the run's workers have, with the runtimes of other queues added. */
  Wire.WorkerFacts describe() {
    Wire.WorkerFacts main = ask(RunActivities::describe);
    Map<String, Roster.RuntimeFacts> runtimes = new TreeMap<>(main.roster().runtimes());
    new TreeMap<>(tuning.runtimeQueues())
        .forEach(
            (runtime, queue) -> {
              Roster.RuntimeFacts facts =
                  ask(queue, RunActivities::describe).roster().runtimes().get(runtime);
              if (facts == null) {
                throw new WorkbenchException(
                    "the workers of the task queue '"
                        + queue
                        + "' have no runtime '"
                        + runtime
                        + "'. Add it to them, or name another queue.");
              }
              runtimes.put(runtime, facts);
            });
    // No worker has been chosen when a prompt is written, so skills are always inlined.
    runtimes.replaceAll(
        (name, facts) ->
            new Roster.RuntimeFacts(
                Sets.difference(facts.capabilities(), Set.of(Capability.SKILLS)), facts.family()));
    Roster roster = main.roster();
    return new Wire.WorkerFacts(
        new Roster(roster.defaultRuntime(), runtimes, roster.roles(), roster.tools()),
        main.limits(),
        main.concurrency(),
        main.workspace(),
        main.checkout(),
        main.definitions(),
        main.refused());
  }

  /** Runs an activity that is safe to repeat. Cancellation does not cut it short. */
  <T> T ask(Function<RunActivities, T> activity) {
    return ask(queue(taskQueue, false), activity);
  }

  private <T> T ask(String queue, Function<RunActivities, T> activity) {
    return bounded(() -> activity.apply(stub(queue, 5)));
  }

  /** Makes a call once. Empty if its worker was lost, or it was cancelled before any took it. */
  Optional<Wire.Receipt> deliver(Wire.Order order, Optional<String> runtime) {
    RunActivities stub =
        stub(
            queue(runtime.map(tuning.runtimeQueues()::get).orElse(taskQueue), runtime.isPresent()),
            1);
    return bounded(
        () -> {
          List<Promise<Wire.Receipt>> started = new ArrayList<>();
          CancellationScope scope =
              Workflow.newDetachedCancellationScope(
                  () -> started.add(Async.function(stub::deliver, order)));
          scope.run();
          Promise<Wire.Receipt> receipt = started.getFirst();
          if (!scheduler.until(receipt::isCompleted)) {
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
            + Texts.duration(tuning.checkoutTimeout())
            + ". The run will not go on against a different tree. Start a worker with the same workspace and state folder, and resume.");
  }

  private String queue(String base, boolean agent) {
    return checkout
        .map(id -> Wire.checkoutQueue(base, id))
        .orElse(agent ? Wire.agentQueue(base) : base);
  }

  private RunActivities stub(String queue, int attempts) {
    ActivityOptions.Builder options =
        ActivityOptions.newBuilder()
            .setTaskQueue(queue)
            .setStartToCloseTimeout(NO_LIMIT)
            .setHeartbeatTimeout(tuning.heartbeatTimeout())
            .setCancellationType(ActivityCancellationType.WAIT_CANCELLATION_COMPLETED)
            .setRetryOptions(
                RetryOptions.newBuilder()
                    .setMaximumAttempts(attempts)
                    .setDoNotRetry(WorkbenchException.class.getName())
                    .build());
    checkout.ifPresent(id -> options.setScheduleToStartTimeout(tuning.checkoutTimeout()));
    return Workflow.newActivityStub(RunActivities.class, options.build());
  }
}
