package io.agentworkbench.telegram;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.server.chat.Channel;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A Telegram bot, for a {@link io.agentworkbench.server.chat.Chat}. It polls, so it needs no public
 * address. A user is known by their numeric id. Groups and channels are not heard, and forwarded
 * and edited messages are not acted on.
 *
 * <p>The token is masked in failures, and in all text that comes or goes. It has been tested only
 * against a stand-in for Telegram.
 */
public final class Telegram implements Channel, Closeable {
  /** The variable to keep the token in. No process that Workbench starts inherits it. */
  public static final String TOKEN_VARIABLE = "WORKBENCH_TELEGRAM_TOKEN";

  private static final int POLL_SECONDS = 30;

  private final BotApi api;

  /** Zero asks for all that is unconfirmed, which Telegram itself keeps track of. */
  private long offset;

  Telegram(BotApi api) {
    this.api = api;
  }

  /** The bot with this token. Nothing is sent yet. */
  public static Telegram bot(String token) {
    return bot(token, URI.create("https://api.telegram.org"));
  }

  /** The same through a Bot API server of your own. */
  public static Telegram bot(String token, URI server) {
    return new Telegram(new BotApi(token.strip(), server, Thread::sleep));
  }

  @Override
  public String name() {
    return "telegram";
  }

  @Override
  public int longestText() {
    return 4096;
  }

  @Override
  public List<Incoming> receive() throws IOException, InterruptedException {
    ObjectNode poll = Json.object().put("offset", offset).put("timeout", POLL_SECONDS);
    poll.putArray("allowed_updates").add("message").add("edited_message").add("callback_query");
    JsonNode updates = api.call("getUpdates", poll);
    // After a quiet week the numbers begin anew, perhaps below an offset that was kept.
    offset = 0;
    List<Incoming> incoming = new ArrayList<>();
    for (JsonNode update : updates) {
      offset = update.path("update_id").asLong() + 1;
      read(update).ifPresent(incoming::add);
    }
    return incoming;
  }

  private Optional<Incoming> read(JsonNode update) {
    JsonNode press = update.path("callback_query");
    if (press.isObject()) {
      JsonNode message = press.path("message");
      return user(press, message)
          .map(
              user ->
                  new Press(
                      press.path("id").asText(), user, id(message), press.path("data").asText()));
    }
    JsonNode edited = update.path("edited_message");
    if (edited.isObject()) {
      // A live location is edited every few seconds.
      return user(edited, edited)
          .filter(any -> edited.has("text"))
          .map(user -> new Unusable("edit:" + update.path("update_id"), user, "an edited message"));
    }
    JsonNode message = update.path("message");
    return user(message, message).map(user -> read(message, user));
  }

  private Incoming read(JsonNode message, String user) {
    String id = user + ":" + id(message);
    if (message.has("forward_origin") || message.has("forward_date") || message.has("via_bot")) {
      return new Unusable(id, user, "a forwarded message");
    }
    if (!message.path("text").isTextual()) {
      return new Unusable(id, user, "a message that is not text");
    }
    return new Text(
        id,
        user,
        api.mask(message.get("text").textValue()),
        Optional.ofNullable(message.get("reply_to_message")).map(this::id));
  }

  /** The person who acted, if that was in their own chat with the bot. */
  private static Optional<String> user(JsonNode action, JsonNode message) {
    JsonNode id = action.at("/from/id");
    return id.isIntegralNumber()
            && !action.at("/from/is_bot").asBoolean()
            && message.at("/chat/type").asText().equals("private")
            && message.at("/chat/id").equals(id)
        ? Optional.of(id.asText())
        : Optional.empty();
  }

  /** Another bot counts its messages anew. */
  private String id(JsonNode message) {
    return api.bot() + ":" + message.path("message_id").asText();
  }

  @Override
  public String send(String user, String text, List<Button> buttons)
      throws IOException, InterruptedException {
    ObjectNode message = Json.object().put("chat_id", user).put("text", api.mask(text));
    // For a preview Telegram would fetch any address that an agent wrote.
    message.putObject("link_preview_options").put("is_disabled", true);
    if (!buttons.isEmpty()) {
      ArrayNode rows = message.putObject("reply_markup").putArray("inline_keyboard");
      for (Button button : buttons) {
        rows.addArray().addObject().put("text", button.label()).put("callback_data", button.data());
      }
    }
    return id(api.call("sendMessage", message));
  }

  @Override
  public void acknowledge(Press press) throws IOException, InterruptedException {
    api.call("answerCallbackQuery", Json.object().put("callback_query_id", press.id()));
  }

  /** Ends its connections. Close the chat first. */
  @Override
  public void close() {
    api.close();
  }
}
