package io.agentworkbench.temporal.internal;

import static io.temporal.api.enums.v1.WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_COMPLETED;
import static io.temporal.api.enums.v1.WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW;
import static io.temporal.api.enums.v1.WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_RUNNING;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.Backend;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.Signal;
import io.agentworkbench.run.UnknownRunException;
import io.agentworkbench.spi.ArtifactStore;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.workflowservice.v1.DeleteWorkflowExecutionRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowExecutionMetadata;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import io.temporal.common.converter.CodecDataConverter;
import io.temporal.common.converter.DataConverter;
import io.temporal.common.converter.DefaultDataConverter;
import io.temporal.common.converter.JacksonJsonPayloadConverter;
import io.temporal.serviceclient.WorkflowServiceStubs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** A connection to Temporal, and the files and artifacts of its runs. */
public final class Cluster implements Backend.Cluster, AutoCloseable {
  private final WorkflowServiceStubs service;
  private final boolean ownsService;
  private final String taskQueue;
  private final Backend.Folders folders;
  private final ArtifactStore artifacts;
  private final WorkflowClient client;
  private final Requests requests;

  public Cluster(
      WorkflowServiceStubs service,
      boolean ownsService,
      String namespace,
      String taskQueue,
      Path state,
      Optional<ArtifactStore> artifacts) {
    this.service = service;
    this.ownsService = ownsService;
    this.taskQueue = taskQueue;
    folders = Backend.folders(state);
    requests = new Requests(service.getOptions().getTarget());
    this.artifacts = artifacts.orElseGet(folders::artifacts);
    client =
        WorkflowClient.newInstance(
            service,
            WorkflowClientOptions.newBuilder()
                .setNamespace(namespace)
                .setDataConverter(converter(this.artifacts))
                .build());
  }

  static DataConverter converter(ArtifactStore artifacts) {
    return new CodecDataConverter(
        DefaultDataConverter.newDefaultInstance()
            .withPayloadConverterOverrides(new JacksonJsonPayloadConverter(Backend.mapper())),
        List.of(new ByReference(artifacts, ByReference.NO_RUN)));
  }

  public WorkflowClient client() {
    return client;
  }

  String namespace() {
    return client.getOptions().getNamespace();
  }

  public String taskQueue() {
    return taskQueue;
  }

  @Override
  public Backend.Folders folders() {
    return folders;
  }

  @Override
  public ArtifactStore artifacts() {
    return artifacts;
  }

  @Override
  public String name(String checkout) {
    return "Temporal (%s/%.8s)".formatted(namespace(), checkout);
  }

  @Override
  public RunResult<?> result(String runId) {
    return new RemoteRun(this, runId).patientResult(Shape.json());
  }

  /** An id whose only execution was refused holds nothing, and may be used again. */
  public void requireUnused(String runId) {
    Path folder = folders.locate(runId);
    Optional<WorkflowExecutionMetadata> execution = execution(runId);
    if (execution.isPresent() && (isOpen(execution.get()) || !page(runId, 0).events().isEmpty())) {
      throw new ConflictException(
          "There is already a run '" + runId + "'. Resume it, or choose another id.");
    }
    // The new run would take the old one's copy of the workspace for its own starting point.
    if (execution.isEmpty()
        && Objects.requireNonNullElse(folder.toFile().list(), new String[0]).length > 0) {
      throw new ConflictException(
          "The files of an earlier run '"
              + runId
              + "', which this namespace does not have, are in "
              + folder
              + ". Choose another id, or delete that folder.");
    }
  }

  public void submit(String runId, Wire.Submission submission) {
    RunWorkflow stub =
        client.newWorkflowStub(
            RunWorkflow.class,
            WorkflowOptions.newBuilder()
                .setWorkflowId(runId)
                .setTaskQueue(taskQueue)
                // Room to replay a long run on a busy worker, and also the wait for one that died
                // in the middle of a task.
                .setWorkflowTaskTimeout(Duration.ofSeconds(30))
                .build());
    call(
        () -> {
          try {
            return WorkflowClient.start(stub::run, submission);
          } catch (WorkflowExecutionAlreadyStarted e) {
            throw new ConflictException(
                "Run '" + runId + "' has not ended: it goes on by itself, or waits for a reply.");
          }
        });
  }

  public List<String> runIds() {
    return executions("").stream().map(WorkflowExecution::getWorkflowId).distinct().toList();
  }

  private List<WorkflowExecution> executions(String condition) {
    return call(
        () ->
            client
                .listExecutions("WorkflowType = '" + RunWorkflow.TYPE + "'" + condition)
                .map(WorkflowExecutionMetadata::getExecution)
                .toList());
  }

  @Override
  public boolean open(String runId) {
    return execution(runId).filter(Cluster::isOpen).isPresent();
  }

  private static boolean isOpen(WorkflowExecutionMetadata execution) {
    return execution.getStatus() == WORKFLOW_EXECUTION_STATUS_RUNNING
        || execution.getStatus() == WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW;
  }

  private Optional<WorkflowExecutionMetadata> execution(String runId) {
    return call(
        () -> {
          WorkflowExecutionMetadata latest;
          try {
            latest = client.newUntypedWorkflowStub(runId).describe();
          } catch (WorkflowNotFoundException e) {
            return Optional.empty();
          }
          if (!latest.getWorkflowType().equals(RunWorkflow.TYPE)) {
            throw new ConflictException(
                "'"
                    + runId
                    + "' is the id of another program's workflow, of the type "
                    + latest.getWorkflowType()
                    + ". Use another id.");
          }
          return Optional.of(latest);
        });
  }

