package io.agentworkbench.engine.internal.local;

import io.agentworkbench.Shape;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.run.RunResult;

/** A host's hold on one session of a run. */
record LocalHandle<O>(Sessions sessions, String runId, Shape<O> output, Session session)
    implements RunHandle<O> {
  @Override
  public RunResult<O> await() {
    session.await();
    if (session.displaced()) {
      sessions.await(runId);
    }
    return result();
  }

  @Override
  public RunResult<O> result() {
    return session.displaced() ? sessions.stored(runId, output) : session.picture(output);
  }

  @Override
  public void cancel() {
    sessions.cancel(runId);
  }

  @Override
  public int steer(String by, String text) {
    return sessions.steer(runId, by, text);
  }
}
