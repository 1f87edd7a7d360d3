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
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The demo's agents. The implementer leaves a gap in its first handoff and two mistakes in its
 * first code, and deletes the test that shows one of them, so that the workflow has something to
 * catch. They hold no state, so a run can be resumed.
 */
final class ScriptedAgents implements AgentRuntime {
  static final String NAME = "scripted";

  private static final Pattern CRITERION = Pattern.compile("- (AC\\d+): ");

  /** A request for changes that is a comment on a line: its file, the line and the comment. */
  private static final Pattern LINE_COMMENT =
      Pattern.compile("(shipping\\.sh|test\\.sh):\\d+\n *> (.+)\n *(.+)");

  private final Duration pace;

  /** They take this long for each thing that they do, so that a person can watch. */
  ScriptedAgents(Duration pace) {
    this.pace = pace;
  }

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
  public AgentResult call(AgentRequest request, AgentContext context) throws InterruptedException {
    if (!pace.isZero()) {
      for (String file : List.of("shipping.sh", "test.sh")) {
        context.activity("Read " + file);
        Thread.sleep(pace);
      }
    }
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
              step.equals("fix") || !requests(request).isEmpty()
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
    Map<String, String> commented = withComments(files, request.prompt());
    if (!requests(request).isEmpty() && commented.equals(files)) {
      return handoff
          .put("status", "STUCK")
          .put(
              "summary",
              "A scripted agent cannot make the changes that you ask for. Run the demo with --runtime claude-code for one that can.");
    }
    for (Map.Entry<String, String> file : commented.entrySet()) {
      context.activity("Write " + file.getKey());
      Files.writeString(request.workspace().resolve(file.getKey()), file.getValue());
    }
    for (String id : requests(request)) {
      handoff
          .withArrayProperty("requirements")
          .addObject()
          .put("id", id)
          .put("where", "Above the line. A scripted agent can only copy your comment there.")
          .put("test", "None: it is a comment.");
    }
    if (request.step().endsWith("/implement")
        && requests(request).isEmpty()
        && !request.prompt().contains("The handoff is incomplete")) {
      handoff.withObjectProperty("walkthrough").put("callChain", "");
    }
    return handoff;
  }

  /** The criteria that the user has added to the script's two. */
  private static List<String> requests(AgentRequest request) {
    return CRITERION
        .matcher(request.prompt())
        .results()
        .map(found -> found.group(1))
        .filter(id -> !id.matches("AC[12]"))
        .distinct()
        .toList();
  }

  /** The files with each of the user's comments on a line written above that line. */
  private static Map<String, String> withComments(Map<String, String> files, String prompt) {
    Map<String, String> commented = new TreeMap<>(files);
    for (MatchResult found : LINE_COMMENT.matcher(prompt).results().toList()) {
      String remark = "# " + found.group(3).strip() + "\n";
      String line = "(?m)^( *)" + Pattern.quote(found.group(2).strip()) + "$";
      commented.computeIfPresent(
          found.group(1),
          (name, text) ->
              text.contains(remark)
                  ? text
                  : text.replaceFirst(line, "$1" + Matcher.quoteReplacement(remark) + "$0"));
    }
    return commented;
  }

  private static JsonNode review(AgentRequest request, ObjectNode review, JsonNode finding)
      throws IOException {
    for (String id : requests(request)) {
      review
          .withArrayProperty("criteria")
          .addObject()
          .put("id", id)
          .put("result", "MET")
          .put("evidence", "The comment stands above its line, which is all that a script can do.");
    }
    if (!requests(request).isEmpty()) {
      review
          .withArrayProperty("criteria")
          .addObject()
          .put("id", "D1")
          .put("result", "MET")
          .put("evidence", "A comment changes no behaviour.");
    }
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
