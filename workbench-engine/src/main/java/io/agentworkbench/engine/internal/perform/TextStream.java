package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.engine.internal.interpreter.Call;
import io.agentworkbench.run.AgentText;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;

/** One delivery's text on its way to the listeners. What may begin a secret waits for the rest. */
final class TextStream {
  private final Scene scene;
  private final Call call;
  private final CallSecrets secrets;
  private final ReentrantLock lock = new ReentrantLock();
  private String held = "";
  private long offset;
  private boolean ended;

  TextStream(Scene scene, Call call, CallSecrets secrets) {
    this.scene = scene;
    this.call = call;
    this.secrets = secrets;
  }

  void add(String piece) {
    lock.lock();
    try {
      if (!ended) {
        held += piece;
        int settled = secrets.settledLength(held);
        // Half a character would not survive a listener's encoding.
        send(
            settled > 0 && Character.isHighSurrogate(held.charAt(settled - 1))
                ? settled - 1
                : settled);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Without an answer, what is held stays back: the stream may have broken inside a secret. */
  void end(Optional<String> answer) {
    lock.lock();
    try {
      if (!ended && answer.isPresent()) {
        if (offset == 0 && held.isEmpty()) {
          held = answer.get();
        }
        send(held.length());
      }
      ended = true;
    } finally {
      lock.unlock();
    }
  }

  private void send(int length) {
    if (length > 0) {
      String text = secrets.mask(held.substring(0, length));
      held = held.substring(length);
      scene.text(new AgentText(scene.runId(), call.step(), call.id(), offset, text));
      offset += text.length();
    }
  }
}
