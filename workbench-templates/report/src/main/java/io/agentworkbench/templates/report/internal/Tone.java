package io.agentworkbench.templates.report.internal;

import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.RunStatus;

/** What a state means to the reader. Each has a colour and a sign in the style sheet. */
public enum Tone {
  GOOD,
  BUSY,
  IDLE,
  WAIT,
  WARN,
  BAD;

  public static Tone of(RunStatus status) {
    return switch (status) {
      case COMPLETED -> GOOD;
      case RUNNING -> BUSY;
      case WAITING -> WAIT;
      case BLOCKED -> WARN;
      case FAILED -> BAD;
      case SUSPENDED, CANCELLED -> IDLE;
    };
  }

  public String css() {
    return PlainText.words(this);
  }
}
