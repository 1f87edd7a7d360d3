package io.agentworkbench.examples.support;

import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.UnknownRunException;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Serves {@link Support} on loopback. It authenticates nobody. */
@SpringBootApplication(proxyBeanMethods = false)
@RestController
public class SupportService {
  private final Workbench workbench;
  private final Workflow<Support.Ticket, Support.Draft> support;

  SupportService(Workbench workbench, Workflow<Support.Ticket, Support.Draft> support) {
    this.workbench = workbench;
    this.support = support;
  }

  /** Needs the model's key in SPRING_AI_OPENAI_API_KEY. */
  public static void main(String[] arguments) {
    SpringApplication.run(SupportService.class, arguments);
  }

  @PutMapping("/tickets/{id}")
  void open(@PathVariable String id, @RequestBody Support.Ticket ticket) {
    workbench.start(support, ticket, RunOptions.defaults().withId(id));
  }

  @GetMapping("/tickets/{id}")
  RunResult<?> show(@PathVariable String id) {
    return workbench.result(id);
  }

  @PostMapping("/tickets/{id}/questions/{question}")
  void decide(@PathVariable String id, @PathVariable String question, @RequestBody Reply reply) {
    workbench.answer(id, question, reply);
  }

  /** The bank's webhook. It may deliver an event more than once. */
  @PostMapping("/tickets/{id}/settlements/{event}")
  void settled(
      @PathVariable String id,
      @PathVariable String event,
      @RequestBody Support.Settlement settlement) {
    workbench.signal(id, "settled", settlement, event);
  }

  @ExceptionHandler
  ProblemDetail unknown(UnknownRunException e) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.NOT_FOUND, e.getMessage());
  }

  @ExceptionHandler
  ProblemDetail conflict(ConflictException e) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, e.getMessage());
  }
}
