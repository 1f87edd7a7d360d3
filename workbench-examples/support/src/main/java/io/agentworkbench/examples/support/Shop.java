package io.agentworkbench.examples.support;

/**
 * The systems that the support workflow works with. A repeat under the same key must do nothing.
 */
public interface Shop {
  /** What a customer bought. */
  record Order(String id, String item, int paidCents, String status) {}

  /** Money to pay back. */
  record Refund(String order, int cents) {}

  /** A message to a customer or a colleague. */
  record Mail(String to, String text) {}

  /** The order with this id. */
  Order order(String id);

  /** Asks the bank to pay. It calls back later, quoting {@code reference}. */
  void refund(Refund refund, String reference, String key);

  /** Sends a mail. */
  void send(Mail mail, String key);
}
