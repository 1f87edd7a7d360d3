package io.agentworkbench.examples.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.testing.FakeAgentRuntime;
import io.agentworkbench.testing.FakeClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.http.MediaType;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClient;

class SupportServiceIT {
  @TempDir Path state;
  private final FakeClock clock = new FakeClock();
  private final FakeAgentRuntime agents = new FakeAgentRuntime();

  /** Starts the service, lets one thing happen, and stops it once the ticket rests. */
  private RunResult<?> restarted(Consumer<RestClient> event) {
    try (var service =
        new SpringApplicationBuilder(SupportService.class)
            .initializers(
                context -> {
                  context.getBeanFactory().registerSingleton("agents", agents);
                  context.getBeanFactory().registerSingleton("clock", clock);
                })
            .properties(
                "server.port=0",
                "logging.level.root=off",
                "spring.main.banner-mode=off",
                "spring.main.lazy-initialization=true",
                "spring.ai.model.chat=none")
            // As an argument it comes before the build's system property of that name.
            .run("--workbench.state=" + state)) {
      String port = service.getEnvironment().getProperty("local.server.port");
      event.accept(
          RestClient.builder()
              .requestFactory(new SimpleClientHttpRequestFactory())
              .baseUrl("http://127.0.0.1:" + port + "/tickets/T-1")
              .defaultHeader("Content-Type", MediaType.APPLICATION_JSON_VALUE)
              .build());
      return service.getBean(Workbench.class).await("T-1");
    }
  }

  private static void assertEachFieldIsRequired(
      Object body, Supplier<RestClient.RequestBodySpec> request) {
    for (var field : Shape.toJson(body).properties()) {
      ObjectNode partial = (ObjectNode) Shape.toJson(body);
      partial.remove(field.getKey());
      assertThatThrownBy(
              () -> request.get().body(partial.toString()).retrieve().toBodilessEntity(),
              "without %s",
              field.getKey())
          .isInstanceOf(HttpClientErrorException.BadRequest.class);
    }
  }

  @Test
  void aTicketGoesOnThroughRestarts() {
    agents.onRole("critic").accept();
    agents.onAny().answer(new Support.Draft("Sorry. We have paid you back.", 900));
    var ticket = new Support.Ticket("ada", "A-1", "The mug came broken.");
    Question question =
        restarted(
                http -> {
                  assertEachFieldIsRequired(ticket, http::put);
                  http.put().body(ticket).retrieve().toBodilessEntity();
                })
            .questions()
            .getFirst();
    clock.advance(Duration.ofDays(2));

    RunResult<?> approved =
        restarted(
            http -> {
              assertThat(http.get().retrieve().body(String.class)).contains("\"refundCents\":900");
              http.post()
                  .uri("/questions/{id}", question.id())
                  .body(Shape.toJson(Reply.approve("grace")).toString())
                  .retrieve()
                  .toBodilessEntity();
            });
    assertThat(approved.waits()).singleElement().matches(wait -> wait.signal().isPresent());

    RunResult<?> done =
        restarted(
            http -> {
              assertEachFieldIsRequired(
                  new Support.Settlement(true, ""), () -> http.post().uri("/settlements/event-7"));
              for (int delivery = 1; delivery <= 2; delivery++) {
                http.post()
                    .uri("/settlements/event-7")
                    .body(new Support.Settlement(true, ""))
                    .retrieve()
                    .toBodilessEntity();
              }
            });
    assertThat(done.succeeded()).isTrue();
    assertThat(done.taskValues()).filteredOn(task -> task.action().equals("refund")).hasSize(1);
  }
}
