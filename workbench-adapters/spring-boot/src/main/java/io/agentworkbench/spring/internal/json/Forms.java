package io.agentworkbench.spring.internal.json;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.Role;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import java.util.Arrays;
import java.util.Set;
import java.util.regex.Pattern;

/** The JSON of Workbench's values, which is the same whatever mapper the application has. */
final class Forms {
  private static final Pattern API =
      Pattern.compile("io\\.agentworkbench(\\.(agent|run|workspace))?");

  private static final Set<String> REPLY_KEYS = Set.of("kind", "value", "by");

  private Forms() {}

  /** A generic record, such as a page, is left to the mapper, which comes here for its items. */
  static boolean ours(Class<?> type) {
    return RunResult.class.isAssignableFrom(type)
        || Limits.class.isAssignableFrom(type)
        || Role.class.isAssignableFrom(type)
        || (type.isRecord()
            && type.getTypeParameters().length == 0
            && API.matcher(type.getPackageName()).matches());
  }

  /** As maps, lists and scalars, which every mapper and format writes alike. */
  static Object write(Object value) {
    return Json.plain(
        switch (value) {
          case RunEvent entry ->
              Json.object().put("runId", entry.runId()).<ObjectNode>setAll(entry.toJson());
          case Event event ->
              Json.object()
                  .put("type", event.getClass().getSimpleName())
                  .<ObjectNode>setAll((ObjectNode) Shape.toJson(event));
          default -> Shape.toJson(value);
        });
  }

  /** Throws {@link IllegalArgumentException} if the JSON does not fit. */
  static Object read(JsonNode json, Class<?> type) {
    if (type == Reply.class) {
      requireReply(json);
    }
    return type == RunEvent.class
        ? RunEvent.fromJson(json.required("runId").asText(), json)
        : Shape.of(type).fromJson(json);
  }

  /** Only the first reply counts, so a part that was misnamed could never be given again. */
  private static void requireReply(JsonNode json) {
    checkArgument(
        json.hasNonNull("kind")
            && json.properties().stream().allMatch(part -> REPLY_KEYS.contains(part.getKey())),
        "A reply has only 'kind' (one of %s), 'by', and its value or comment as 'value'.",
        Arrays.toString(Reply.Kind.values()));
  }
}
