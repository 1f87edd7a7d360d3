package io.agentworkbench.internal.dsl;

import io.agentworkbench.Action;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.spi.ToolReader;
import java.util.Collection;
import java.util.List;
import java.util.ServiceLoader;

/** Makes actions of whatever was given as a tool. */
public final class ToolObjects {
  private ToolObjects() {}

  /** Throws a {@link WorkbenchException} for anything that holds no tool. */
  public static List<Action<?, ?>> actions(Object given) {
    return switch (given) {
      case Action<?, ?> action -> List.of(action);
      case Collection<?> several ->
          several.stream().<Action<?, ?>>flatMap(each -> actions(each).stream()).toList();
      case String name ->
          throw new WorkbenchException(
              "'"
                  + name
                  + "' is a name, not a tool. Give a step the names of registered tools in a call of their own: tools(\""
                  + name
                  + "\").");
      case Class<?> type ->
          throw new WorkbenchException(
              type.getName() + " is a class, not a tool. Pass an object of it.");
      default -> read(given);
    };
  }

  private static List<Action<?, ?>> read(Object given) {
    for (ToolReader reader : ServiceLoader.load(ToolReader.class)) {
      List<Action<?, ?>> actions = List.copyOf(reader.read(given));
      if (!actions.isEmpty()) {
        return actions;
      }
    }
    throw new WorkbenchException(
        "No tool was found in "
            + given.getClass().getName()
            + ". Pass an Action, or an object with LangChain4j's @Tool methods, which needs workbench-langchain4j.");
  }
}
