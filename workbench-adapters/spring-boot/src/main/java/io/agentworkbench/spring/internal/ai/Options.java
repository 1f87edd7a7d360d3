package io.agentworkbench.spring.internal.ai;

import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.ToolSpec;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.DefaultToolDefinition;
import org.springframework.ai.tool.definition.ToolDefinition;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The model's own options with one call's tools and model name, in Spring AI 1 and 2. */
final class Options {
  private static final boolean VERSION_1 = ClassUtils.hasMethod(ChatOptions.class, "copy");

  private Options() {}

  @SuppressWarnings({"deprecation", "removal"}) // Its successor is not in version 1.
  static Optional<ChatOptions> defaults(ChatModel model) {
    return Optional.ofNullable(VERSION_1 ? model.getDefaultOptions() : model.getOptions());
  }

  static ChatOptions of(ChatModel model, AgentRequest request, boolean streaming) {
    List<ToolCallback> tools =
        request.hostTools().stream().<ToolCallback>map(Declared::new).toList();
    Optional<ChatOptions> own = defaults(model).filter(ToolCallingChatOptions.class::isInstance);
    if (VERSION_1) {
      return inVersion1(own, tools, request.model(), streaming);
    }
    ToolCallingChatOptions.Builder<?> options =
        own.isPresent()
            ? ((ToolCallingChatOptions) own.get()).mutate()
            : ToolCallingChatOptions.builder();
    request.model().ifPresent(options::model);
    options.toolCallbacks(tools);
    return options.build();
  }

  /** There options have setters, and a model runs tools itself unless it is told not to. */
  private static ChatOptions inVersion1(
      Optional<ChatOptions> own,
      List<ToolCallback> tools,
      Optional<String> model,
      boolean streaming) {
    Method copy = ClassUtils.getMethod(ChatOptions.class, "copy");
    Object options =
        Objects.requireNonNull(
            ReflectionUtils.invokeMethod(
                copy, own.orElseGet(() -> ToolCallingChatOptions.builder().build())));
    Map<String, Object> values =
        new HashMap<>(
            Map.of(
                "toolCallbacks",
                tools,
                "toolNames",
                Set.of(),
                "internalToolExecutionEnabled",
                false));
    model.ifPresent(name -> values.put("model", name));
    var properties = new BeanWrapperImpl(options);
    // OpenAI's streams have no usage otherwise.
    if (streaming && properties.isWritableProperty("streamUsage")) {
      values.put("streamUsage", true);
    }
    properties.setPropertyValues(values);
    return (ChatOptions) options;
  }

  /** A tool that the model is told of. */
  private record Declared(ToolSpec tool) implements ToolCallback {
    @Override
    public ToolDefinition getToolDefinition() {
      return new DefaultToolDefinition(
          tool.name(),
          tool.description().isBlank() ? tool.name() : tool.description(),
          tool.schema().toString());
    }

    @Override
    public String call(String arguments) {
      throw new IllegalStateException(
          "it tried to run the tool '%s' itself. Give Workbench a model that returns its tool calls"
              .formatted(tool.name()));
    }
  }
}
