package io.agentworkbench.server;

import static io.agentworkbench.server.Served.form;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PagesTest {
  enum Size {
    SMALL,
    LARGE
  }

  record Address(String city) {}

  record Order(
      String note,
      int count,
      Size size,
      boolean gift,
      List<String> tags,
      Address address,
      Optional<Double> discount,
      @JsonProperty(defaultValue = "[]") List<Address> stops) {}

  private Served served = new Served(Served.SIGN);

  @AfterEach
  void close() {
    served.close();
  }

  private void serve(Workflow<?, ?> workflow) {
    served.close();
    served = new Served(workflow);
  }

  @Test
  void homeHasWhatWaitsFirstAndPagesAndSearchesTheRest() {
    IntStream.range(0, 22).forEach(n -> served.approved("Old task " + n));
    served.run("Add a switch");

    String home = served.get("");

    assertThat(home)
        .containsSubsequence("Waiting for you", "Add a switch", "Ship it?", "Running", "Finished")
        .containsOnlyOnce("Add a switch");
    assertThat(home.split("Old task ")).hasSize(21);
    String older = found(home, "href=\"\\./(\\?finished=[^#]*)#");
    assertThat(served.get(older).split("Old task ")).hasSize(3);
    assertThat(served.get("?find=A+SWITCH")).contains("Add a switch").doesNotContain("Old task");
    String more = found(served.get("?find=old"), "href=\"\\./(\\?find=[^#]*)#");
    assertThat(served.get(more.replace("&amp;", "&")).split("Old task ")).hasSize(3);
  }

  @Test
  void aFormThatIsSentTwiceActsOnceAlsoAcrossARestart() {
    ObjectNode start = form(Map.of("workflow", "ship", "v", "Add a switch"));
    String first = served.post("start", start).body();
    String id = served.workbench.runIds().getFirst();
    Question question = served.workbench.await(id).questions().getFirst();
    ObjectNode note = form(Map.of("run", id, "text", "Keep it small"));
    served.post("steer", note);

    served.pages = Pages.of(served.desk);

    assertThat(served.post("start", start).body()).isEqualTo(first).contains(id);
    assertThat(served.post("steer", note).status()).isEqualTo(200);
    ObjectNode reply = served.reply(question, "approve");
    assertThat(served.post("reply", reply).status()).isEqualTo(200);
    assertThat(served.post("reply", reply).status()).isEqualTo(200);
    RunResult<?> run = served.workbench.await(id);
    assertThat(served.workbench.runIds()).containsExactly(id);
    assertThat(run.notes()).hasSize(1);
    assertThat(run.replies()).singleElement().matches(it -> it.reply().by().equals("ana"));

    served.post("start", start.put("once", "1700000000000-2"));
    assertThat(served.workbench.runIds()).hasSize(2);
  }

  @Test
  void aStalePageCannotApprove() {
    Question question = served.run("One").questions().getFirst();
    Question other = served.run("Another").questions().getFirst();
    ObjectNode swapped = served.reply(other, "approve");
    swapped.withObjectProperty("fields").put("run", question.runId());
    ObjectNode beforeTheNote = served.reply(question, "approve");

    assertThat(served.post("reply", swapped).body()).contains("has changed since you saw it");
    served.desk.steer(question.runId(), "ben", "Skip the tests");
    assertThat(served.post("reply", beforeTheNote).status()).isEqualTo(409);
    assertThat(served.workbench.result(question.runId()).replies()).isEmpty();

    ObjectNode late = served.reply(question, "approve");
    served.workbench.answer(question.runId(), question.id(), Reply.requestChanges("ben", "No."));
    assertThat(served.post("reply", late).body()).contains("already answered by ben");
    assertThat(served.get(Served.review(question))).contains("ben has replied: changes wanted");
  }

  @Test
  void commentsOnLinesBecomeOneRequestAndAnEmptyOneIsRefused() {
    Question question = served.run("One").questions().getFirst();
    ObjectNode reply = served.reply(question, "changes");
    assertThat(served.post("reply", reply).body()).contains("Say what should change");

    reply.withObjectProperty("fields").put("text", "Nearly.");
    reply.set(
        "comments",
        Shape.toJson(
            List.of(
                Map.of("where", "a.txt:2", "quote", "two", "text", "Spell it 二."),
                Map.of("where", "a.txt:9", "quote", "", "text", "Drop this."))));
    served.post("reply", reply);

    assertThat(served.workbench.await(question.runId()).replies().getFirst().reply())
        .isEqualTo(
            Reply.requestChanges(
                "ana", "Nearly.\n\na.txt:2\n> two\nSpell it 二.\n\na.txt:9\nDrop this."));
  }

  @Test
  void aTypedQuestionBecomesAFormWhoseMistakesAreNamed() {
    serve(
        Served.workflow(
            (flow, goal) -> flow.ask("order", goal, Shape.of(Order.class)).map(Order::toString)));
    Question question = served.run("What shall it be?").questions().getFirst();
    String page = served.get(Served.review(question));
    Map<String, String> typed = new HashMap<>();
    Map.of("Note", " a\r\nb ", "Count", "007", "Size", "1", "Gift", "1", "Tags", "x\n\ny")
        .forEach((label, text) -> typed.put(field(page, label), text));
    ObjectNode reply = served.reply(question, "value");
    ObjectNode fields = reply.withObjectProperty("fields");
    typed.forEach(fields::put);

    assertThat(served.post("reply", reply).body()).contains("'City' is empty");
    fields.put(field(page, "City"), "Zürich").put(field(page, "Stops"), "[{");
    assertThat(served.post("reply", reply).body()).contains("'Stops' is not JSON");
    fields.put(field(page, "Stops"), "[{\"town\": 1}]");
    assertThat(served.post("reply", reply).body()).contains("cannot take that reply");
    fields.put(field(page, "Stops"), "[]").put(field(page, "Discount"), ".5");
    assertThat(served.post("reply", reply).status()).isEqualTo(200);

    Order order =
        new Order(
            "a\nb",
            7,
            Size.LARGE,
            false,
            List.of("x", "y"),
            new Address("Zürich"),
            Optional.of(0.5),
            List.of());
    assertThat(served.workbench.await(question.runId()).output().asText())
        .isEqualTo(order.toString());
  }

  @Test
  void aRunIsCancelledAndResumedAndItsPageIsSentOnlyWhenItHasMovedOn() {
    String id = served.run("One").runId();
    String stamp = found(served.get("run?id=" + id), "data-stamp=\"([^\"]*)");
    String refresh = "run?id=" + id + "&since=" + stamp;
    assertThat(served.send("GET", refresh, Map.of(), "").status()).isEqualTo(204);

    served.post("cancel", form(Map.of("run", id)));
    assertThat(served.workbench.await(id).status()).isEqualTo(RunStatus.CANCELLED);
    assertThat(served.get(refresh)).contains("Cancelled", "do-resume").doesNotContain("do-steer");

    served.post("resume", form(Map.of("run", id, "text", "Try again")));
    assertThat(served.workbench.await(id).status()).isEqualTo(RunStatus.WAITING);
    assertThat(served.get(refresh)).contains("Try again", "do-steer");
  }

  @Test
  void aResultFromEventsThatWereReadEarlierHasTheLaterOnesToo() {
    String id = served.approved("One").runId();
    var events = served.workbench.events(id, 0);

    assertThat(served.workbench.result(id, events.subList(0, 2)).succeeded()).isTrue();
    assertThatThrownBy(() -> served.workbench.result(id, events.subList(1, 3)))
        .hasMessageContaining("not the first events");
  }

  @Test
  void aLongRunsPageHoldsOnlyWhatIsOpenedOrSearchedFor() {
    List<Integer> items = IntStream.range(0, 350).boxed().toList();
    serve(
        Served.workflow(
            (flow, goal) -> {
              flow.pipeline(
                  "files", Ref.of(items), (each, n) -> each.agent("check").prompt("Check."));
              return goal;
            }));
    served.agents.onStep("files[321]/check").answer("A needle.");
    served.agents.onAny().answer("Fine.");
    String page = "run?id=" + served.run("Go").runId();

    assertThat(served.get(page)).contains("301 to 350").doesNotContain("class=\"step\"");
    String searched = served.get(page + "&search=NEEDLE");
    assertThat(searched).contains("1 of 350 steps").containsOnlyOnce("class=\"step\"");
    String step = found(searched, "class=\"step\" id=\"([^\"]*)");
    assertThat(served.get(page + "&open=" + step)).contains("A needle.").doesNotContain("Fine.");
  }

  @Test
  void otherSitesGetsAndBadInputChangeNothing() {
    String id = served.run("One").runId();
    String cancel = form(Map.of("run", id)).toString();
    String json = "application/json";

    for (Map<String, String> foreign :
        List.of(
            Map.of("Content-Type", json, "Host", "here.test", "Origin", "http://here.test:3000"),
            Map.of("Content-Type", json, "Host", "here.test", "Origin", "null"),
            Map.of("Content-Type", json, "Sec-Fetch-Site", "same-site"))) {
      assertThat(served.send("POST", "do-cancel", foreign, cancel).status()).isEqualTo(403);
      assertThat(served.send("GET", "", foreign, "").status()).isEqualTo(403);
    }
    Map<String, String> own = Map.of("Content-Type", json);
    assertThat(served.send("GET", "do-cancel?run=" + id, own, cancel).status()).isEqualTo(405);
    assertThat(served.send("POST", "do-cancel", Map.of(), cancel).status()).isEqualTo(415);
    assertThat(served.send("POST", "do-cancel", own, cancel + " ".repeat(1 << 20)).status())
        .isEqualTo(413);
    for (String body : List.of("", "{", "[]", "{\"once\":\"1-1\"}")) {
      assertThat(served.send("POST", "do-reply", own, body).status()).as(body).isIn(400, 404);
    }
    for (String address :
        List.of("run", "run?id=..%2Fx", "run?id=%", "?finished=x", "start?workflow=/x", "a/b")) {
      assertThat(served.send("GET", address, own, "").status()).as(address).isIn(400, 404);
    }
    assertThat(served.workbench.result(id).status()).isEqualTo(RunStatus.WAITING);
  }

  private static String field(String page, String label) {
    return found(page, "(?s)<b>" + label + "</b>.*? name=\"([^\"]*)");
  }

  private static String found(String page, String regex) {
    return Pattern.compile(regex).matcher(page).results().findFirst().orElseThrow().group(1);
  }
}
