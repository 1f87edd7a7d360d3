package io.agentworkbench.mcp.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Reply;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.run.Question;
import io.agentworkbench.spi.QuestionHandler;
import io.modelcontextprotocol.server.McpAsyncServerExchange;
import io.modelcontextprotocol.spec.McpSchema.ClientCapabilities;
import io.modelcontextprotocol.spec.McpSchema.ElicitFormRequest;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reaches the person behind the client by elicitation, which its model has no part in. */
final class Elicitation implements QuestionHandler {
  /** Enough to mend a typing mistake, without a broken client going round for ever. */
  private static final int TRIES = 3;

  private static final Logger LOG = LoggerFactory.getLogger(Elicitation.class);

  private final String name;
  private final LineTransport transport;
  private final Map<CountDownLatch, String> dismissed = new ConcurrentHashMap<>();
  private volatile @Nullable McpAsyncServerExchange client;

  Elicitation(String name, LineTransport transport) {
    this.name = name;
    this.transport = transport;
  }

  void reachableThrough(McpAsyncServerExchange exchange) {
    client = exchange;
  }

  /** Whether the client shows forms. One that names no mode of elicitation means forms. */
  boolean reachable() {
    return Optional.ofNullable(client)
        .map(McpAsyncServerExchange::getClientCapabilities)
        .map(ClientCapabilities::elicitation)
        .filter(modes -> modes.form() != null || modes.url() == null)
        .isPresent();
  }

  /**
   * Without a reply this does not return. So the engine stays with the run, and goes on by itself
   * when a reply comes from the command line or the question expires.
   */
  @Override
  public Optional<Reply> ask(Question question) throws InterruptedException {
    while (true) {
      Optional<Reply> reply = reply(question);
      if (reply.isPresent()) {
        return reply;
      }
      CountDownLatch again = new CountDownLatch(1);
      dismissed.put(again, question.runId());
      try {
        again.await();
      } finally {
        dismissed.remove(again);
      }
    }
  }

  /** Shows the run's dismissed questions once more. */
  void askAgain(String runId) {
    dismissed.forEach(
        (again, run) -> {
          if (dismissed.remove(again, runId)) {
            again.countDown();
          }
        });
  }

  String client() {
    var program = requireNonNull(client).getClientInfo();
    return program == null ? "MCP" : program.name();
  }

  boolean hasDismissed(String runId) {
    return dismissed.containsValue(runId);
  }

  /** Only a plain yes counts. */
  boolean consents(String request) throws InterruptedException {
    return fill(QuestionForms.consent(request)).filter(QuestionForms::consented).isPresent();
  }

  private Optional<Reply> reply(Question question) throws InterruptedException {
    String problem = "";
    for (int attempt = 0; attempt < TRIES; attempt++) {
      Optional<JsonNode> filled = fill(QuestionForms.of(question, problem));
      if (filled.isEmpty()) {
        break;
      }
      String by = name + " via " + client();
      try {
        return Optional.of(QuestionForms.reply(question, filled.get(), by));
      } catch (WorkbenchException unfit) {
        problem = String.valueOf(unfit.getMessage());
      }
    }
    return Optional.empty();
  }

  /**
   * Empty unless the person submits it. Declining, a client's error and its end are all silence.
   */
  private Optional<JsonNode> fill(ElicitFormRequest form) throws InterruptedException {
    if (!reachable()) {
      return Optional.empty();
    }
    CompletableFuture<@Nullable ElicitResult> response =
        requireNonNull(client).createElicitation(form).toFuture();
    try {
      CompletableFuture.anyOf(response, transport.ended()).get();
      return Optional.ofNullable(response.getNow(null))
          .filter(result -> result.action() == ElicitResult.Action.ACCEPT)
          .map(result -> McpJson.JSON.valueToTree(result.content()));
    } catch (ExecutionException | CompletionException e) {
      LOG.warn("The client could not ask the person.", e);
      return Optional.empty();
    } finally {
      if (response.cancel(false)) {
        transport.withdraw(form);
      }
    }
  }
}
