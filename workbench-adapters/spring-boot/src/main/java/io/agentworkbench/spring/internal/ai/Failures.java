package io.agentworkbench.spring.internal.ai;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/**
 * Sorts what a model throws. Each provider's client has exceptions of its own, but all begin their
 * messages with the HTTP status.
 */
record Failures(String runtime) {
  private static final Pattern STATUS = Pattern.compile("^(?:HTTP |\\[)?([45]\\d\\d)\\b");
  // Neither a new prompt nor a pause helps, whatever the status.
  private static final Pattern SPENT =
      Pattern.compile(
          "(?i)insufficient.(quota|balance|credits)|current quota|credit balance|usage limit");
  private static final Pattern KEY = Pattern.compile("\\b(sk-|AIza)[\\w*-]{6,}");

  /** A stream that ended before its answer did. */
  static final class CutShort extends RuntimeException {
    private static final long serialVersionUID = 1;

    CutShort() {
      super("its stream ended before the answer did");
    }
  }

  AgentException of(Kind kind, String predicate, Usage usage) {
    return new AgentException(kind, "The runtime '" + runtime + "' " + predicate + ".", usage);
  }

  AgentException sort(RuntimeException failure, Usage usage, boolean begun)
      throws InterruptedException {
    List<Throwable> causes = Throwables.getCausalChain(failure);
    if (Thread.interrupted() || causes.stream().anyMatch(InterruptedException.class::isInstance)) {
      throw new InterruptedException();
    }
    Throwable telling =
        causes.stream().filter(cause -> status(cause) > 0).findFirst().orElse(failure);
    int status = status(telling);
    String said =
        Ascii.truncate(
            KEY.matcher(String.valueOf(telling.getMessage()))
                .replaceAll("***")
                .replaceAll("\\s+", " "),
            400,
            "...");
    if (status == 402 || SPENT.matcher(said).find()) {
      return of(
          Kind.FATAL,
          "has reached a usage limit (" + said + "): raise it, then resume the run",
          usage);
    }
    if (status == 401 || status == 403 || status == 404) {
      return of(
          Kind.FATAL,
          "was refused (" + said + "): check the key, the model and the base URL under spring.ai",
          usage);
    }
    boolean lost =
        begun
            || causes.stream()
                .anyMatch(
                    cause ->
                        cause instanceof IOException
                            || cause instanceof TimeoutException
                            || cause instanceof CutShort);
    return status == 408 || status == 429 || status >= 500 || (status == 0 && lost)
        ? of(Kind.TRANSIENT, "got no answer from its model (" + said + "): try again later", usage)
        : of(Kind.CALL, "failed: " + said, usage);
  }

  private static int status(Throwable cause) {
    var status = STATUS.matcher(String.valueOf(cause.getMessage()));
    return status.find() ? Integer.parseInt(status.group(1)) : 0;
  }
}
