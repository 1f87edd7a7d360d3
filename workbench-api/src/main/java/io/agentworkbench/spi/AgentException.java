package io.agentworkbench.spi;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Usage;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A failed agent call. The message should say what happened and how to mend it, and hold no key.
 */
public final class AgentException extends WorkbenchException {
  private static final long serialVersionUID = 1;

  /** What the engine does about it. */
  public enum Kind {
    /** The step fails; its siblings go on. */
    CALL,
    /**
     * The call is made again after a pause, or the run stops: overload, a rate limit, a lost
     * connection.
     */
    TRANSIENT,
    /**
     * The next route is tried, or the run stops: bad credentials, a usage limit, no such program.
     */
    FATAL
  }

  private final Kind kind;
  private final transient @Nullable Usage usage;
  private final @Nullable Duration retryAfter;
  private final @Nullable String session;

  /** A failure whose usage is unknown. */
  public AgentException(Kind kind, String message) {
    this(kind, message, Usage.unknown());
  }

  /** A failure that another exception caused. */
  public AgentException(Kind kind, String message, Throwable cause) {
    this(kind, message);
    initCause(cause);
  }

  /** A failure that cost something all the same. */
  public AgentException(Kind kind, String message, Usage usage) {
    this(kind, message, usage, null, null);
  }

  private AgentException(
      Kind kind,
      String message,
      Usage usage,
      @Nullable Duration retryAfter,
      @Nullable String session) {
    super(message);
    this.kind = kind;
    this.usage = usage;
    this.retryAfter = retryAfter;
    this.session = session;
  }

  /**
   * A copy that says how long the service wants to be left alone, as by {@code Retry-After} or the
   * reset of a usage limit. With it, a fatal failure is waited out too, if no other route answers.
   */
  public AgentException withRetryAfter(Duration wait) {
    return copy(getMessage(), wait.isNegative() ? Duration.ZERO : wait, session);
  }

  /**
   * A copy that names the session which holds the work done so far. It comes back as {@link
   * AgentRequest#unfinishedSession}.
   */
  public AgentException withSession(String session) {
    return copy(getMessage(), retryAfter, session);
  }

  /** A copy in other words. */
  public AgentException withMessage(String message) {
    return copy(message, retryAfter, session);
  }

  private AgentException copy(
      @Nullable String message, @Nullable Duration wait, @Nullable String unfinished) {
    AgentException copy =
        new AgentException(kind, String.valueOf(message), usage(), wait, unfinished);
    copy.initCause(getCause());
    copy.setStackTrace(getStackTrace());
    return copy;
  }

  /** What the engine does about it. */
  public Kind kind() {
    return kind;
  }

  /** What the failed call used, which counts towards the run's limits. */
  public Usage usage() {
    return usage == null ? Usage.unknown() : usage;
  }

  /** How long to wait before the next try, if the service said. */
  public Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }

  /** The session in which the call can go on, if it had got anywhere. */
  public Optional<String> session() {
    return Optional.ofNullable(session);
  }
}
