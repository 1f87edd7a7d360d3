package io.agentworkbench.examples;

import io.agentworkbench.Action;
import io.agentworkbench.Workflow;
import io.agentworkbench.testing.Scenario;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** The example on the page about tools. */
class ToolsExampleTest {
  record Refund(String order, int cents) {}

  /** Takes each key once, as a payment service does. */
  private static final class Bank {
    final Map<String, Refund> paid = new ConcurrentHashMap<>();

    void pay(Refund request, String key) {
      paid.putIfAbsent(key, request);
    }
  }

  @Test
  void refundsOnceWhereverItCrashes() {
    Bank bank = new Bank();
    Map<String, String> orders = Map.of("A-1", "lost in the post");

    var lookUp =
        Action.of(
                "look_up",
                String.class,
                String.class,
                (id, call) -> orders.getOrDefault(id, "unknown"))
            .withDescription("Gives the state of the order with this id.")
            .asReadOnly();
    var refund =
        Action.of(
                "refund", Refund.class, (request, call) -> bank.pay(request, call.idempotencyKey()))
            .withDescription("Pays money back to the customer.")
            .withApproval();
    var support =
        Workflow.define(
            "support",
            String.class,
            String.class,
            (flow, ticket) ->
                flow.agent("help")
                    .tools(lookUp, refund)
                    .prompt("Settle the ticket.")
                    .with("ticket", ticket));

    var scenario = Scenario.of(support, "Where is A-1?");
    scenario
        .agent("help")
        .callTool("look_up", "A-1")
        .callTool("refund", new Refund("A-1", 500))
        .answer("Refunded.");
    scenario.person("help").approve();
    scenario.run().assertToolCalls("refund", new Refund("A-1", 500));

    scenario.watching("refunds", bank.paid.values()).assertSurvivesCrashes();
  }
}
