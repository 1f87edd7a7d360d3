package io.agentworkbench.temporal.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.Backend;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hosts the engine's driver in a Temporal workflow. */
public final class RunWorkflowImpl implements RunWorkflow {
  private static final int PAGE = 2_000;

  private final Backend.Execution execution;
  private Wire.@Nullable Tuning tuning;
  private boolean cancelled;
  private boolean ended;

  public RunWorkflowImpl(Backend.Worker worker) {
    execution =
        worker.execution(
            Workflow.getInfo().getWorkflowId(), new WorkflowBackend(() -> requireNonNull(tuning)));
  }

  @Override
  public Wire.Page run(Wire.Submission submission) {
    tuning = submission.tuning();
    Wire.read(Workflow.getInfo().getWorkflowId(), submission.history()).forEach(execution::add);
    if (submission.cancelled()) {
      cancel();
    }
    // Temporal's own cancellation would end every wait at once, before the agents are stopped.
    CancellationScope.current()
        .getCancellationRequest()
        .thenApply(
            why -> {
              cancel();
              return why;
            });
    List<DefinitionException.Problem> refusal = new ArrayList<>();
    Workflow.newDetachedCancellationScope(
            () -> {
              try {
                drive(submission);
              } catch (DefinitionException e) {
                refusal.addAll(e.problems());
              } catch (WorkbenchException e) {
                refusal.add(
                    new DefinitionException.Problem(
                        "", "Temporal", String.valueOf(e.getMessage())));
              }
            })
        .run();
    ended = true;
    return new Wire.Page(
        Wire.entries(execution.events()), false, refusal.isEmpty(), false, refusal);
  }

  private void drive(Wire.Submission submission) {
    Wire.Tuning asked = submission.tuning();
    Optional<Backend.Opening> next =
        execution.drive(
            submission.toOpening(),
            asked.runtimeQueues(),
            workers ->
                asked.concurrency() > 0
                    ? asked.concurrency()
                    : Math.min(workers, Wire.MOST_PENDING));
    if (next.isPresent()) {
      // The next execution resumes from the events, as a process would from its journal.
      Workflow.await(Workflow::isEveryHandlerFinished);
      Workflow.continueAsNew(Wire.Submission.of(next.get(), asked, execution.events(), cancelled));
    }
  }

  @Override
  public RunStatus status() {
    if (execution.events().isEmpty()) {
      return busy() ? RunStatus.RUNNING : RunStatus.FAILED;
    }
    return execution.result(Shape.json(), busy()).status();
  }

  private boolean busy() {
    return !ended && !execution.resting();
  }

  @Override
  public Wire.Page events(long after) {
    List<RunEvent> all = execution.events();
    int from = (int) Math.min(after, all.size());
    int to = Math.min(from + PAGE, all.size());
    return new Wire.Page(
        Wire.entries(all.subList(from, to)),
        to < all.size(),
        execution.accepted(),
        busy(),
        List.of());
  }

  @Override
  public String reply(String question, Reply reply) {
    Workflow.await(() -> execution.accepted() || ended);
    try {
      execution.answer(question, reply);
      return "";
    } catch (WorkbenchException refused) {
      return String.valueOf(refused.getMessage());
    }
  }

  @Override
  public int steer(String by, String text) {
    Workflow.await(() -> execution.accepted() || ended);
    try {
      return ended ? 0 : execution.steer(by, text);
    } catch (WorkbenchException refused) {
      return 0;
    }
  }

  @Override
  public Wire.Receipt signal(String name, JsonNode value, String key) {
    Workflow.await(() -> execution.accepted() || ended);
    try {
      return new Wire.Receipt(execution.signal(name, value, key), "");
    } catch (WorkbenchException refused) {
      return new Wire.Receipt(false, String.valueOf(refused.getMessage()));
    }
  }

  @Override
  public void cancel() {
    cancelled = true;
    execution.cancel();
  }
}
