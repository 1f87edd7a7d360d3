package io.agentworkbench.temporal.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Reply;
import io.agentworkbench.run.RunStatus;
import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** One Workbench run, as a Temporal workflow whose id is the run's. */
@WorkflowInterface
public interface RunWorkflow {
  String TYPE = "WorkbenchRun";

  /** Drives the run until it ends, and gives all its events. */
  @WorkflowMethod(name = TYPE)
  Wire.Page run(Wire.Submission submission);

  /** The run's status, for Temporal's own tools. */
  @QueryMethod
  RunStatus status();

  @QueryMethod
  Wire.Page events(long after);

  /** Gives why the reply was refused, or nothing if it was recorded. */
  @UpdateMethod
  String reply(String question, Reply reply);

  /** Gives the note's number, or 0 if it was refused. */
  @UpdateMethod
  int steer(String by, String text);

  @UpdateMethod
  Wire.Receipt signal(String name, JsonNode value, String key);

  @SignalMethod
  void cancel();
}
