package io.agentworkbench.cli.internal.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ObjectArrays;
import io.agentworkbench.Shape;
import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.internal.files.FileTimes;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.CallContext;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class McpCommandTest extends McpProject {
  private static final String OPENING =
      """
      {"jsonrpc":"2.0","id":-1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}
      {"jsonrpc":"2.0","method":"notifications/initialized"}
      """;

  private Runnable onceConnected = () -> {};

  @Test
  void itOffersWhatRunOffers() throws IOException {
    JsonNode listed = Json.read(call("list_workflows", Map.of()));

    assertThat(listed).isEqualTo(cli.run("run", "--json").json());
    assertThat(listed.findValuesAsText("name")).contains("develop", "ship");
  }

  @Test
  void aFileOfTheWorkspaceStartsAndTheCommandLineResumesItWithTheServersOptions()
      throws IOException {
    cli.write("flows/other.yaml", SHIP.replace(APPROVAL, ""));
    cli.agents().onAny().hang();
    String goal = "@notes --max-agents=none \"quoted\"\n";

    String id =
        Json.read(call("start_workflow", Map.of("workflow", "flows/other.yaml", "goal", goal)))
            .path("runId")
            .asText();

    assertThat(show(id).path("status").asText()).isEqualTo("SUSPENDED");
    CliFixture later = new CliFixture(temp);
    later.agents().onAny().answer("Done.");
    assertThat(later.run("resume", id).exits(0).out()).isEqualTo("Done.\n");
    assertThat(later.agents().requests().getFirst().data().values())
        .contains(TextNode.valueOf(goal));
  }

  @Test
  void anApprovalNeedsATerminalUnlessThePersonLiftsThat() throws IOException {
    String relayed = waitingRun();
    assertThat(cli.run("approve", relayed).exits(2).err()).contains("in a terminal of their own");
    assertThat(show(relayed).path("questions")).hasSize(1);

    String lifted = waitingRun("--relayed=false");
    cli.run("approve", lifted).exits(0);
    assertThat(show(lifted).path("questions")).isEmpty();
  }

  /** The connection's end may suspend the run before it asks, so it is resumed. */
  private String waitingRun(String... options) throws IOException {
    cli.agents().onAny().answer("Done.");
    String started = call("start_workflow", Map.of("workflow", "ship", "goal", "x"), options);
    String id = Json.read(started).path("runId").asText();
    cli.run("resume", id).exits(4);
    return id;
  }

  @Test
  void nothingOutsideTheWorkspaceAndNoHiddenWorkflowStarts() throws IOException {
    Path outside = cli.write("../outside.yaml", SHIP);
    Files.createSymbolicLink(cli.dir().resolve("link.yaml"), outside);

    for (String name : List.of("../outside.yaml", outside.toString(), "link.yaml", "sample-two")) {
      assertThat(call("start_workflow", Map.of("workflow", name, "goal", "x")))
          .contains("neither a workflow nor a file in the workspace");
    }
  }

  @Test
  void theSettingsOfAReadyMadeWorkflowAreNotTheModelsToGive() throws IOException {
    for (var setting :
        List.of(
            Map.of("checks", List.of("true")),
            Map.of("mayChange", List.of("**")),
            Map.of("allowSameFamilyReview", true))) {
      assertThat(
              call("start_workflow", Map.of("workflow", "develop", "goal", "x", "input", setting)))
          .startsWith("Only the person can allow the input " + setting.keySet());
    }
    assertThat(call("start_workflow", Map.of("workflow", "develop")))
        .contains("needs a goal", "the arguments goal and input");
    assertThat(cli.run("runs", "--json").json().path("runs")).isEmpty();
  }

  @Test
  void runsOfOtherWorkspacesAreOutOfReach() throws IOException {
    Path other = cli.write("../other/ship.yaml", SHIP).getParent();
    cli.run("run", "ship.yaml", "--dir=" + other, "--goal=x", "--exec=" + agent, "--run-id=far")
        .exits(4);

    assertThat(call("list_runs", Map.of())).doesNotContain("far");
    assertThat(call("cancel_run", Map.of("runId", "far"))).contains("not served here");
  }

  @Test
  void itRefusesToServeAStepOfARunOrWithItsStoreInTheWorkspace() {
    assertThat(cli.run("mcp", "--dir=" + temp).exits(2).err()).contains("inside the workspace");
    assertThat(cli.run("mcp", "--max-cost=lots").exits(2).out()).isEmpty();
    assertThat(cli.variable(CallContext.CALL_VARIABLE, "key").run("mcp").exits(2).err())
        .contains("Only a person can");
  }

  private static String script(String name, String body) {
    return "export const meta = {name: '%s', description: 'Does.'}\n%s\n".formatted(name, body);
  }

  /** Takes the run as far as it goes without the person, and gives what it asks them. */
  private JsonNode asked(String started) throws IOException {
    String id = Json.read(started).path("runId").asText();
    cli.run("resume", id).exits(4);
    return show(id).at("/questions/0");
  }

  @Test
  void anInlineScriptRunsOnlyOnceThePersonHasSeenIt() throws IOException {
    cli.agents().onAny().answer("Done.");
    String script = script("own", "return agent('Say ' + args.word)");

    JsonNode question =
        asked(
            call(
                "start_script",
                Map.of("script", script, "args", Map.of("word", "tide")),
                "--relayed=false"));

    assertThat(question.at("/shown/script").asText()).isEqualTo(script);
    assertThat(cli.agents().requests()).isEmpty();
    cli.run("approve", question.path("runId").asText()).exits(0);
    cli.run("resume", question.path("runId").asText()).exits(0);
    assertThat(cli.agents().requests().getFirst().prompt()).contains("Say tide");

    String hiding = call("start_script", Map.of("script", script("own", "// \u202E\nreturn 1")));
    assertThat(cli.run("resume", Json.read(hiding).path("runId").asText()).toString())
        .contains("control characters");
  }

  @Test
  void aScriptFileWrittenSinceTheConnectionOpenedIsConfirmedAndCannotBeSlippedIntoAnOlderRun()
      throws IOException {
    String file = ".claude/workflows/own.js";
    cli.write(file, script("own", "return agent('Old')"));
    cli.agents().onAny().hang();
    String old =
        Json.read(call("start_workflow", Map.of("workflow", "own"))).path("runId").asText();
    assertThat(show(old).path("questions")).isEmpty();

    onceConnected = () -> cli.write(file, script("own", "return agent('New')"));

    assertThat(call("resume_run", Map.of("runId", old)))
        .contains("only the person can let it go on");
    assertThat(
            asked(call("start_workflow", Map.of("workflow", "own"))).at("/shown/script").asText())
        .contains("agent('New')");
    assertThat(cli.agents().requests()).noneMatch(request -> request.prompt().contains("New"));
  }

  @Test
  void aDefinitionOfAnyKindWrittenSinceTheConnectionOpenedIsConfirmed() throws IOException {
    cli.agents().onAny().answer("Done.");
    cli.write("outer.yaml", "name: outer\nsteps:\n  - call: inner.yaml\n");
    String yaml = "name: inner\nsteps:\n  - agent: Novel.\n";
    String id = "";
    for (List<String> kind :
        List.of(
            List.of("own", ".claude/commands/own.md", "Novel."),
            List.of("inner", ".agents/workflows/inner.yaml", yaml),
            List.of("outer.yaml", "inner.yaml", yaml))) {
      onceConnected = () -> cli.write(kind.get(1), kind.get(2));

      JsonNode question =
          asked(call("start_workflow", Map.of("workflow", kind.getFirst()), "--relayed=false"));

      assertThat(question.at("/shown/script").asText()).contains(kind.get(2));
      id = question.path("runId").asText();
    }
    assertThat(cli.agents().requests()).isEmpty();
    cli.run("approve", id).exits(0);
    cli.run("resume", id).exits(0);
    assertThat(cli.agents().requests()).hasSize(1);
  }

  @Test
  void aPlanAndAMessageWaitForThePerson() throws IOException {
    cli.agents()
        .onStep("draft")
        .answer(Map.of("name", "greet", "steps", List.of(Map.of("agent", "Greet."))));

    assertThat(asked(call("plan_workflow", Map.of("goal", "Greet."))).at("/shown/plan").asText())
        .contains("Greet.");
    JsonNode question = asked(call("send_message", Map.of("message", "write a brief about tides")));
    assertThat(question.path("text").asText())
        .startsWith("A model's message asks for the workflow");
    assertThat(question.at("/shown/input").toString()).contains("tides");
    assertThat(cli.run("approve", question.path("runId").asText()).exits(2).err())
        .contains("in a terminal of their own");
    assertThat(cli.agents().requests()).allMatch(request -> request.step().equals("draft"));
  }

  /** The times of files lag by up to a tick, within which no model could write one. */
  private void awaitFileClock() {
    Instant now = Instant.now();
    while (FileTimes.changed(cli.write("../tick", "x")).isBefore(now)) {
      Thread.onSpinWait();
    }
  }

  /** One connection with one call. Standard output must be the two responses and nothing else. */
  private String call(String tool, Map<String, ?> arguments, String... options) throws IOException {
    ObjectNode request = Json.object().put("jsonrpc", "2.0").put("id", 1);
    request.put("method", "tools/call");
    request.set("params", Shape.toJson(Map.of("name", tool, "arguments", arguments)));
    String[] command =
        ObjectArrays.concat(new String[] {"mcp", "--runtime=fake"}, options, String.class);
    var input =
        new ByteArrayInputStream((OPENING + request).getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] into, int offset, int length) {
            if (pos == 0) {
              awaitFileClock();
              onceConnected.run();
            }
            return super.read(into, offset, length);
          }
        };
    List<String> lines = cli.stdin(input).run(command).exits(0).out().lines().toList();
    assertThat(lines).hasSize(2);
    return Json.read(lines.getLast()).at("/result/content/0/text").asText();
  }
}
