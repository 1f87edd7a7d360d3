package io.agentworkbench.telegram;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The Bot API on loopback, by the rules of its documentation and of the makers' server: an update
 * stays until a higher offset confirms it, a new poll ends the waiting one with 409, a flood gets
 * 429 until its time is over, and texts and buttons have their limits.
 */
public final class StandInTelegram implements AutoCloseable {
  public static final String TOKEN = "4242:stand-in_0123456789abcdefghijklmno";

  /** A message of the bot's, with the parameters that it was sent with. */
  public record Sent(int id, long chat, JsonNode parameters) {
    public String text() {
      return parameters.path("text").asText();
    }

    public List<String> labels() {
      return buttons().map(button -> button.path("text").asText()).toList();
    }

    public String data(String label) {
      return buttons().toList().get(labels().indexOf(label)).path("callback_data").asText();
    }

    private Stream<JsonNode> buttons() {
      return parameters
          .at("/reply_markup/inline_keyboard")
          .valueStream()
          .flatMap(JsonNode::valueStream);
    }
  }

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<ObjectNode> queue = new ArrayList<>();
  private final List<ObjectNode> everQueued = new ArrayList<>();
  private final List<Sent> sent = new ArrayList<>();
  private final Set<Integer> taken = new HashSet<>();
  private final Set<Long> chats = new HashSet<>();
  private final Set<Long> blocked = new HashSet<>();
  private final Set<String> openPresses = new HashSet<>();
  private long nextUpdate = 700_000;
  private int nextMessage = 1;
  private int polls;
  private int refusals;
  private long floodSeconds;

  public StandInTelegram() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  public URI address() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  public void say(long user, String text) {
    post("message", user, message -> message.put("text", text));
  }

  public void reply(Sent to, String text) {
    post(
        "message",
        to.chat,
        message ->
            message.put("text", text).putObject("reply_to_message").put("message_id", to.id));
  }

  /** Queues a private message of this kind, after any change to it. */
  public synchronized void post(String kind, long user, Consumer<ObjectNode> change) {
    ObjectNode message = message(nextMessage++, user);
    message.putObject("from").put("id", user).put("is_bot", false);
    change.accept(message);
    queue(kind, message);
  }

  public void press(Sent below, String label) {
    press(below.chat, below.id, below.data(label));
  }

  /** A client can send any data. */
  public synchronized void press(long user, int message, String data) {
    ObjectNode press = Json.object().put("id", "press" + nextUpdate).put("data", data);
    press.putObject("from").put("id", user).put("is_bot", false);
    press.set("message", message(message, user));
    openPresses.add(press.get("id").asText());
    queue("callback_query", press);
  }

  /** As if the bot had died before it confirmed anything. */
  public synchronized void deliverAllAgain() {
    queue.clear();
    queue.addAll(everQueued);
    notifyAll();
  }

  /** As after a quiet week. */
  public synchronized void numberUpdatesFrom(long first) {
    nextUpdate = first;
  }

  public synchronized void block(long user, boolean block) {
    blocked.remove(user);
    blocked.addAll(block ? Set.of(user) : Set.of());
  }

  /** Refuses messages until this much has {@linkplain #pass passed}. */
  public synchronized void flood(int seconds) {
    floodSeconds = seconds;
  }

  public synchronized void pass(Duration time) {
    floodSeconds -= time.toSeconds();
  }

  public synchronized int refusals() {
    return refusals;
  }

  public synchronized List<Sent> sent() {
    return List.copyOf(sent);
  }

  /** Waits for the first message with this text that has not been taken yet. */
  public synchronized Sent take(String text) throws InterruptedException {
    await("'" + text + "'", () -> untaken(text).findAny().isPresent());
    Sent found = untaken(text).findFirst().orElseThrow();
    taken.add(found.id);
    return found;
  }

  private Stream<Sent> untaken(String text) {
    return sent.stream().filter(it -> !taken.contains(it.id) && it.text().contains(text));
  }

  /** Waits until every update is confirmed, and every press answered. */
  public synchronized void awaitConfirmed() throws InterruptedException {
    await("the confirmation", () -> queue.isEmpty() && openPresses.isEmpty());
  }

