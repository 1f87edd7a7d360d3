package io.agentworkbench.examples.support;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.Action;
import io.agentworkbench.Critic;
import io.agentworkbench.Done;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import java.time.Duration;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;

/** Answers a ticket, and refunds the order if that is due and a manager agrees. */
@Component
public final class Support {
  /** A customer's complaint about an order. */
  public record Ticket(String customer, String order, String text) {
    /** Refuses a missing field, which Spring answers with 400. */
    public Ticket {
      requireNonNull(customer, "customer");
      requireNonNull(order, "order");
      requireNonNull(text, "text");
    }
  }

  /** The answer to a ticket, and the cents to pay back, if any. */
  public record Draft(String reply, int refundCents) {}

  /** The bank's word on a refund. */
  public record Settlement(boolean paid, String note) {
    /** Refuses a missing field, which Spring answers with 400. */
    public Settlement {
      requireNonNull(note, "note");
    }
  }

  /** What the agent may look up. */
  public record OrderId(String id) {}

  private final Action<OrderId, Shop.Order> lookUpOrder;
  private final Action<Shop.Refund, Done> refund;
  private final Action<Shop.Mail, Done> mail;

  Support(Shop shop) {
    lookUpOrder =
        Action.of(
                "look_up_order",
                OrderId.class,
                Shop.Order.class,
                (order, call) -> shop.order(order.id()))
            .withDescription("Gives what was bought, what was paid and where the parcel is.")
            .asReadOnly();
    refund =
        Action.of(
            "refund",
            Shop.Refund.class,
            (due, call) -> shop.refund(due, call.runId(), call.idempotencyKey()));
    mail =
        Action.of(
            "mail", Shop.Mail.class, (message, call) -> shop.send(message, call.idempotencyKey()));
  }

  @Bean
  Workflow<Ticket, Draft> workflow() {
    return Workflow.define("support", Ticket.class, Draft.class, this::answer);
  }

  private Ref<Draft> answer(Flow flow, Ref<Ticket> ticket) {
    Ref<Draft> draft =
        flow.agent("draft", Draft.class)
            .tools(lookUpOrder)
            .prompt("Look up the order and answer the ticket. Refund only what was lost or broken.")
            .with("ticket", ticket)
            .critic(Critic.agent("It is polite, and says of a refund only what it pays."));
    flow.runIf(
        "refunding", draft.map(it -> it.refundCents() > 0), then -> payBack(then, ticket, draft));
    flow.task("reply", mail, ticket.zip(draft, Support::reply)).repeatable();
    return draft;
  }

  private void payBack(Flow flow, Ref<Ticket> ticket, Ref<Draft> draft) {
    flow.approval("manager")
        .showing("ticket", ticket)
        .showing("draft", draft)
        .remindAfter(
            Duration.ofDays(2),
            later -> later.task("remind", mail, ticket.map(Support::reminder)).repeatable());
    flow.task("refund", refund, ticket.zip(draft, Support::refundOf)).repeatable();
    Ref<Settlement> settled = flow.signal("settled", Settlement.class);
    flow.gate("bank").require("the bank has paid", settled, Settlement::paid);
  }

  private static Shop.Refund refundOf(Ticket ticket, Draft draft) {
    return new Shop.Refund(ticket.order(), draft.refundCents());
  }

  private static Shop.Mail reminder(Ticket ticket) {
    return new Shop.Mail("manager", "The refund of order " + ticket.order() + " waits for you.");
  }

  private static Shop.Mail reply(Ticket ticket, Draft draft) {
    return new Shop.Mail(ticket.customer(), draft.reply());
  }
}
