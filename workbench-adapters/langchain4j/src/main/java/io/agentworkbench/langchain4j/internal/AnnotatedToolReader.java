package io.agentworkbench.langchain4j.internal;

import dev.langchain4j.agent.tool.Tool;
import io.agentworkbench.Action;
import io.agentworkbench.langchain4j.AnnotatedTools;
import io.agentworkbench.spi.ToolReader;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets objects with {@code @Tool} methods be passed as they are. */
public final class AnnotatedToolReader implements ToolReader {
  @Override
  public List<? extends Action<?, ?>> read(Object object) {
    return declaresTool(object.getClass()) ? AnnotatedTools.of(object) : List.of();
  }

  /** A proxy, such as Spring's, has the annotations only on its supertypes. */
  private static boolean declaresTool(@Nullable Class<?> type) {
    return type != null
        && (Stream.of(type.getDeclaredMethods())
                .anyMatch(method -> method.isAnnotationPresent(Tool.class))
            || declaresTool(type.getSuperclass())
            || Stream.of(type.getInterfaces()).anyMatch(AnnotatedToolReader::declaresTool));
  }
}
