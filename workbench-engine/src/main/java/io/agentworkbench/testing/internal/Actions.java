package io.agentworkbench.testing.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.reflect.Reflection;
import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.spi.ActionRunner;
import java.lang.reflect.InvocationTargetException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs the actions of one run, and notes which of them a crash made run twice. */
final class Actions implements ActionRunner {
  private record Execution(String step, String action, String key, boolean usedKey) {}

  private final Queue<Execution> executions = new ConcurrentLinkedQueue<>();
  private final Set<String> unrepeatable = ConcurrentHashMap.newKeySet();

  @Override
  public <I, O> O run(Action<I, O> action, I input, ActionContext context) throws Exception {
    AtomicBoolean usedKey = new AtomicBoolean();
    O output =
        action.run(
            input,
            Reflection.newProxy(
                ActionContext.class,
                (proxy, method, arguments) -> {
                  usedKey.compareAndSet(false, method.getName().equals("idempotencyKey"));
                  try {
                    return method.invoke(context, arguments);
                  } catch (InvocationTargetException e) {
                    throw requireNonNull(e.getCause());
                  }
                }));
    if (!action.repeatable()) {
      executions.add(
          new Execution(context.step(), action.name(), context.idempotencyKey(), usedKey.get()));
    }
    return output;
  }

  /** Notes that the engine asked before it ran this step again. */
  void unrepeatable(String step) {
    unrepeatable.add(step);
  }

  /** An action that ran to its end twice, with nothing to keep it from taking effect twice. */
  Optional<String> ranTwice() {
    Set<String> keys = new HashSet<>();
    return executions.stream()
        .filter(run -> !keys.add(run.key) && !run.usedKey && unrepeatable.contains(run.step))
        .map(run -> "The action '" + run.action + "' of " + run.step)
        .findFirst();
  }
}
