package io.agentworkbench.spring.internal;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spring.WorkbenchProperties;
import io.agentworkbench.spring.internal.ai.LangChainModels;
import io.agentworkbench.spring.internal.ai.SpringAiRuntime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Finds the application's runtimes and models, and which of them is the default. */
final class Runtimes {
  private static final String LANGCHAIN = "dev.langchain4j.model.chat.";

  private record Candidate(String name, boolean primary) {}

  private final ConfigurableListableBeanFactory beans;
  private final WorkbenchProperties properties;

  Runtimes(ConfigurableListableBeanFactory beans, WorkbenchProperties properties) {
    this.beans = beans;
    this.properties = properties;
  }

  void addTo(WorkbenchBuilder builder) {
    List<Candidate> own =
        add(builder, AgentRuntime.class.getName(), (bean, runtime) -> (AgentRuntime) runtime);
    properties
        .runtimes()
        .forEach(
            (name, settings) -> {
              builder.runtime(name, settings(settings));
              own.add(new Candidate(name, false));
            });

    // Lambdas, since a method reference would load classes whose libraries may be missing.
    List<Candidate> models =
        add(
            builder,
            "org.springframework.ai.chat.model.ChatModel",
            (bean, model) -> SpringAiRuntime.of(bean, model));
    List<Candidate> streaming = List.of();
    if (present("io.agentworkbench.langchain4j.ChatModels")) {
      models.addAll(
          add(builder, LANGCHAIN + "ChatModel", (bean, model) -> LangChainModels.of(bean, model)));
      streaming =
          add(
              builder,
              LANGCHAIN + "StreamingChatModel",
              (bean, model) -> LangChainModels.of(bean, model));
    } else if (own.isEmpty()
        && models.isEmpty()
        && !(names(LANGCHAIN + "ChatModel").isEmpty()
            && names(LANGCHAIN + "StreamingChatModel").isEmpty())) {
      throw new WorkbenchException(
          "The application has a LangChain4j model. To let agents use it, add the dependency io.agentworkbench:workbench-langchain4j.");
    }

    List<Candidate> first = !own.isEmpty() ? own : !models.isEmpty() ? models : streaming;
    Optional.ofNullable(properties.defaultRuntime())
        .or(() -> theOne(first))
        .ifPresent(builder::defaultRuntime);
  }

  /** The order of beans is chance, and must not decide who is paid and sent the data. */
  private static Optional<String> theOne(List<Candidate> candidates) {
    List<Candidate> primary = candidates.stream().filter(Candidate::primary).toList();
    List<String> names =
        (primary.isEmpty() ? candidates : primary).stream().map(Candidate::name).sorted().toList();
    if (names.size() > 1) {
      throw new WorkbenchException(
          "Agents could use any of %s. Name one in workbench.default-runtime, or mark its bean @Primary."
              .formatted(String.join(", ", names)));
    }
    return names.stream().findFirst();
  }

  private List<Candidate> add(
      WorkbenchBuilder builder, String type, BiFunction<String, Object, AgentRuntime> adapter) {
    List<Candidate> added = new ArrayList<>();
    for (String bean : names(type)) {
      // One that both blocks and streams has been added as the former.
      if (type.endsWith(".StreamingChatModel") && names(LANGCHAIN + "ChatModel").contains(bean)) {
        continue;
      }
      AgentRuntime runtime = adapter.apply(bean, beans.getBean(bean));
      builder.runtime(runtime);
      added.add(
          new Candidate(
              runtime.name(),
              beans.containsBeanDefinition(bean) && beans.getBeanDefinition(bean).isPrimary()));
    }
    return added;
  }

  private List<String> names(String type) {
    return present(type)
        ? List.of(
            beans.getBeanNamesForType(
                ClassUtils.resolveClassName(type, beans.getBeanClassLoader())))
        : List.of();
  }

  private boolean present(String type) {
    return ClassUtils.isPresent(type, beans.getBeanClassLoader());
  }

  private static Map<String, Object> settings(Map<?, ?> bound) {
    Map<String, Object> settings = new LinkedHashMap<>();
    bound.forEach((key, value) -> settings.put(key.toString(), setting(value)));
    return settings;
  }

  /** Boot binds a list in a map as a map of its indexes, and a properties file has only text. */
  private static Object setting(Object value) {
    if (value instanceof String text && text.matches("true|false")) {
      return Boolean.valueOf(text);
    }
    if (value instanceof String text && text.matches("0|[1-9]\\d{0,8}")) {
      return Integer.valueOf(text);
    }
    if (!(value instanceof Map<?, ?> map)) {
      return value;
    }
    Map<String, Object> entries = settings(map);
    List<String> indexes = IntStream.range(0, map.size()).mapToObj(Integer::toString).toList();
    return !indexes.isEmpty() && entries.keySet().containsAll(indexes)
        ? indexes.stream().map(entries::get).toList()
        : entries;
  }
}
