package io.agentworkbench.temporal.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.engine.Backend;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityInfo;
import io.temporal.activity.DynamicActivity;
import io.temporal.client.ActivityCompletionException;
import io.temporal.client.ActivityCompletionFailureException;
import io.temporal.common.converter.EncodedValues;
import java.util.Objects;
import java.util.stream.IntStream;

/** Hands every activity to the engine, and sends heartbeats meanwhile. */
public record RunActivities(Backend.Worker worker) implements DynamicActivity {
  @Override
  public JsonNode execute(EncodedValues arguments) {
    ActivityInfo info = Activity.getExecutionContext().getInfo();
    return worker.serve(
        Objects.requireNonNull(info.getWorkflowRunId()),
        info.getActivityType(),
        IntStream.range(0, arguments.getSize())
            .mapToObj(i -> arguments.get(i, JsonNode.class))
            .toList(),
        RunActivities::beat);
  }

  private static boolean beat() {
    try {
      Activity.getExecutionContext().heartbeat(true);
      return true;
    } catch (ActivityCompletionFailureException serverUnreachable) {
      // The call goes on. If the server gives it up meanwhile, a later heartbeat says so.
      return true;
    } catch (ActivityCompletionException cancelledOrGivenUp) {
      return false;
    }
  }
}
