package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.spi.CallContext;
import java.io.IOException;

/**
 * A call's context that tells its processes that nobody is watching, so that no test runner waits.
 */
record CheckContext(CallContext call) implements CallContext {
  @Override
  public Process launch(ProcessBuilder process) throws IOException {
    process.environment().put("CI", "true");
    return call.launch(process);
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
}
