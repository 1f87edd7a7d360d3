package io.agentworkbench.server.chat.internal;

import io.agentworkbench.run.RunSummary;
import io.agentworkbench.server.Desk;
import io.agentworkbench.server.chat.Channel;
import io.agentworkbench.server.chat.Channel.Incoming;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** The two rounds of a chat: hearing what members say, and telling them what is new. */
public final class Conversation {
  private static final int MOST_STRANGERS_NAMED = 20;

  private final Channel channel;
  private final Members members;
  private final Memory memory;
  private final Consumer<String> problems;
  private final News news;
  private final Outbox outbox;
  private final Requests requests;
  private final Deque<Incoming> unconfirmed = new ArrayDeque<>();
  private final Set<String> strangers = new HashSet<>();

  /** Also keeps a press from being judged before its message is on record. */
  private final Lock lock = new ReentrantLock(true);

  public Conversation(
      Channel channel,
      Desk desk,
      List<Project> projects,
      Members members,
      Memory memory,
      Consumer<String> problems) {
    this.channel = channel;
    this.members = members;
    this.memory = memory;
    this.problems = problems;
    news = new News(desk.runs(), memory, desk::obstacle);
    outbox = new Outbox(channel, desk, memory);
    requests = new Requests(channel.name(), desk, List.copyOf(projects), memory, news, outbox);
  }

  /** Asking for more confirms the earlier, so that waits until all of it is on record. */
  public void hear() throws IOException, InterruptedException {
    if (unconfirmed.isEmpty()) {
      unconfirmed.addAll(channel.receive());
    }
    while (!unconfirmed.isEmpty()) {
      lock.lockInterruptibly();
      try {
        hear(unconfirmed.getFirst());
      } finally {
        lock.unlock();
      }
      unconfirmed.removeFirst();
    }
  }

  private void hear(Incoming incoming) throws IOException, InterruptedException {
    if (memory.wasHandled(incoming.id())) {
      memory.save();
      return;
    }
    if (!members.all().contains(incoming.user()) && !pairs(incoming)) {
      // No answer, which would tell a stranger that the bot is in use.
      if (strangers.size() < MOST_STRANGERS_NAMED && strangers.add(incoming.user())) {
        problems.accept(
            "The %s user %s is neither allowed nor paired, and is ignored."
                .formatted(channel.name(), incoming.user()));
      }
      return;
    }
    Loop.Work response = requests.actOn(incoming);
    memory.addHandled(incoming.id());
    memory.save();
    // A user who cannot be written to must not hold up the others.
    attempt(response);
    if (incoming instanceof Channel.Press press) {
      attempt(() -> channel.acknowledge(press));
    }
  }

  private void attempt(Loop.Work work) throws InterruptedException {
    try {
      work.run();
    } catch (IOException | RuntimeException e) {
      problems.accept(Loop.words(e));
    }
  }

  private boolean pairs(Incoming incoming) {
    if (!(incoming instanceof Channel.Text text)) {
      return false;
    }
    Order order = Order.of(text.text());
    return order.command().matches("pair|start") && members.pair(text.user(), order.rest());
  }

  public void tell() throws IOException, InterruptedException {
    List<String> failures = new ArrayList<>();
    for (String user : members.all()) {
      lock.lockInterruptibly();
      try {
        List<RunSummary> runs = requests.runsOf(user);
        news.tell(
            runs,
            (id, run, question) -> {
              if (question.isPresent()) {
                outbox.ask(user, run, question.get());
              } else {
                outbox.state(user, run);
              }
            });
      } catch (IOException | RuntimeException e) {
        failures.add(Loop.words(e));
      } finally {
        lock.unlock();
      }
    }
    if (!failures.isEmpty()) {
      throw new IOException(failures.getFirst());
    }
  }
}
