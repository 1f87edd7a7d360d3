package io.agentworkbench.cli.internal.develop;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.develop.DevelopRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code develop} on the sample, with a stand-in for the person where there is no terminal. */
final class DemoLaunch extends DevelopLaunch {
  static final String REFERENCE = "demo";

  private static final String SCRIPTED_LABEL = "demo.scripted";
  private static final String SERVED_LABEL = "demo.served";
  private static final String STAND_IN = "the demo's script";

  private final boolean scripted;

  /** Whether a person watches and answers it in a browser. */
  private final boolean served;

  DemoLaunch(Setup setup, boolean scripted, boolean served) {
    super(setup);
    this.served = served;

    this.scripted = scripted;
  }

  /** Only a run that began as the demo is one, so its stand-ins never meet a real project. */
  static Optional<Launchable> resumed(Setup setup) {
    boolean served = setup.label(SERVED_LABEL).map(Boolean::parseBoolean).orElse(false);
    return setup
        .label(SCRIPTED_LABEL)
        .map(scripted -> new DemoLaunch(setup, Boolean.parseBoolean(scripted), served));
  }

  @Override
  public JsonNode input(Setup unused) {
    return Shape.toJson(DevelopRequest.of(SampleRepository.GOAL));
  }

  @Override
  public Map<String, String> labels() {
    return Map.of(SCRIPTED_LABEL, String.valueOf(scripted), SERVED_LABEL, String.valueOf(served));
  }

  @Override
  public List<String> notes() {
    return List.of(
        "Goal: " + SampleRepository.GOAL,
        "Sample repository: " + setup.dir() + " (NOTES.md holds uncommitted work)",
        scripted
            ? "The agents are scripted, and no model is called. The git repository, the checks and the rules are real."
            : "Real agents play every role, which costs money. The reviewer may be of the implementer's family.",
        setup.shell().hasKeyboard()
            ? "You will be asked for your decisions.\n"
            : "There is no terminal, so your replies are scripted too.\n");
  }

  @Override
  public void customize(WorkbenchBuilder engine) {
    if (scripted) {
      Duration pace = served ? Duration.ofMillis(700) : Duration.ZERO;
      engine.runtime(new ScriptedAgents(pace)).defaultRuntime(ScriptedAgents.NAME);
    }
    if (!served && !setup.shell().hasKeyboard()) {
      engine.questions(question -> Optional.of(reply(question)));
    }
  }

  @Override
  public Optional<String> summary(RunResult<?> run) {
    if (served) {
      return super.summary(run);
    }
    return super.summary(run)
        .map(
            summary ->
                "The change: git -C %s diff -- ':!NOTES.md'\nEvery step, as a page: %s\n\n%s"
                    .formatted(
                        Text.quoted(setup.dir().toString()),
                        setup.command("report", run.runId()),
                        summary));
  }

  private static Reply reply(Question question) {
    if (!question.approval()) {
      return Reply.value(STAND_IN, "Take the simplest option.");
    }
    if (StepPaths.matches(question.step(), "test-changes")) {
      return Reply.requestChanges(STAND_IN, "Put the test back, and make it pass.");
    }
    return StepPaths.matches(question.step(), "uncommitted-files")
        ? Reply.requestChanges(STAND_IN, "Leave my notes alone.")
        : Reply.approve(STAND_IN);
  }
}
