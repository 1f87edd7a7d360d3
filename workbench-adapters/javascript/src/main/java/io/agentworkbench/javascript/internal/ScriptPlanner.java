package io.agentworkbench.javascript.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.Critic;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.javascript.WorkflowScript;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The workflow in which an agent writes a script, a person confirms it, and it runs. */
public final class ScriptPlanner {
  public static final String FILE = "plan.js";

  private static final Pattern FENCED =
      Pattern.compile(
          "^(`{3,})(?:js|javascript)?[ \\t]*\\R(.*)\\R\\1[ \\t]*$",
          Pattern.DOTALL | Pattern.MULTILINE);

  /** Characters with which a terminal would show something else than what runs. */
  private static final Pattern HIDDEN =
      Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\\n\\t]]");

  private ScriptPlanner() {}

  public static Workflow<String, JsonNode> workflow(Function<String, WorkflowScript> parser) {
    return Workflow.define(
            "plan-script",
            Shape.of(String.class),
            Shape.json(),
            (flow, goal) -> {
              Ref<String> script =
                  flow.agent("write")
                      .role("planner")
                      .readOnly()
                      .keepAfterEdits()
                      .prompt(Sandbox.resource("planner.md"))
                      .with("goal", goal)
                      .critic(Critic.<String>judge(answer -> judge(scriptIn(answer), parser)))
                      .retries(2)
                      .map(ScriptPlanner::scriptIn);
              flow.artifact(FILE, script);
              flow.approval("confirm")
                  .question("A model wrote this script. Run it?")
                  .showing("script", script);
              return flow.call(
                  "run",
                  script.map(text -> parser.apply(text).workflow()),
                  goal.<JsonNode>map(TextNode::valueOf));
            })
        .withDescription("Has a model write a script for a goal, and runs it once confirmed.");
  }

  /** The same for a script that comes as input. */
  public static Workflow<JsonNode, JsonNode> inline(Function<String, WorkflowScript> parser) {
    return Workflow.define(
            "inline-script",
            Shape.json(),
            Shape.json(),
            (flow, given) -> {
              Ref<String> script = given.map(it -> scriptIn(it.path("script").asText()));
              Ref<JsonNode> args =
                  given.map(it -> it.has("args") ? it.path("args") : NullNode.instance);
              Ref<Judgement> sound = script.map(text -> judge(text, parser));
              flow.blockIf("unsound", sound, found -> !found.passed(), Judgement::evidence);
              flow.approval("confirm")
                  .question("A model wrote this script. Run it?")
                  .showing("script", script)
                  .showing("args", args);
              return flow.call("run", script.map(text -> parser.apply(text).workflow()), args);
            })
        .withDescription("Runs a script once it is confirmed.");
  }

  /** Models put code in a fence, also when asked not to. */
  private static String scriptIn(String answer) {
    String text = answer.replace("\r\n", "\n");
    Matcher fence = FENCED.matcher(text);
    boolean fenced = fence.find() && fence.start() < text.indexOf("export const meta");
    return (fenced ? fence.group(2) : text).strip() + "\n";
  }

  private static Judgement judge(String script, Function<String, WorkflowScript> parser) {
    if (HIDDEN.matcher(script).find()) {
      return Judgement.fail("The script holds control characters. Write them as escapes.");
    }
    try {
      List<DefinitionException.Problem> problems = parser.apply(script).problems();
      return problems.isEmpty()
          ? Judgement.pass("")
          : Judgement.fail(problems.stream().map(Object::toString).collect(joining("\n")));
    } catch (WorkbenchException e) {
      return Judgement.fail(String.valueOf(e.getMessage()));
    }
  }
}
