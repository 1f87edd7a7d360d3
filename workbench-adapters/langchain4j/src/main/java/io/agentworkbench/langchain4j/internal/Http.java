package io.agentworkbench.langchain4j.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.langchain4j.exception.HttpException;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.jdk.JdkHttpClient;
import dev.langchain4j.http.client.jdk.JdkHttpClientBuilder;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/**
 * Builds LangChain4j's JDK client, but one whose failures keep the Retry-After header, and that
 * reads a stream on the caller's thread, so that interrupting it hangs up.
 */
final class Http extends JdkHttpClientBuilder {
  /** A response that is no success. */
  static final class Refusal extends HttpException {
    private static final long serialVersionUID = 1;

    private final String retryAfter;

    Refusal(HttpResponse<?> response, String body) {
      super(response.statusCode(), body);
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

  /** A success that is no stream. Asking again would only pay for another. */
  static final class NoStream extends RuntimeException {
    private static final long serialVersionUID = 1;

    NoStream(String type) {
      super("it came as " + type);
    }
  }

  private interface Reader<T> {
    T read(SuccessfulHttpResponse.Builder head, String type, InputStream body) throws IOException;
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
        return post(
            client,
            request,
            (head, type, body) -> head.body(new String(body.readAllBytes(), UTF_8)).build());
      }

      @Override
      public void execute(
          dev.langchain4j.http.client.HttpRequest request,
          ServerSentEventParser parser,
          ServerSentEventListener listener) {
        try {
          post(
              client,
              request,
              (head, type, body) -> {
                if (type.matches("(?i)(application/json|text/html)\\b.*")) {
                  throw new NoStream(type);
                }
                listener.onOpen(head.build());
                parser.parse(body, listener);
                listener.onClose();
                return true;
              });
        } catch (RuntimeException e) {
          listener.onError(e);
        }
      }
    };
  }

  private static <T> T post(
      HttpClient client, dev.langchain4j.http.client.HttpRequest request, Reader<T> reader) {
    var sent =
        java.net.http.HttpRequest.newBuilder(URI.create(request.url()))
            .POST(java.net.http.HttpRequest.BodyPublishers.ofString(request.body()));
    request.headers().forEach((name, values) -> values.forEach(value -> sent.header(name, value)));
    try {
      var response = client.send(sent.build(), HttpResponse.BodyHandlers.ofInputStream());
      try (InputStream body = response.body()) {
        if (response.statusCode() / 100 != 2) {
          throw new Refusal(response, new String(body.readAllBytes(), UTF_8));
        }
        return reader.read(
            SuccessfulHttpResponse.builder()
                .statusCode(response.statusCode())
                .headers(response.headers().map()),
            response.headers().firstValue("Content-Type").orElse(""),
            body);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
