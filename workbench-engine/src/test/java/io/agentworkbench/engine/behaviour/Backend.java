package io.agentworkbench.engine.behaviour;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.util.List;

/** What the behaviour tests need of a back end, so that each back end runs the same tests. */
public interface Backend extends AutoCloseable {
  WorkbenchClient client();

  /** Starts the one workflow that the back end was made for. */
  default <I, O> RunHandle<O> start(Workflow<I, O> workflow, I input) {
    return client().start(workflow, input);
  }

  /** Replies, and waits until the run has ended or rests again. */
  default RunResult<JsonNode> answer(Question question, Reply reply) {
    client().answer(question.runId(), question.id(), reply);
    return client().await(question.runId());
  }

  default List<RunEvent> events(String runId) {
    return client().events(runId, 0);
  }

  default byte[] artifact(String runId, String path) {
    return client().artifact(runId, path);
  }

  @Override
  void close();

  static Backend embedded(WorkbenchBuilder builder, Workflow<?, ?> registered) {
    Workbench workbench = builder.register(registered).build();
    return new Backend() {
      @Override
      public WorkbenchClient client() {
        return workbench;
      }

      @Override
      public void close() {
        workbench.close();
        workbench.runs().stream()
            .filter(run -> run.status() != RunStatus.RUNNING)
            .forEach(run -> workbench.delete(run.runId()));
      }
    };
  }
}
