package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.spi.CallContext;
import java.io.IOException;
import java.util.Map;

/** A call's context for a command, which is confined whichever step runs it. */
record CommandContext(Delivery call, boolean check) implements CallContext {
  @Override
  public Process launch(ProcessBuilder process) throws IOException {
    if (check) {
      // Nobody is watching, so no test runner must wait.
      process.environment().put("CI", "true");
    }
    return call.confined(process);
  }

  @Override
  public String runId() {
    return call.runId();
  }

  @Override
  public String step() {
    return call.step();
  }

  @Override
  public String idempotencyKey() {
    return call.idempotencyKey();
  }

  @Override
  public void activity(String text) {
    call.activity(text);
  }

  @Override
  public void stderr(String text) {
    call.stderr(text);
  }

  @Override
  public Map<String, String> labels() {
    return call.labels();
  }
}
