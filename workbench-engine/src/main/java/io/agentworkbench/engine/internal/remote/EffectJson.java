package io.agentworkbench.engine.internal.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.BinaryNode;
import io.agentworkbench.Action;
import io.agentworkbench.Shape;
import io.agentworkbench.StepKind;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.interpreter.Effect;
import io.agentworkbench.internal.dsl.InlineAction;
import io.agentworkbench.internal.json.EventJson;

/** Carries an effect from its run to a worker. */
final class EffectJson {
  private static final ObjectMapper MAPPER = EventJson.MAPPER;

  private EffectJson() {}

  static JsonNode write(Effect effect, Registry.Entry workflow) {
    return MAPPER.valueToTree(
        switch (effect) {
          case Effect.Task task ->
              new Messages.Task(
                  task.name(),
                  task.action() == null ? -1 : workflow.numberOf(task.action()),
                  task.value() == null ? task.input() : TypedValues.write(task.value().get()),
                  task.output().schema(),
                  task.runsInDryRun(),
                  task.check());
          case Effect.Tool tool ->
              new Messages.Tool(
                  tool.name(),
                  tool.action() == null ? -1 : workflow.numberOf(tool.action()),
                  tool.input(),
                  tool.onlyAsks());
          case Effect.Save save ->
              new Messages.File(
                  save.path(), save.content(), save.content().isBinary(), save.inWorkspace());
          case Effect.Run script -> throw new WorkbenchException(Registry.NO_SCRIPTS);
          default -> effect;
        });
  }

  static Effect read(Messages.Order order, Registry registry) {
    if (order.kind() == StepKind.TOOL && order.effect().has("tool")) {
      Messages.Tool tool = MAPPER.convertValue(order.effect(), Messages.Tool.class);
      return new Effect.Tool(
          tool.tool(),
          tool.action() < 0 ? null : registry.get(order.workflow()).actions().get(tool.action()),
          tool.input(),
          false,
          tool.onlyAsks());
    }
    return switch (order.kind()) {
      case AGENT -> MAPPER.convertValue(order.effect(), Effect.Agent.class);
      case COMMAND -> MAPPER.convertValue(order.effect(), Effect.Command.class);
      case WORKTREE -> MAPPER.convertValue(order.effect(), Effect.Isolate.class);
      case INTEGRATE -> MAPPER.convertValue(order.effect(), Effect.Integrate.class);
      case DELIVER -> MAPPER.convertValue(order.effect(), Effect.Deliver.class);
      case ARTIFACT -> {
        Messages.File file = MAPPER.convertValue(order.effect(), Messages.File.class);
        yield new Effect.Save(
            file.path(),
            file.binary()
                ? BinaryNode.valueOf(MAPPER.convertValue(file.content(), byte[].class))
                : file.content(),
            file.inWorkspace());
      }
      default -> {
        Messages.Task task = MAPPER.convertValue(order.effect(), Messages.Task.class);
        Action<?, ?> action =
            task.action() < 0 ? null : registry.get(order.workflow()).actions().get(task.action());
        yield new Effect.Task(
            task.name(),
            action,
            task.input(),
            action instanceof InlineAction ? () -> TypedValues.read(task.input()) : null,
            task.schema().map(Shape::json).orElse(Shape.json()),
            task.repeatable(),
            task.check(),
            false);
      }
    };
  }
}
