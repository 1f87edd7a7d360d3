package io.agentworkbench.langchain4j.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.langchain4j.exception.AuthenticationException;
import dev.langchain4j.exception.ContentFilteredException;
import dev.langchain4j.exception.HttpException;
import dev.langchain4j.exception.JsonException;
import dev.langchain4j.exception.ModelNotFoundException;
import dev.langchain4j.exception.RetriableException;
import dev.langchain4j.exception.UnresolvedModelServerException;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sorts what a chat model throws, and words it as one sentence with its remedy. */
record ApiFailures(String runtime, ModelSource source) {
  private static final int EXCERPT = 400;
  private static final int DEEPEST_CAUSE = 20;
  // Providers send these as 400 or 429, though neither a new prompt nor a pause helps.
  private static final Pattern SPENT =
      Pattern.compile(
          "(?i)insufficient.(quota|balance|credits)|credit balance|usage limit|spend.limit");
  private static final Pattern NO_MODEL =
      Pattern.compile("(?i)model_not_found|model not exist|(invalid|unknown|not a valid) model");

  AgentException of(Kind kind, String predicate, Usage usage) {
    return new AgentException(kind, "The runtime '" + runtime + "' " + predicate, usage);
  }

  AgentException sort(RuntimeException failure) throws InterruptedException {
    List<Throwable> causes =
        Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
            .limit(DEEPEST_CAUSE)
            .toList();
    if (Thread.interrupted() || any(causes, InterruptedException.class)) {
      throw new InterruptedException();
    }
    AgentException sorted = sort(failure, causes);
    return causes.stream()
        .flatMap(
            cause ->
                cause instanceof Http.Refusal refusal
                    ? refusal.retryAfter().stream()
                    : Stream.empty())
        .findFirst()
        .map(sorted::withRetryAfter)
        .orElse(sorted);
  }

  private AgentException sort(RuntimeException failure, List<Throwable> causes) {
    int status =
        causes.stream()
            .flatMap(
                c -> c instanceof HttpException http ? Stream.of(http.statusCode()) : Stream.of())
            .findFirst()
            .orElse(0);
    String said = source.masked(String.valueOf(failure.getMessage())).replaceAll("\\s+", " ");
    String cause =
        (status == 0 ? "" : "HTTP " + status + ": ")
            + said.substring(0, Math.min(said.length(), EXCERPT));

    // Its message is the model's own words, which say nothing about the service.
    if (any(causes, ContentFilteredException.class)) {
      return sentence(Kind.CALL, "was refused an answer", cause, "reword the prompt");
    }
    if (status == 402 || SPENT.matcher(said).find()) {
      return sentence(
          Kind.FATAL, "has reached a usage limit", cause, "raise it, then resume the run");
    }
    if (any(causes, AuthenticationException.class)) {
      return sentence(Kind.FATAL, "has no valid credentials", cause, source.signIn());
    }
    if (any(causes, ModelNotFoundException.class) || NO_MODEL.matcher(said).find()) {
      return sentence(
          Kind.FATAL, "cannot use that model", cause, "correct the model's name, or 'baseUrl'");
    }
    if (any(causes, Http.NoStream.class)) {
      return sentence(
          Kind.CALL,
          "got no stream from its server",
          cause,
          "check 'baseUrl', or set 'stream' to false");
    }
    if (any(causes, JsonException.class) || any(causes, JsonProcessingException.class)) {
      return sentence(Kind.CALL, "cannot read its server's response", cause, "check 'baseUrl'");
    }
    // A name that does not resolve is as often a lost network as a typo.
    if (any(causes, RetriableException.class)
        || any(causes, IOException.class)
        || any(causes, UnresolvedModelServerException.class)) {
      return sentence(
          Kind.TRANSIENT,
          "got no answer from its model",
          cause,
          "try again later, or check 'baseUrl' and that the server is running");
    }
    return of(Kind.CALL, "failed: " + cause, Usage.unknown());
  }

  private AgentException sentence(Kind kind, String what, String cause, String remedy) {
    return of(kind, "%s (%s): %s.".formatted(what, cause, remedy), Usage.unknown());
  }

  private static boolean any(List<Throwable> causes, Class<? extends Throwable> type) {
    return causes.stream().anyMatch(type::isInstance);
  }
}
