package io.agentworkbench.cli.internal.definitions;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.auto.service.AutoService;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Catalog;
import io.agentworkbench.cli.internal.Confirmations;
import io.agentworkbench.cli.internal.Inputs;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Runner;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Workflows;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Message;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.templates.definitions.Intent;
import io.agentworkbench.templates.definitions.Intents;
import io.agentworkbench.templates.definitions.Plans;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The workflows behind {@code say} and {@code plan}, under the names by which they are resumed. */
@AutoService(Catalog.class)
public final class SayAndPlan implements Catalog {
  static final String SAY = ":say";
  static final String SAY_BY_RULE = ":say-by-rule";
  public static final String SAY_CONFIRMED = ":say-confirmed";
  public static final String PLAN = ":plan";

  @Override
  public Map<String, String> list(Setup setup) {
    return Map.of();
  }

  @Override
  public Optional<Launchable> find(String name, Setup setup) {
    return switch (name) {
      case SAY, SAY_BY_RULE, SAY_CONFIRMED ->
          Optional.of(say(new Definitions(setup).intents(), name));
      case PLAN ->
          Optional.of(new YamlLaunch(Plans.create().withLimits(setup.limits()).workflow(), setup));
      default -> Optional.empty();
    };
  }

  /** Runs the workflow of this name on a text from the command line, and reports. */
  static int run(Setup setup, String name, String text, Consumer<RunResult<?>> stopped)
      throws IOException, InterruptedException {

    if (setup.goal().isPresent() == !text.isBlank() || Inputs.given(setup).isPresent()) {
      throw new WorkbenchException("Say what you want once, in quotes after the command.");
    }
    if (name.equals(PLAN) && setup.dryRun()) {
      throw new WorkbenchException(
          "A dry run has no model to draft a plan. Leave --dry-run out, as nothing runs until you confirm; to try the plan dry, --save it and run that file.");
    }
    Workflows.Found found = Workflows.find(name, setup);
    try (Runner runner = new Runner(setup)) {
      RunResult<?> result = runner.start(found, TextNode.valueOf(setup.goal().orElse(text)));
      stopped.accept(result);
      return runner.report(result, found.launchable());
    }
  }

  private static Launchable say(List<Intent> known, String name) {
    Intents intents = Intents.of(known);
    Workflow<String, Intents.Handled> workflow =
        switch (name) {
          case SAY_BY_RULE -> intents.withoutModel().workflow();
          case SAY_CONFIRMED -> intents.withConfirmation().workflow();
          default -> intents.workflow();
        };
    return new Launchable() {
      @Override
      public Workflow<?, ?> workflow() {
        return workflow;
      }

      @Override
      public Optional<String> summary(RunResult<?> result) {
        return result.status() == RunStatus.COMPLETED
            ? Optional.of(answer(result, known))
            : Confirmations.awaited(result);
      }
    };
  }

  private static String answer(RunResult<?> result, List<Intent> known) {
    Intents.Handled handled =
        Shape.of(Intents.Handled.class).fromJson(Shape.toJson(result.output()));
    if (handled.intent().isEmpty()) {
      return known.stream()
          .map(intent -> "\n  " + intent.examples().getFirst())
          .collect(joining("", "Nothing matches that message. These are understood:", ""));
    }
    String output =
        handled.output().isNull()
            ? handled.intent().get() + " " + Shape.toJson(handled.slots())
            : Json.text(handled.output());
    return Stream.concat(result.messages().stream().map(Message::text), Stream.of(output))
        .collect(joining("\n"));
  }
}
