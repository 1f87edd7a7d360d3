package io.agentworkbench.examples.support;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** A shop that has sold only mugs, and logs what a real one would do. */
@Component
final class SampleShop implements Shop {
  private static final Logger LOG = LoggerFactory.getLogger(SampleShop.class);

  @Override
  public Order order(String id) {
    return new Order(id, "mug", 900, "delivered");
  }

  @Override
  public void refund(Refund refund, String reference, String key) {
    LOG.info("{}; the bank answers at /tickets/{}/settlements/EVENT", refund, reference);
  }

  @Override
  public void send(Mail mail, String key) {
    LOG.info("{}", mail);
  }
}