  private WorkflowExecutionMetadata required(String runId) {
    return execution(runId)
        .orElseThrow(
            () ->
                new UnknownRunException(
                    "Temporal has no run '"
                        + runId
                        + "'. Check the id, the address and the namespace."));
  }

  /** The next events. A run that has ended is read from its result, which needs no worker. */
  Wire.Page page(String runId, long after) {
    WorkflowExecutionMetadata execution = required(runId);
    if (execution.getStatus() == WORKFLOW_EXECUTION_STATUS_COMPLETED) {
      Wire.Page all = call(() -> client.newUntypedWorkflowStub(runId).getResult(Wire.Page.class));
      return new Wire.Page(
          all.events().stream().skip(after).toList(), false, all.accepted(), false, all.refusal());
    }
    Wire.Page page = askWorker(execution, run -> run.events(after), "so the run cannot be read.");
    return isOpen(execution)
        ? page
        : new Wire.Page(page.events(), page.more(), true, false, List.of());
  }

  private <T> T askWorker(
      WorkflowExecutionMetadata execution, Function<RunWorkflow, T> request, String consequence) {
    String runId = execution.getExecution().getWorkflowId();
    return requests.send(
        () -> request.apply(client.newWorkflowStub(RunWorkflow.class, runId)),
        "No worker of the task queue '%s' answered for run '%s', %s Start one that has its workflow."
            .formatted(execution.getTaskQueue(), runId, consequence));
  }

  /** The run's events so far, to ask about. */
  public Backend.Run read(String runId) {
    Backend.Run run = Backend.run(runId);
    events(runId, 0).forEach(run::add);
    return run;
  }

  public List<RunEvent> events(String runId, long after) {
    List<RunEvent> events = new ArrayList<>();
    Wire.Page page;
    do {
      page = page(runId, after + events.size());
      events.addAll(Wire.read(runId, page.events()));
    } while (page.more());
    return events;
  }

  public void reply(String runId, String question, Reply reply) {
    WorkflowExecutionMetadata execution = required(runId);
    String refusal =
        isOpen(execution)
            ? askWorker(
                execution, run -> run.reply(question, reply), "so the reply may or may not count.")
            : "Run '" + runId + "' has ended. Resume it before you reply.";
    if (!refusal.isEmpty()) {
      // Only its text has come over the wire. The same rules give the refusal its type.
      read(runId).requireTakes(question, reply, Instant.now());
      throw new ConflictException(refusal);
    }
  }

  public int steer(String runId, String by, String text) {
    WorkflowExecutionMetadata execution = required(runId);
    int number =
        isOpen(execution)
            ? askWorker(execution, run -> run.steer(by, text), "so the note may or may not count.")
            : 0;
    if (number == 0) {
      // The same rules say why it was refused.
      read(runId).requireTakesNote(text);
      throw new ConflictException(
          "Run '"
              + runId
              + "' is not open, and the note was not recorded. Resume it with the note.");
    }
    return number;
  }

  public boolean signal(String runId, String name, JsonNode value, String key) {
    WorkflowExecutionMetadata execution = required(runId);
    Wire.Receipt receipt = new Wire.Receipt(false, "Run '" + runId + "' has ended.");
    try {
      if (isOpen(execution)) {
        receipt =
            askWorker(
                execution,
                run -> run.signal(name, value, key),
                "so the signal may or may not count. With a key it can be sent again.");
      }
    } catch (WorkbenchException e) {
      // Unless the run has ended meanwhile.
      if (e instanceof Requests.Unreachable || open(runId)) {
        throw e;
      }
    }
    // Only a refusal's text has come over the wire. The same rules give it its type.
    if (!receipt.refusal().isEmpty()
        && read(runId).takes(new Signal(name, key, value, Instant.now()))) {
      throw new WorkbenchException(receipt.refusal());
    }
    return receipt.first();
  }

  public void cancel(String runId) {
    required(runId);
    call(
        () -> {
          try {
            client.newWorkflowStub(RunWorkflow.class, runId).cancel();
            return true;
          } catch (WorkflowNotFoundException ended) {
            return false;
          }
        });
  }

  /** Removes all executions of a run, and then its large values, artifacts and files. */
  void delete(String runId) {
    // Temporal's index may not have the latest one yet.
    Set<WorkflowExecution> all = new LinkedHashSet<>(List.of(required(runId).getExecution()));
    all.addAll(executions(" AND WorkflowId = '" + runId + "'"));
    for (WorkflowExecution execution : all) {
      call(
          () ->
              service
                  .blockingStub()
                  .deleteWorkflowExecution(
                      DeleteWorkflowExecutionRequest.newBuilder()
                          .setNamespace(namespace())
                          .setWorkflowExecution(execution)
                          .build()));
    }
    try {
      artifacts.delete(runId);
      folders.remove(runId);
    } catch (IOException e) {
      throw new WorkbenchException("The files of run '" + runId + "' cannot be deleted: " + e, e);
    }
  }

  public <T> T call(Supplier<T> request) {
    return requests.toServer(request);
  }

  @Override
  public void close() {
    if (ownsService) {
      service.shutdownNow();
    }
  }
}
