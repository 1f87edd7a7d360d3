package io.agentworkbench.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.testing.FakeClock;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuestionsTest extends Served {
  enum Size {
    SMALL,
    LARGE
  }

  record Box(int width, List<String> labels) {}

  @BeforeEach
  void answerAll() {
    agents.onStep("draft").answer("The draft.\r\nShip it?\u001b[2J\u202e");
    agents.onAny().answer("published");
  }

  @Test
  void thePersonApprovesInAFormThatShowsAgentsTextAsText() throws Exception {
    try (Client client = withForms(SHIP)) {
      String id = client.start("ship");
      Client.Form form = client.form();
      assertThat(form.request().message())
          .startsWith("Ship it?\n\ndraft:\n| The draft.\n| Ship it?\\u001b[2J\\u202e\n")
          .contains(id);
      assertThat(form.request().requestedSchema().toString()).doesNotContain("default");

      form.submit(Map.of("decision", "Approve"));

      client.await(id, RunStatus.COMPLETED);
      assertThat(terminal.result(id).replies().getFirst().reply())
          .isEqualTo(Reply.approve("ada via editor"));
    }
  }

  @Test
  void askingForChangesBlocksAndAResumeOnlyAsksAgain() throws Exception {
    try (Client client = withForms(SHIP)) {
      String id = client.start("ship");
      client.form().submit(Map.of("decision", "Ask for changes"));
      Client.Form again = client.form();
      assertThat(again.request().message()).startsWith("Say in the comment");
      again.submit(Map.of("decision", "Ask for changes", "comment", "Shorter."));
      assertThat(client.await(id, RunStatus.BLOCKED).at("/failures/0/message").asText())
          .contains("Shorter.");

      client.resume(id);

      client.await(id, RunStatus.WAITING);
      assertThat(agents.requests("publish")).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"DECLINE", "CANCEL", "error", "empty", "junk"})
  void nothingButAChosenApprovalApproves(String how) throws Exception {
    try (Client client = withForms(SHIP)) {
      String id = client.start("ship");
      switch (how) {
        case "error" -> client.form().result().completeExceptionally(new IOException("No screen."));
        case "empty", "junk" -> {
          for (int i = 0; i < 3; i++) {
            client.form().submit(how.equals("junk") ? Map.of("decision", true) : null);
          }
        }
        default ->
            client
                .form()
                .result()
                .complete(
                    new ElicitResult(
                        ElicitResult.Action.valueOf(how), Map.of("decision", "Approve")));
      }

      Client.Form again = null;
      while (again == null) {
        assertThat(client.resume(id).path("questions")).hasSize(1);
        again = client.formIfShown();
      }
      assertThat(terminal.result(id).replies()).isEmpty();
      again.submit(Map.of("decision", "Approve"));
      client.await(id, RunStatus.COMPLETED);
    }
  }

  @Test
  void withoutFormsAReplyFromElsewhereLetsTheRunGoOnByItself() throws Exception {
    try (Client client = withoutForms(SHIP)) {
      String id = client.start("ship");
      JsonNode waiting = client.await(id, RunStatus.WAITING);
      assertThat(waiting.path("next").asText()).startsWith("Only the person can reply.");

      terminal.answer(id, waiting.at("/questions/0/id").asText(), Reply.approve("grace"));

      assertThat(client.await(id, RunStatus.COMPLETED).path("output").asText())
          .isEqualTo("published");
      assertThat(client.lines).noneMatch(line -> line.contains("elicitation/create"));
    }
  }

  @Test
  void aQuestionThatExpiresBlocksAndItsFormIsWithdrawn() throws Exception {
    FakeClock clock = new FakeClock();
    Workflow<String, String> timed =
        define(
            "timed",
            (flow, goal) -> {
              flow.approval("sign").timeout(Duration.ofDays(1));
              return goal;
            });
    try (Client client =
        new Client(WorkflowServer.of(engine().clock(clock), List.of(timed)), true)) {
      String id = client.start("timed");
      Client.Form form = client.form();

      clock.advance(Duration.ofDays(1));

      JsonNode asked = next(client, "elicitation/create");
      assertThat(next(client, "notifications/cancelled").at("/params/requestId"))
          .isEqualTo(asked.path("id"));
      form.submit(Map.of("decision", "Approve"));
      client.await(id, RunStatus.BLOCKED);
    }
  }

  @Test
  void valuesAreAskedForInTheirOwnTypeOrAsJsonAndAMisfitIsAskedAgain() throws Exception {
    Workflow<String, String> asking =
        define(
            "asking",
            (flow, goal) ->
                flow.ask("size", Ref.of("Size?"), Shape.of(Size.class))
                    .zip(
                        flow.ask("sure", Ref.of("Sure?"), Shape.of(Boolean.class)),
                        flow.ask("box", Ref.of("Box?"), Shape.of(Box.class)),
                        (size, sure, box) -> size + " " + sure + " " + box));
    try (Client client = withForms(asking)) {
      String id = client.start("asking");
      Client.Form size = client.form();
      assertThat(size.request().requestedSchema().toString()).contains("enum=[SMALL, LARGE]");
      size.submit(Map.of("answer", "LARGE"));
      client.form().submit(Map.of("answer", false));
      client.form().submit(Map.of("answer", "{\"width\": 3"));
      Client.Form second = client.form();
      assertThat(second.request().message()).startsWith("That is not JSON");
      second.submit(Map.of("answer", "{\"width\": 3}"));
      Client.Form third = client.form();
      assertThat(third.request().message())
          .startsWith("That answer does not fit")
          .contains("labels");
      third.submit(Map.of("answer", "{\"width\": 3, \"labels\": [\"易碎\"]}"));

      assertThat(client.await(id, RunStatus.COMPLETED).path("output").asText())
          .isEqualTo("LARGE false Box[width=3, labels=[易碎]]");
    }
  }

  @Test
  void questionsOfParallelItemsEachGetTheirOwnReply() throws Exception {
    List<String> items = IntStream.range(0, 8).mapToObj(n -> "item" + n).toList();
    Workflow<String, String> many =
        define(
            "many",
            (flow, goal) ->
                flow.pipeline(
                        "items",
                        Ref.of(items),
                        (each, item) -> each.ask("name", item, Shape.of(String.class)))
                    .map(String::valueOf));
    try (Client client = withForms(many)) {
      String id = client.start("many");
      for (int i = 0; i < items.size(); i++) {
        Client.Form form = client.form();
        form.submit(Map.of("answer", form.request().message().substring(0, 5)));
      }

      assertThat(client.await(id, RunStatus.COMPLETED).path("output").asText())
          .isEqualTo(items.toString());
    }
  }

  private static JsonNode next(Client client, String method) throws Exception {
    while (true) {
      JsonNode message = Client.JSON.readTree(client.lines.take());
      if (message.path("method").asText().equals(method)) {
        return message;
      }
    }
  }

  @Test
  void throughAClientTheRunWaitsForAReplyByOtherMeans() throws Exception {
    WorkbenchClient runs = engine().register(SHIP).build();
    try (Client client = new Client(WorkflowServer.of(runs, List.of(SHIP)), true)) {
      String id = client.start("ship");
      String question = client.await(id, RunStatus.WAITING).at("/questions/0/id").asText();
      assertThat(client.formIfShown()).isNull();

      runs.answer(id, question, Reply.approve("ada"));
      runs.await(id);
      assertThat(client.await(id, RunStatus.COMPLETED).path("output").asText())
          .isEqualTo("published");
    }
  }
}
