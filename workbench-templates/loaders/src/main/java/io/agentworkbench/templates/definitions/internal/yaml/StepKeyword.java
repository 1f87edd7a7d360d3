package io.agentworkbench.templates.definitions.internal.yaml;

import com.google.common.base.CaseFormat;
import java.util.List;

/** The kinds of step, each with the keys that it takes besides its own, id and phase. */
enum StepKeyword {
  AGENT("with output role skills tools maxTurns readOnly mayWrite produces critic retries timeout"),
  TOOL("with output repeatable retry critic retries timeout"),
  COMMAND("mayFail check offline repeatable mayWrite produces critic retries timeout"),
  ASK("output show timeout"),
  APPROVAL("show mayRefuse boundToWorkspace timeout remindAfter escalateAfter escalation"),
  SLEEP(""),
  SLEEP_UNTIL(""),
  SIGNAL("output"),
  RACE(""),
  GATE(""),
  ARTIFACT("content inWorkspace"),
  NOTIFY(""),
  GROUP("output"),
  PARALLEL("failFast"),
  PIPELINE("over as key output concurrency failFast"),
  BRANCH("then else cases"),
  LOOP("maxRounds until start output"),
  CALL("with"),
  SCRIPT("with output timeout");

  private final String options;

  StepKeyword(String options) {
    this.options = options;
  }

  String key() {
    return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, name());
  }

  List<String> keys() {
    return List.of(("id phase " + key() + " " + options).strip().split(" "));
  }

  Step read(StepSource site) {
    return switch (this) {
      case AGENT -> AgentSteps.agent(site);
      case TOOL -> WorkSteps.tool(site);
      case COMMAND -> WorkSteps.command(site);
      case ASK -> DecisionSteps.ask(site);
      case APPROVAL -> DecisionSteps.approval(site);
      case SLEEP -> WaitSteps.sleep(site);
      case SLEEP_UNTIL -> WaitSteps.sleepUntil(site);
      case SIGNAL -> WaitSteps.signal(site);
      case RACE -> WaitSteps.race(site);
      case GATE -> DecisionSteps.gate(site);
      case ARTIFACT -> WorkSteps.artifact(site);
      case NOTIFY -> WorkSteps.message(site);
      case GROUP -> NestingSteps.group(site);
      case PARALLEL -> NestingSteps.parallel(site);
      case PIPELINE -> NestingSteps.pipeline(site);
      case BRANCH -> NestingSteps.branch(site);
      case LOOP -> NestingSteps.loop(site);
      case CALL -> CallSteps.call(site);
      case SCRIPT -> CallSteps.script(site);
    };
  }
}
