package io.agentworkbench.langchain4j.internal;

import dev.langchain4j.exception.HttpException;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.jdk.JdkHttpClient;
import dev.langchain4j.http.client.jdk.JdkHttpClientBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** Builds LangChain4j's JDK client, but one whose failures keep the Retry-After header. */
final class Http extends JdkHttpClientBuilder {
  /** A response that is no success. */
  static final class Refusal extends HttpException {
    private static final long serialVersionUID = 1;

    private final String retryAfter;

    Refusal(java.net.http.HttpResponse<String> response) {
      super(response.statusCode(), response.body());
      retryAfter = response.headers().firstValue("Retry-After").orElse("").strip();
    }

    /** The header holds seconds or a date. */
    Optional<Duration> retryAfter() {
      try {
        return Optional.of(
            retryAfter.matches("\\d{1,9}(\\.\\d+)?")
                ? Duration.ofMillis(Math.round(Double.parseDouble(retryAfter) * 1_000))
                : Duration.between(
                    Instant.now(),
                    ZonedDateTime.parse(retryAfter, DateTimeFormatter.RFC_1123_DATE_TIME)
                        .toInstant()));
      } catch (DateTimeParseException none) {
        return Optional.empty();
      }
    }
  }

  Http() {
    // Some local servers lose a request's body when the JDK offers them an upgrade to HTTP/2.
    httpClientBuilder(HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1));
  }

  @Override
  public JdkHttpClient build() {
    HttpClient client = httpClientBuilder().build();
    return new JdkHttpClient(this) {
      @Override
      public SuccessfulHttpResponse execute(dev.langchain4j.http.client.HttpRequest request) {
        return post(client, request);
      }
    };
  }

  private static SuccessfulHttpResponse post(
      HttpClient client, dev.langchain4j.http.client.HttpRequest request) {
    var sent =
        java.net.http.HttpRequest.newBuilder(URI.create(request.url()))
            .POST(java.net.http.HttpRequest.BodyPublishers.ofString(request.body()));
    request.headers().forEach((name, values) -> values.forEach(value -> sent.header(name, value)));
    try {
      var response = client.send(sent.build(), java.net.http.HttpResponse.BodyHandlers.ofString());
      if (response.statusCode() / 100 != 2) {
        throw new Refusal(response);
      }
      return SuccessfulHttpResponse.builder()
          .statusCode(response.statusCode())
          .headers(response.headers().map())
          .body(response.body())
          .build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