  public synchronized void awaitPolls(int count) throws InterruptedException {
    await("a poll", () -> polls >= count);
  }

  private synchronized void await(String what, BooleanSupplier done) throws InterruptedException {
    if (!waitFor(150, done)) {
      throw new AssertionError("Waited in vain for " + what + ". Sent: " + sent);
    }
  }

  private synchronized boolean waitFor(long seconds, BooleanSupplier done)
      throws InterruptedException {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    while (!done.getAsBoolean() && System.nanoTime() < end) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
    return done.getAsBoolean();
  }

  private ObjectNode message(int id, long user) {
    chats.add(user);
    ObjectNode message = Json.object().put("message_id", id).put("date", 1);
    message.putObject("chat").put("id", user).put("type", "private");
    return message;
  }

  private synchronized void queue(String kind, ObjectNode content) {
    ObjectNode update = Json.object().put("update_id", nextUpdate++).set(kind, content);
    queue.add(update);
    everQueued.add(update);
    notifyAll();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode answer =
          answer(exchange.getRequestURI().getPath(), Json.read(exchange.getRequestBody()));
      byte[] body = answer.toString().getBytes(UTF_8);
      exchange.sendResponseHeaders(answer.path("error_code").asInt(200), body.length);
      exchange.getResponseBody().write(body);
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized JsonNode answer(String path, JsonNode parameters)
      throws InterruptedException {
    notifyAll();
    if (!path.startsWith("/bot" + TOKEN + "/")) {
      // As a proxy on the way might, it quotes what was asked for.
      return error(401, "Unauthorized: " + path);
    }
    return switch (path.substring(path.lastIndexOf('/') + 1)) {
      case "getUpdates" -> updates(parameters);
      case "sendMessage" -> send(parameters);
      case "answerCallbackQuery" ->
          openPresses.remove(parameters.path("callback_query_id").asText())
              ? Json.object().put("ok", true).put("result", true)
              : error(400, "Bad Request: query is too old");
      default -> error(404, "Not Found");
    };
  }

  private JsonNode updates(JsonNode parameters) throws InterruptedException {
    int mine = ++polls;
    long offset = parameters.path("offset").asLong();
    List<String> kinds =
        parameters.path("allowed_updates").valueStream().map(JsonNode::asText).toList();
    queue.removeIf(
        update ->
            update.get("update_id").asLong() < offset
                || (!kinds.isEmpty() && kinds.stream().noneMatch(update::has)));
    waitFor(
        Math.min(50, parameters.path("timeout").asLong()), () -> polls != mine || !queue.isEmpty());
    if (polls != mine) {
      return error(409, "Conflict: terminated by other getUpdates request");
    }
    ObjectNode answer = Json.object().put("ok", true);
    ArrayNode result = answer.putArray("result");
    queue.stream()
        .limit(Math.clamp(parameters.path("limit").asInt(100), 1, 100))
        .forEach(result::add);
    return answer;
  }

  private JsonNode send(JsonNode parameters) {
    Sent message = new Sent(nextMessage, parameters.path("chat_id").asLong(), parameters);
    if (floodSeconds > 0) {
      ObjectNode error = error(429, "Too Many Requests: retry after " + floodSeconds);
      error.putObject("parameters").put("retry_after", floodSeconds);
      return error;
    }
    if (!chats.contains(message.chat)) {
      return error(400, "Bad Request: chat not found");
    }
    if (blocked.contains(message.chat)) {
      return error(403, "Forbidden: bot was blocked by the user");
    }
    if (message.text().isBlank() || message.text().length() > 4096) {
      return error(400, "Bad Request: message is empty or too long");
    }
    if (!UTF_8.newEncoder().canEncode(message.text())) {
      return error(400, "Bad Request: text must be encoded in UTF-8");
    }
    if (message.labels().stream().anyMatch(it -> message.data(it).getBytes(UTF_8).length > 64)) {
      return error(400, "Bad Request: BUTTON_DATA_INVALID");
    }
    sent.add(message);
    return Json.object().put("ok", true).set("result", message(nextMessage++, message.chat));
  }

  private ObjectNode error(int code, String description) {
    refusals++;
    return Json.object().put("ok", false).put("error_code", code).put("description", description);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
