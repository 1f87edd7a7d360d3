package io.agentworkbench.cli;

import com.google.auto.service.AutoService;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Catalog;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Setup;
import java.util.Map;
import java.util.Optional;

/** Small workflows for the command's tests, and a way to name them from a child process. */
@AutoService(Catalog.class)
public final class Samples implements Catalog {
  record Order(String goal, int copies) {}

  static Workflow<String, String> text(String name, Stage<String, String> body) {
    return Workflow.define(name, String.class, String.class, body);
  }

  static Workflow<String, String> twoSteps(String secondPrompt) {
    return text(
            "two",
            (flow, goal) -> {
              flow.phase("Plan");
              Ref<String> plan =
                  flow.agent("plan").role("planner").prompt("Plan.").with("goal", goal);
              flow.phase("Build");
              return flow.agent("build").role("builder").prompt(secondPrompt).with("plan", plan);
            })
        .withDescription("Plans, then builds.");
  }

  static Workflow<String, String> approval() {
    return text(
        "sign",
        (flow, goal) ->
            flow.approval("sign")
                .mayRefuse()
                .question("Ship it?")
                .showing(goal)
                .map(reply -> reply.kind() + " " + reply.text()));
  }

  static <T> Workflow<String, T> ask(Class<T> type) {
    return Workflow.define(
        "ask",
        String.class,
        type,
        (flow, goal) -> flow.ask("what", Ref.of("主题是什么？"), Shape.of(type)));
  }

  @Override
  public Map<String, String> list(Setup setup) {
    return Map.of();
  }

  @Override
  public Optional<Launchable> find(String name, Setup setup) {
    return switch (name) {
      case "sample-two" -> Optional.of(Launchable.of(twoSteps("Build.")));
      case "sample-ask" -> Optional.of(Launchable.of(ask(String.class)));
      case "sample-sign" -> Optional.of(Launchable.of(approval()));
      default -> Optional.empty();
    };
  }
}
