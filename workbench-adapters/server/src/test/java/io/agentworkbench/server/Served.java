package io.agentworkbench.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** An engine with scripted agents, and its pages without a socket. */
final class Served implements AutoCloseable {
  static final Workflow<String, String> SIGN =
      workflow(
          (flow, goal) -> {
            flow.approval("sign").question("Ship it?").showing("goal", goal);
            return goal;
          });

  final FakeAgentRuntime agents = new FakeAgentRuntime();
  final RunStore store = RunStores.inMemory();
  final Workbench workbench;
  final Desk desk;
  Pages pages;

  Served(Workflow<?, ?> workflow) {
    this(workflow, Optional.empty());
  }

  Served(Workflow<?, ?> workflow, Optional<Path> workspace) {
    var builder = Workbench.builder().runtime(agents).store(store).register(workflow);
    workspace.ifPresent(builder::workspace);
    workbench = builder.build();
    desk = Desk.of(workbench, List.of(workflow));
    pages = Pages.of(desk);
  }

  static Workflow<String, String> workflow(Stage<String, String> body) {
    return Workflow.define("ship", String.class, String.class, body);
  }

  /** Runs until it rests. */
  RunResult<?> run(String goal) {
    return workbench.await(desk.start(Task.withGoal("ship", goal)));
  }

  RunResult<?> approved(String goal) {
    Question question = run(goal).questions().getFirst();
    workbench.answer(question.runId(), question.id(), Reply.approve("ben"));
    return workbench.await(question.runId());
  }

  Pages.Response send(String method, String address, Map<String, String> headers, String body) {
    String[] parts = address.split("\\?", 2);
    try {
      return pages.handle(
          new Pages.Request(
              method,
              parts[0],
              parts.length > 1 ? parts[1] : "",
              name -> Optional.ofNullable(headers.get(name)),
              new ByteArrayInputStream(body.getBytes(UTF_8)),
              "ana"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What a page has between its bar and its script. */
  String get(String address) {
    Pages.Response page = send("GET", address, Map.of(), "");
    assertThat(page.status()).as(address).isEqualTo(200);
    return page.body().substring(page.body().indexOf("<main"), page.body().indexOf("</main>"));
  }

  Pages.Response post(String act, ObjectNode form) {
    return send("POST", "do-" + act, Map.of("Content-Type", "application/json"), form.toString());
  }

  static ObjectNode form(Map<String, String> fields) {
    return Json.object().put("once", "1700000000000-1").set("fields", Shape.toJson(fields));
  }

  /** The reply form as the review of this question has it now. */
  ObjectNode reply(Question question, String choice) {
    ObjectNode form = form(Map.of()).put("choice", choice);
    Pattern.compile("type=\"hidden\" name=\"(\\w+)\" value=\"([^\"]*)\"")
        .matcher(get(review(question)))
        .results()
        .forEach(found -> form.withObjectProperty("fields").put(found.group(1), found.group(2)));
    return form;
  }

  static String review(Question question) {
    return "review?id=" + question.runId() + "&question=" + question.id();
  }

  @Override
  public void close() {
    workbench.close();
  }
}
