package io.agentworkbench.agents.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What Claude Code's events say of its model's service. */
final class ClaudeService {
  private static final Faults FAULTS = ClaudeCode.FAULTS;

  /** A wait that is not worth a new start of the program. */
  private static final Duration BRIEF = Duration.ofSeconds(10);

  /** The minute that the program sits out by itself, and its jitter. */
  private static final Duration OWN_LONGEST = Duration.ofSeconds(75);

  private Optional<Faults.Cause> cause = Optional.empty();
  private Optional<Instant> reset = Optional.empty();
  private Optional<Duration> lastWait = Optional.empty();

  void limit(JsonNode info) {
    boolean blocks =
        info.path("status").asText().equals("rejected") && !info.path("isUsingOverage").asBoolean();
    reset =
        Optional.of(info.path("resetsAt"))
            .filter(time -> blocks && time.isNumber())
            .map(time -> Instant.ofEpochSecond(time.asInt()));
  }

  /** Takes in a message of the main agent, which is an answer or stands for an error. */
  void message(JsonNode event) {
    cause = causeOf(event.path("error").asText());
    if (!event.hasNonNull("error")) {
      lastWait = Optional.empty();
    }
  }

  /**
   * Takes in a retry of the program's own, and gives the failure that should end the call instead.
   *
   * @param worked whether the call has used anything, which the program reports only at its own end
   */
  Optional<AgentException> retry(JsonNode event, boolean worked) {
    int status = event.path("error_status").asInt();
    int attempt = event.path("attempt").asInt();
    String error = event.path("error").asText();
    Duration wait = Duration.ofMillis(event.path("retry_delay_ms").asLong());
    // The first retry may renew an expired log-in. After that the key is simply wrong.
    if (status == 401) {
      return attempt > 1
          ? Optional.of(FAULTS.reported(status, error, Usage.unknown()))
          : Optional.empty();
    }
    lastWait = Optional.of(wait);
    boolean tooLong = wait.compareTo(worked ? OWN_LONGEST : BRIEF) > 0;
    return tooLong || attempt > event.path("max_retries").asInt(attempt)
        ? Optional.of(failure(Optional.of(Faults.Cause.PASSING), status, error, Usage.unknown()))
        : Optional.empty();
  }

  /** Whether the program did not retry a refusal that it would have, but for a long Retry-After. */
  boolean gaveUpAtOnce(JsonNode result) {
    int status = result.path("api_error_status").asInt();
    return status >= 429
        && lastWait.isEmpty()
        && failure(result, result.path("result").asText(), Usage.unknown()).kind()
            == Kind.TRANSIENT;
  }

  AgentException failure(JsonNode result, String message, Usage usage) {
    boolean spent = result.path("api_error").asText().equals("usage_limit_reached");
    return failure(
        spent ? Optional.of(Faults.Cause.LIMIT) : cause,
        result.path("api_error_status").asInt(),
        message,
        usage);
  }

  private AgentException failure(
      Optional<Faults.Cause> named, int status, String message, Usage usage) {
    Optional<Faults.Cause> known = named.or(() -> reset.map(time -> Faults.Cause.PASSING));
    AgentException failure = FAULTS.reported(known, status, message, usage);
    Optional<Duration> wait =
        reset
            .map(time -> Duration.between(Instant.now(), time))
            .or(
                () ->
                    lastWait.filter(
                        time -> failure.kind() == Kind.TRANSIENT && time.compareTo(BRIEF) > 0));
    return wait.map(failure::withRetryAfter).orElse(failure);
  }

  private static Optional<Faults.Cause> causeOf(String error) {
    return Optional.ofNullable(
        switch (error) {
          case "billing_error" -> Faults.Cause.LIMIT;
          case "authentication_failed",
              "oauth_org_not_allowed",
              "account_on_hold",
              "verification_required",
              "cloud_credential_error" ->
              Faults.Cause.CREDENTIALS;
          case "model_not_found" -> Faults.Cause.MODEL;
          case "rate_limit", "overloaded", "server_error" -> Faults.Cause.PASSING;
          default -> null;
        });
  }
}
