package io.agentworkbench.engine.internal.remote;

import io.agentworkbench.engine.Backend;
import io.agentworkbench.engine.internal.interpreter.Call;
import io.agentworkbench.engine.internal.local.ListenerFeed;
import io.agentworkbench.engine.internal.perform.Scene;
import io.agentworkbench.engine.internal.perform.Workplaces;
import io.agentworkbench.run.AgentText;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentException;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/** The run as one call on a worker sees it. Its events go back with the result. */
record OrderScene(
    Messages.Order order,
    Workplaces places,
    Backend.Cluster cluster,
    Queue<Event> events,
    List<ListenerFeed> feeds)
    implements Scene {
  @Override
  public String runId() {
    return order.runId();
  }

  @Override
  public Map<String, String> labels() {
    return order.labels();
  }

  @Override
  public boolean wantsText() {
    return !feeds.isEmpty();
  }

  @Override
  public void text(AgentText text) {
    feeds.forEach(feed -> feed.add(text));
  }

  @Override
  public boolean delivered(String step, String path) {
    return order.delivered().contains(path);
  }

  @Override
  public void record(Event event) {
    events.add(event);
  }

  @Override
  public RunResult<?> picture() {
    return cluster.result(runId());
  }

  @Override
  public String ask(Call call, String question) {
    throw new AgentException(
        AgentException.Kind.CALL,
        "the agent stopped to ask a person, which a running agent cannot do on a cluster: "
            + question);
  }

  /** Nothing reaches a call on a worker but its cancellation, so a note interrupts it. */
  @Override
  public List<Event.NoteAdded> notes() {
    return List.of();
  }
}
