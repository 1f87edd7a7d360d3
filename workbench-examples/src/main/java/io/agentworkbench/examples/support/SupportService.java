package io.agentworkbench.examples.support;

import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;

/** Hosts {@link Support}. Call its methods from your controllers, queues or webhooks. */
public final class SupportService implements AutoCloseable {
  private final Workflow<Support.Ticket, Support.Draft> workflow;
  private final Workbench workbench;

  /** Takes up the tickets that an earlier start of the service left open. */
  public SupportService(WorkbenchBuilder engine, Shop shop) {
    workflow = Support.workflow(shop);
    workbench = engine.register(workflow).build();
  }

  /** Starts on a ticket, whose id becomes the run's. */
  public void open(String ticketId, Support.Ticket ticket) {
    workbench.start(workflow, ticket, RunOptions.defaults().withId(ticketId));
  }

  /** Records a manager's decision on the question that they were shown. */
  public void decide(Question shown, Reply reply) {
    workbench.answer(shown.runId(), shown.id(), reply);
  }

  /** The bank's webhook. It may deliver an event more than once. */
  public void settled(String reference, String eventId, Support.Settlement settlement) {
    workbench.signal(reference, "settled", settlement, eventId);
  }

  /** A ticket's run, once it has ended or has to wait. */
  public RunResult<?> await(String ticketId) {
    return workbench.await(ticketId);
  }

  @Override
  public void close() {
    workbench.close();
  }
}
