package io.agentworkbench.agents.internal;

import io.agentworkbench.agent.Usage;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Sorts one program's failures into fatal, transient and the call's own, and words each as a
 * sentence with its remedy.
 *
 * @param title the program, as a sentence names it
 * @param install how to get it
 * @param signIn how to give it credentials
 */
record Faults(String title, String install, String signIn) {
  /** Why a program could not answer. */
  enum Cause {
    LIMIT,
    CREDENTIALS,
    SESSION,
    MODEL,
    PASSING
  }

  private static final int EXCERPT = 400;
  private static final Pattern STATUS =
      Pattern.compile("(?i)(?:^|status:? |API Error: |\"code\": ?)([45]\\d\\d)\\b");
  private static final Pattern THROTTLE = Pattern.compile("(?i)not your usage limit");
  private static final Pattern SPENT =
      Pattern.compile(
          "(?i)usage limit|you.ve (hit|reached) your|hit your .{0,20}limit|credit balance|insufficient.(quota|balance|credits)"
              + "|quota exceeded\\. check|daily quota|out of (extra usage|usage|credits)|spend.(cap|limit)|requires usage credits"
              + "|seat type doesn.t include|usage allocation has been disabled|to use codex with your chatgpt plan");
  private static final Pattern CREDENTIALS =
      Pattern.compile(
          "(?i)not logged in|(no|invalid|incorrect) api.key|api key (is missing|not valid)"
              + "|authentication (required|failed)|run /login|missing environment variable"
              + "|(log|sign) in again|oauth (session|token).{0,20}(expired|revoked)|failed to authenticate");
  private static final Pattern MODEL =
      Pattern.compile(
          "(?i)model_not_found|(unknown|invalid) model|requested entity was not found"
              + "|\\bmodels?\\b(?! metadata).{0,100}(not found|not exist|is not supported when)");
  private static final Pattern PASSING =
      Pattern.compile(
          "(?i)overloaded|high demand|at capacity|rate.?limit|timed out|connection|unable to connect"
              + "|ECONN|socket|fetch failed|stream disconnected|error sending request");
  private static final Pattern SESSION =
      Pattern.compile(
          "(?i)no (session|conversation|rollout|saved session) found|invalid session|session not found");

  /** The HTTP status that a program's prose mentions, or 0. */
  static int statusIn(String message) {
    Matcher status = STATUS.matcher(message);
    return status.find() ? Integer.parseInt(status.group(1)) : 0;
  }

  /** The end of a long output, on one line. */
  static String ending(String output) {
    String line = output.strip().replaceAll("\\s+", " ");
    // Cut between words, since half of a key would no longer be recognised and masked.
    int space = line.indexOf(' ', line.length() - EXCERPT);
    if (line.length() <= EXCERPT) {
      return line;
    }
    return "..." + line.substring(space < 0 ? line.length() - EXCERPT : space);
  }

  /** A failure that the program reported. Without a status, 0, the message alone decides. */
  AgentException reported(int status, String message, Usage usage) {
    return reported(Optional.empty(), status, message, usage);
  }

  /** The same with the cause that the program named, which counts for more than its wording. */
  AgentException reported(Optional<Cause> named, int status, String message, Usage usage) {
    return recognised(named, status == 0 ? statusIn(message) : status, message, usage)
        .orElseGet(() -> failure(Kind.CALL, "failed: " + ending(message), usage));
  }

  /** The program ended without its closing event. */
  AgentException unfinished(Exit exit, boolean started, Usage usage) {
    if (started || exit.signalled()) {
      return failure(Kind.CALL, "ended before it had answered (" + exit + ").", usage);
    }
    return recognised(Optional.empty(), 0, exit.stderr(), usage)
        .orElseGet(
            () ->
                failure(
                    Kind.FATAL,
                    "did not start (%s): check the settings 'program' and 'arguments', or %s."
                        .formatted(exit, install),
                    usage));
  }

  AgentException cutShort(Usage usage) {
    return failure(Kind.CALL, "ran out of output tokens: ask for a shorter answer.", usage);
  }

  AgentException failure(Kind kind, String predicate, Usage usage) {
    return new AgentException(kind, title + " " + predicate, usage);
  }

  AgentException failure(Kind kind, String predicate) {
    return failure(kind, predicate, Usage.unknown());
  }

  /** The cause that an HTTP status, or 0, and a message point to. */
  static Optional<Cause> causeOf(int status, String message) {
    if (THROTTLE.matcher(message).find()) {
      return Optional.of(Cause.PASSING);
    }
    if (status == 402 || SPENT.matcher(message).find()) {
      return Optional.of(Cause.LIMIT);
    }
    if (status == 401 || status == 403 || CREDENTIALS.matcher(message).find()) {
      return Optional.of(Cause.CREDENTIALS);
    }
    if (SESSION.matcher(message).find()) {
      return Optional.of(Cause.SESSION);
    }
    if (status == 404 || MODEL.matcher(message).find()) {
      return Optional.of(Cause.MODEL);
    }
    boolean passing =
        status == 408
            || status == 429
            || status >= 500
            || (status == 0 && PASSING.matcher(message).find());
    return Optional.of(Cause.PASSING).filter(unused -> passing);
  }

  private Optional<AgentException> recognised(
      Optional<Cause> named, int status, String message, Usage usage) {
    // Programs name a spent limit and a passing one alike, so there the wording has the last word.
    return named
        .filter(cause -> cause != Cause.PASSING)
        .or(() -> causeOf(status, message))
        .or(() -> named)
        .map(cause -> failure(cause, status, message, usage));
  }

  private AgentException failure(Cause cause, int status, String message, Usage usage) {
    String line = ending(message.strip().lines().findFirst().orElse(""));
    String said =
        status == 0 || line.contains(String.valueOf(status))
            ? line
            : "HTTP " + status + ": " + line;
    AgentException failure =
        switch (cause) {
          case LIMIT ->
              failure(
                  Kind.FATAL,
                  "has reached a usage limit ("
                      + said
                      + "): raise it or wait for it to reset, then resume the run.",
                  usage);
          case CREDENTIALS ->
              failure(
                  Kind.FATAL, "has no valid credentials (" + said + "): " + signIn + ".", usage);
          case SESSION ->
              failure(
                  Kind.CALL,
                  "no longer has the session to continue ("
                      + said
                      + "): resume the run from the step that began it.",
                  usage);
          case MODEL ->
              failure(
                  Kind.FATAL,
                  "cannot use that model ("
                      + said
                      + "): correct the model in the role's route or in the runtime's settings.",
                  usage);
          case PASSING ->
              failure(
                  Kind.TRANSIENT,
                  "got no answer from its model ("
                      + said
                      + "): try again later, or check the network and the provider's status.",
                  usage);
        };
    return cause == Cause.LIMIT || cause == Cause.PASSING
        ? RetryTimes.in(message).map(failure::withRetryAfter).orElse(failure)
        : failure;
  }
}
