package io.agentworkbench.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.run.RunStatus;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ImageContent;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ToolsTest extends Served {
  record Order(String goal, int copies) {}

  private static final Workflow<Order, Integer> ORDER =
      Workflow.define(
          "order", Order.class, Integer.class, (flow, order) -> order.map(Order::copies));

  @Test
  void startingReturnsWhileTheAgentWorksAndCancelAndResumeReuseFinishedWork() throws Exception {
    CountDownLatch hanging = hangingOnce("second");
    agents.onAny().answer("first");
    Workflow<String, String> two =
        define(
            "two",
            (flow, goal) -> {
              flow.agent("first").prompt("One.");
              return flow.agent("second").prompt("Two.");
            });
    try (Client client = withoutForms(two)) {
      String id = client.start("two");
      hanging.await();
      JsonNode running = client.call("inspect_run", Map.of("runId", id));
      assertThat(running.path("status").asText()).isEqualTo("RUNNING");
      assertThat(running.path("runningSteps")).hasToString("[\"second\"]");

      assertThat(client.call("cancel_run", Map.of("runId", id)).path("status").asText())
          .isEqualTo("CANCELLED");
      client.resume(id);

      assertThat(client.await(id, RunStatus.COMPLETED).path("output").asText()).isEqualTo("done");
      assertThat(agents.requests("first")).hasSize(1);
      assertThat(client.refusal("resume_run", Map.of("runId", id))).contains("is COMPLETED");
    }
  }

  @Test
  void workflowsAreListedAndDescribedAndTheirInputIsChecked() throws IOException {
    try (Client client = withoutForms(WRITE, ORDER)) {
      assertThat(client.call("list_workflows", Map.of()).at("/workflows/1"))
          .hasToString("{\"name\":\"write\",\"description\":\"Writes.\"}");
      assertThat(
              client
                  .call("describe_workflow", Map.of("workflow", "order"))
                  .at("/inputSchema/required"))
          .map(JsonNode::asText)
          .containsExactlyInAnyOrder("goal", "copies");

      assertThat(client.refusal("start_workflow", Map.of("workflow", "nope")))
          .contains("order, write");
      assertThat(client.refusal("start_workflow", order(Map.of("copeis", 2)))).contains("copeis");
      assertThat(client.refusal("start_workflow", order("{\"copies\": 2}"))).contains("input");
      assertThat(client.refusal("start_workflow", Map.of("workflow", "write"))).contains("string");
      assertThat(client.refusal("inspect_run", Map.of("runId", "../x"))).contains("../x");
      assertThat(store.runs()).isEmpty();

      String id = client.call("start_workflow", order(Map.of("copies", 2))).path("runId").asText();
      assertThat(client.await(id, RunStatus.COMPLETED).path("output").asInt()).isEqualTo(2);
    }
  }

  @Test
  void runsOfWorkflowsThatAreNotServedAreOutOfReach() throws IOException {
    agents.onAny().answer("done");
    String other = terminal.run(SHIP, "").runId();
    try (Client client = withoutForms(WRITE)) {
      String id = client.start("write");

      assertThat(client.call("list_runs", Map.of()).findValuesAsText("runId")).containsExactly(id);
      for (String tool : List.of("inspect_run", "cancel_run", "resume_run", "read_output")) {
        assertThat(client.refusal(tool, Map.of("runId", other))).contains("not served here");
      }
    }
    assertThat(terminal.result(other).status()).isEqualTo(RunStatus.WAITING);
  }

  @Test
  void theListHasTheLatestRunsAndSaysIfThereAreOlderOnes() throws IOException {
    try (Client client = withoutForms(ORDER)) {
      for (int i = 10; i < 60; i++) {
        terminal.run(ORDER, new Order("", 1), RunOptions.defaults().withId("r" + i));
      }
      assertThat(client.call("list_runs", Map.of()).has("olderRunsLeftOut")).isFalse();
      terminal.run(ORDER, new Order("", 1), RunOptions.defaults().withId("r60"));

      JsonNode list = client.call("list_runs", Map.of());
      assertThat(list.findValuesAsText("runId")).hasSize(50).startsWith("r60").endsWith("r11");
      assertThat(list.path("olderRunsLeftOut").asBoolean()).isTrue();
    }
  }

  @Test
  void aRunThatToleratedFailuresDoesNotReadAsAPlainSuccessHoweverManyThereAre() throws IOException {
    agents.onAny().fail("broken ".repeat(1_000));
    Workflow<String, String> lenient =
        define(
            "lenient",
            (flow, goal) -> {
              flow.pipeline(
                  "items",
                  Ref.of(IntStream.range(0, 60).boxed().toList()),
                  (each, n) -> each.attempt("try", in -> in.agent("work").prompt("Work.")));
              return goal;
            });
    try (Client client = withoutForms(lenient)) {
      JsonNode run = client.await(client.start("lenient"), RunStatus.COMPLETED);

      assertThat(run.path("next").asText()).contains("report its failures");
      assertThat(run.path("failures").size() + run.path("failuresLeftOut").asInt()).isEqualTo(60);
      assertThat(run.toString()).hasSizeLessThan(12_000);
    }
  }

  @Test
  void longTextsArriveWholeInPages() throws IOException {
    String text = "a" + "😀".repeat(25_000) + "\r\n终";
    agents.onAny().answer(text);
    Workflow<String, String> saving =
        define(
            "saving",
            (flow, goal) -> {
              Ref<String> answer = flow.agent("write").prompt("Write.");
              flow.artifact("notes/long.md", answer);
              return answer;
            });
    try (Client client = withoutForms(saving)) {
      String id = client.start("saving");
      JsonNode run = client.await(id, RunStatus.COMPLETED);
      assertThat(run.has("output")).isFalse();
      assertThat(run.path("artifacts")).hasToString("[\"notes/long.md\"]");

      assertThat(pages(client, "read_output", Map.of("runId", id))).isEqualTo(text);
      assertThat(pages(client, "read_artifact", Map.of("runId", id, "path", "notes/long.md")))
          .isEqualTo(text);
      assertThat(client.refusal("read_output", Map.of("runId", id, "offset", 99_999)))
          .contains("past the end");
    }
  }

  @Test
  void onlyIndexedArtifactsAreReadAndAnEditedOneSaysSo() throws IOException {
    byte[] binary = {(byte) 0x89, 'P', 'N', 'G'};
    Workflow<String, String> files =
        define(
            "files",
            (flow, goal) -> {
              flow.artifact("verdict.txt", Ref.of("FAIL"));
              flow.artifact("shot.png", Ref.of(binary));
              flow.artifact("data.bin", Ref.of(binary));
              return goal;
            });
    try (Client client = withoutForms(files)) {
      String id = client.start("files");
      client.await(id, RunStatus.COMPLETED);
      Function<String, Map<String, ?>> file = path -> Map.of("runId", id, "path", path);
      Files.writeString(store.folder(id).resolve("private.txt"), "private");

      assertThat(client.refusal("read_artifact", file.apply("../private.txt")))
          .contains("has no artifact");
      assertThat(client.refusal("read_artifact", file.apply("data.bin"))).contains("4 bytes");
      assertThat(client.raw("read_artifact", file.apply("shot.png")).content().get(1))
          .isEqualTo(ImageContent.builder("iVBORw==", "image/png").build());
      assertThat(client.call("read_artifact", file.apply("verdict.txt")).toString())
          .contains("\"changedSinceSaved\":false");
      Files.writeString(store.folder(id).resolve("artifacts/verdict.txt"), "PASS");
      assertThat(client.call("read_artifact", file.apply("verdict.txt")).toString())
          .contains("\"changedSinceSaved\":true");
    }
  }

  private static Map<String, ?> order(Object input) {
    return Map.of("workflow", "order", "goal", "books", "input", input);
  }

  private static String pages(Client client, String tool, Map<String, ?> first) throws IOException {
    StringBuilder all = new StringBuilder();
    Map<String, Object> arguments = new HashMap<>(first);
    while (true) {
      CallToolResult page = client.raw(tool, arguments);
      assertThat(Client.text(page, 1)).hasSizeLessThanOrEqualTo(20_000);
      all.append(Client.text(page, 1));
      JsonNode next = Client.JSON.readTree(Client.text(page, 0)).get("nextOffset");
      if (next == null) {
        return all.toString();
      }
      arguments.put("offset", next.asInt());
    }
  }
}
