package io.agentworkbench.telegram;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.PlainText;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Calls the Bot API. Its token is in every URL, so no failure leaves here as it was thrown. */
final class BotApi {
  /** Lets time pass. */
  interface Pause {
    void take(Duration time) throws InterruptedException;
  }

  /** More than a poll takes. */
  private static final int PATIENCE_SECONDS = 60;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String base;
  private final String bot;
  private final String secret;
  private final Pause pause;

  BotApi(String token, URI server, Pause pause) {
    if (!token.matches("\\d{1,19}:[\\w-]{16,}")) {
      throw new WorkbenchException(
          "That is not the token of a Telegram bot, which has digits, a colon and then at least 16 letters or digits. Copy all of it from @BotFather.");
    }
    String host = String.valueOf(server.getHost());
    boolean local = host.matches("localhost|127(\\.\\d{1,3}){3}|\\[::1]");
    if (server.getHost() == null
        || !("https".equals(server.getScheme()) || (local && "http".equals(server.getScheme())))) {
      throw new WorkbenchException(
          "The Bot API's address must begin with https://, or with http:// on this machine, since the token is sent there.");
    }
    bot = token.substring(0, token.indexOf(':'));
    secret = token.substring(token.indexOf(':') + 1);
    base = server.toString().replaceFirst("/+$", "") + "/bot" + token + "/";
    this.pause = pause;
  }

  /** The bot's id, which is no secret. */
  String bot() {
    return bot;
  }

  String mask(String text) {
    return text.replace(secret, "[bot token]");
  }

  /** Gives the result, once Telegram no longer asks to wait. */
  JsonNode call(String method, ObjectNode parameters) throws IOException, InterruptedException {
    while (true) {
      HttpResponse<String> response = post(method, parameters);
      JsonNode answer = parse(response.body());
      if (answer.path("ok").asBoolean() && answer.has("result")) {
        return answer.get("result");
      }
      int status = response.statusCode();
      if (status != 429) {
        String said =
            PlainText.head(mask(answer.path("description").asText("no reason")), 200, "…");
        throw new IOException(
            "Telegram refused %s with %d: %s.%s".formatted(method, status, said, remedy(status)));
      }
      pause.take(Duration.ofSeconds(Math.max(1, answer.at("/parameters/retry_after").asLong(5))));
    }
  }

  private static String remedy(int status) {
    return switch (status) {
      case 401, 404 -> " Check the bot's token.";
      case 403 -> " The user must start or unblock the bot.";
      case 409 -> " Another program takes this bot's messages: stop it, or use a bot of its own.";
      default -> "";
    };
  }

  private HttpResponse<String> post(String method, ObjectNode parameters)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(base + method))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(parameters.toString()))
            .build();
    // A request's own timeout ends with the headers, and a body can stall too.
    CompletableFuture<HttpResponse<String>> response =
        http.sendAsync(request, HttpResponse.BodyHandlers.ofString());
    try {
      return response.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new IOException("Telegram cannot be reached (" + mask(cause.toString()) + ").");
    } finally {
      response.cancel(true);
    }
  }

  private static JsonNode parse(String body) {
    try {
      return Json.MAPPER.readTree(body);
    } catch (JsonProcessingException aProxysPage) {
      return Json.object();
    }
  }

  void close() {
    http.shutdownNow();
  }
}
