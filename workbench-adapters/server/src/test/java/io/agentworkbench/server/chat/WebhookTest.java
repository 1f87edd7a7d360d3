package io.agentworkbench.server.chat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.testing.FakeClock;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebhookTest {
  private static final Workflow<String, String> ASK =
      Workflow.define(
          "ask", String.class, String.class, (flow, in) -> flow.ask("q", "<!all> Who?"));

  @TempDir Path folder;
  private final BlockingQueue<JsonNode> posts = new LinkedBlockingQueue<>();
  private final BlockingQueue<String> problems = new LinkedBlockingQueue<>();
  private final AtomicInteger status = new AtomicInteger(503);

  @Test
  @SuppressWarnings("try") // A webhook works by being open.
  void aRefusedPostComesAgainAfterARestartAndOldEndingsNever() throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/secret",
        exchange -> {
          try (exchange) {
            int answer = status.get();
            posts.add(Json.read(exchange.getRequestBody()));
            exchange.sendResponseHeaders(answer, -1);
          }
        });
    server.start();
    String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/secret";
    Path file = folder.resolve("webhook.json");
    FakeClock clock = new FakeClock(Instant.now().minus(Duration.ofDays(1)));
    try (Workbench workbench =
        Workbench.builder().store(RunStores.inMemory()).clock(clock).register(ASK).build()) {
      String old = workbench.run(ASK, "").runId();
      workbench.answer(old, workbench.questions().getFirst().id(), Reply.value("me", "I"));
      workbench.await(old);
      clock.advance(Duration.ofDays(2));
      workbench.run(ASK, "", RunOptions.defaults().withId("new"));

      try (Webhook first = Webhook.start(url, workbench, file, problems::add)) {
        assertThat(problems.take()).contains("503").doesNotContain("secret");
      }
      JsonNode refused = posts.take();
      status.set(204);
      try (Webhook second = Webhook.start(url, workbench, file, problems::add)) {
        assertThat(posts.take()).isEqualTo(refused);
        workbench.answer("new", refused.path("questionId").asText(), Reply.value("me", "I"));
        JsonNode next = posts.take();
        while (next.equals(refused)) {
          next = posts.take();
        }
        assertThat(next.path("text").asText()).isEqualTo("Run new has ended: completed.");
      }
      assertThat(refused.path("text").asText()).isEqualTo("Run new waits for an answer.");
      assertThat(refused.path("question").asText()).isEqualTo("<!all> Who?");

      assertThatThrownBy(() -> Webhook.start("hooks/ secret", workbench, file, problems::add))
          .hasMessageNotContaining("secret")
          .hasNoCause();
    } finally {
      server.stop(0);
    }
  }
}
