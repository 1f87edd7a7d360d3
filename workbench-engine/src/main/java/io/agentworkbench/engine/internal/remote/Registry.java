package io.agentworkbench.engine.internal.remote;

import com.google.common.base.Predicates;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.agentworkbench.Action;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.StepKind;
import io.agentworkbench.StepView;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Node;
import io.agentworkbench.internal.graph.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * The workflows that a worker serves. Code cannot travel, so an action is sent as its number in its
 * graph.
 */
final class Registry {
  static final String NO_SCRIPTS =
      "a script step cannot run on a cluster, where a workflow's code may not do I/O or depend on timing. Run this workflow on the embedded engine.";

  /** A workflow, and its actions in the order of definition. */
  record Entry(Workflow<?, ?> workflow, String digest, List<Action<?, ?>> actions) {
    int numberOf(Action<?, ?> action) {
      int number = Iterables.indexOf(actions, Predicates.equalTo(action));
      if (number < 0) {
        throw new WorkbenchException(
            "the action '"
                + action.name()
                + "' is in a workflow that was computed during the run, so no other worker could find it. Register it as a tool.");
      }
      return number;
    }
  }

  private final Map<String, Entry> entries = new TreeMap<>();

  Registry(List<Workflow<?, ?>> workflows) {
    for (Workflow<?, ?> workflow : workflows) {
      List<Action<?, ?>> actions = new ArrayList<>();
      visit(
          workflow.steps(),
          "",
          (path, node) -> {
            if (node.op() instanceof Op.Task task && task.action() != null) {
              actions.add(task.action());
            } else if (node.op() instanceof Op.Agent agent) {
              actions.addAll(agent.tools().actions());
            }
          });
      entries.put(
          key(workflow.name(), workflow.version()),
          new Entry(workflow, digest(workflow), List.copyOf(actions)));
    }
  }

  static String key(String name, String version) {
    return name + " version " + version;
  }

  Entry get(String key) {
    Entry entry = entries.get(key);
    if (entry == null) {
      throw new IllegalStateException(
          "This worker does not have the workflow "
              + key
              + ". Register the same workflows on all workers of a task queue.");
    }
    return entry;
  }

  Map<String, String> digests() {
    return new TreeMap<>(Maps.transformValues(entries, Entry::digest));
  }

  /**
   * Covers the steps and their fixed prompts and commands. A change inside a function needs a new
   * version.
   */
  static String digest(Workflow<?, ?> workflow) {
    List<Object> parts = new ArrayList<>(List.of(workflow.name(), workflow.version()));
    visit(
        workflow.steps(),
        "",
        (path, node) ->
            parts.add(
                List.of(path, node.kind(), node.prompt(), node.role(), fixedArguments(node))));
    return Fingerprint.of(parts);
  }

  /** Refuses the steps that cannot run on a cluster. */
  static void requirePortable(Workflow<?, ?> workflow) {
    List<DefinitionException.Problem> problems = new ArrayList<>();
    visit(
        workflow.steps(),
        "",
        (path, node) -> {
          if (node.kind() == StepKind.SCRIPT) {
            problems.add(new DefinitionException.Problem(path, node.source(), NO_SCRIPTS));
          }
        });
    if (!problems.isEmpty()) {
      throw new DefinitionException(workflow.name(), problems);
    }
  }

  private static void visit(List<StepView> steps, String prefix, BiConsumer<String, Node> visitor) {
    for (StepView step : steps) {
      visitor.accept(prefix + step.id(), (Node) step);
      step.scopes()
          .forEach(
              (name, scope) ->
                  visit(
                      scope,
                      prefix + step.id() + (name.isEmpty() ? "" : "[" + name + "]") + "/",
                      visitor));
    }
  }

  private static Object fixedArguments(Node node) {
    if (node.op() instanceof Op.Agent agent) {
      // Actions travel by number, so all workers must have the same ones.
      return agent.tools().actions().stream().map(Action::name).toList();
    }
    return node.op() instanceof Op.Command command
            && command.arguments() instanceof Expr.Constant fixed
        ? fixed.value()
        : List.of();
  }
}
