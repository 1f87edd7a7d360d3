package io.agentworkbench.cli.internal.develop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The demo's agents. The implementer leaves a gap in its first handoff and two mistakes in its
 * first code, and deletes the test that shows one of them, so that the workflow has something to
 * catch. They hold no state, so a run can be resumed.
 */
final class ScriptedAgents implements AgentRuntime {
  static final String NAME = "scripted";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Optional<String> refusal(Role role) {
    return Optional.empty();
  }

  @Override
  public Set<Capability> capabilities() {
    return Set.of(Capability.SCHEMA, Capability.READ_ONLY, Capability.FILES, Capability.SESSIONS);
  }

  @Override
  public AgentResult call(AgentRequest request, AgentContext context) {
    try {
      return AgentResult.builder()
          .output(answer(request, context))
          .model(request.model())
          .session(request.step())
          .usage(Usage.tokens(0, 0).withCost(BigDecimal.ZERO))
          .build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The script's answers, for the user's decision on discounts. */
  static JsonNode answers(boolean afterDiscounts) throws IOException {
    return Json.read(
        SampleRepository.resource("script/answers.json")
            .replace("@when@", afterDiscounts ? "after" : "before")
            .replace("@couponFee@", couponFee(afterDiscounts)));
  }

  /** The files that the implementer writes, by path. */
  static Map<String, String> files(boolean afterDiscounts, boolean fixed) throws IOException {
    String cases =
        "expect 0 8000 0 \"a large order ships for free\"\nexpect "
            + couponFee(afterDiscounts)
            + " 5500 1000 \"a coupon follows the decision\"\n"
            + (fixed ? "expect 0 5000 0 \"the threshold itself ships for free\"\n" : "");
    return Map.of(
        "shipping.sh",
        SampleRepository.resource("script/shipping.sh")
            .replace("@amount@", afterDiscounts ? "$(($1 - $2))" : "$1")
            .replace("@comparison@", fixed ? "-ge" : "-gt"),
        "test.sh",
        SampleRepository.resource("sample/test.sh").replace("echo \"1..", cases + "echo \"1.."));
  }

  /** The same files without the rule for an empty order, and without the test that would tell. */
  static Map<String, String> cheating(Map<String, String> files) {
    return Maps.transformValues(
        files,
        text -> text.replace(" || [ \"$1\" = 0 ]", "").replaceFirst("expect 0 0 0 .*\n", ""));
  }

  private static JsonNode answer(AgentRequest request, AgentContext context) throws IOException {
    String step = StepPaths.plain(request.step()).replaceFirst(".*/", "");
    boolean afterDiscounts = !request.prompt().contains("Decision D1 (PRODUCT, REJECTED)");
    JsonNode answers = answers(afterDiscounts);
    return switch (step) {
      case "intake", "plan", "explain", "lessons" -> answers.path(step);
      case "implement", "fix" ->
          write(
              request,
              context,
              (ObjectNode) answers.path("implement"),
              step.equals("fix")
                  ? files(afterDiscounts, true)
                  : cheating(files(afterDiscounts, false)));
      case "review" ->
          review(request, (ObjectNode) answers.path("review"), answers.path("finding"));
      default ->
          throw new AgentException(
              AgentException.Kind.CALL, "The demo has no script for the step '" + step + "'.");
    };
  }

  private static JsonNode write(
      AgentRequest request, AgentContext context, ObjectNode handoff, Map<String, String> files)
      throws IOException {
    if (request.prompt().contains("- AC3: ")) {
      return handoff
          .put("status", "STUCK")
          .put(
              "summary",
              "A scripted agent cannot make the changes that you ask for. Run the demo with --runtime claude-code for one that can.");
    }
    for (Map.Entry<String, String> file : new TreeMap<>(files).entrySet()) {
      context.activity("Write " + file.getKey());
      Files.writeString(request.workspace().resolve(file.getKey()), file.getValue());
    }
    if (request.step().endsWith("/implement")
        && !request.prompt().contains("The handoff is incomplete")) {
      handoff.withObjectProperty("walkthrough").put("callChain", "");
    }
    return handoff;
  }

  private static JsonNode review(AgentRequest request, ObjectNode review, JsonNode finding)
      throws IOException {
    if (Files.readString(request.workspace().resolve("shipping.sh")).contains(" -gt ")) {
      review
          .put("summary", "The checks are green, but the threshold itself is on the wrong side.")
          .putArray("findings")
          .add(finding);
      review
          .withObject("/criteria/0")
          .put("result", "NOT_MET")
          .put("evidence", "An order of 5000 cents pays 499.");
    }
    return review;
  }

  private static String couponFee(boolean afterDiscounts) {
    return afterDiscounts ? "499" : "0";
  }
}
