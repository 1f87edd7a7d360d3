package io.agentworkbench.spring;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import io.agentworkbench.Action;
import io.agentworkbench.Done;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.TextListener;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** A web application whose controller hands out Workbench's values as they are. */
@EnableAutoConfiguration
@Import(RefundsApplication.Api.class)
class RefundsApplication {
  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  record Ticket(String orderId, JsonNode extra) {}

  record Refund(BigDecimal usd) {}

  final List<Refund> paid = new CopyOnWriteArrayList<>();
  final List<String> pieces = new CopyOnWriteArrayList<>();

  @Bean
  Action<Refund, Done> refund() {
    return Action.of(
            "refund",
            Refund.class,
            (refund, call) -> {
              paid.add(refund);
            })
        .withDescription("Pays back.")
        .withApproval();
  }

  @Bean
  Workflow<Ticket, String> support() {
    return Workflow.define(
        "support",
        Ticket.class,
        String.class,
        (flow, ticket) ->
            flow.agent("help").tools("refund").prompt("Help.").with("ticket", ticket));
  }

  @Bean
  TextListener live() {
    return text -> pieces.add(text.text());
  }

  @RestController
  record Api(Workbench workbench, Workflow<Ticket, String> support) {
    @PostMapping("/runs/{id}")
    RunResult<String> run(@PathVariable String id, @RequestBody Ticket ticket) {
      return workbench.run(support, ticket, RunOptions.defaults().withId(id));
    }

    @GetMapping("/runs/{id}/ticket")
    Ticket ticket(@PathVariable String id) {
      return support.input().fromJson(workbench.result(id).input());
    }

    @GetMapping("/runs/{id}/events")
    List<RunEvent> events(@PathVariable String id) {
      return workbench.events(id, 0);
    }

    @GetMapping("/questions")
    List<Question> questions() {
      return workbench.questions();
    }

    record Decision(Question question, Reply reply) {}

    @PostMapping("/replies")
    RunResult<?> reply(@RequestBody Decision given) {
      workbench.answer(given.question.runId(), given.question.id(), given.reply);
      return workbench.await(given.question.runId());
    }
  }
}
