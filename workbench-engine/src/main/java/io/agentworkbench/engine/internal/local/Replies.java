package io.agentworkbench.engine.internal.local;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.interpreter.Call;
import io.agentworkbench.engine.internal.interpreter.ReplyRules;
import io.agentworkbench.engine.internal.interpreter.Scheduler;
import io.agentworkbench.engine.internal.ledger.QuestionBook;
import io.agentworkbench.engine.internal.perform.DryRun;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Question;
import io.agentworkbench.spi.QuestionHandler;
import io.agentworkbench.spi.RunClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings one session's questions before people, and their replies into its journal. */
final class Replies {
  private static final Logger LOG = LoggerFactory.getLogger(Replies.class);

  /** Enough to mend a typing mistake, without a broken handler going round for ever. */
  private static final int TRIES = 3;

  private final Engine engine;
  private final RunLog log;
  private final Runnable onChange;
  private final Scheduler.Mailbox<Boolean> news;
  private final Set<String> presented = ConcurrentHashMap.newKeySet();
  private final Map<String, Thread> handlers = new ConcurrentHashMap<>();
  private final Queue<RunClock.Alarm> alarms = new ConcurrentLinkedQueue<>();
  private final Map<String, CountDownLatch> blocked = new ConcurrentHashMap<>();

  private volatile boolean patient = true;

  Replies(Engine engine, RunLog log, Runnable onChange) {
    this.engine = engine;
    this.log = log;
    this.onChange = onChange;
    news = engine.scheduler().mailbox();
  }

  void present(Question question) {
    if (!presented.add(question.id())) {
      return;
    }
    log.sync();
    if (question.deadline().isPresent()) {
      Duration left = Duration.between(engine.clock().now(), question.deadline().get());
      if (!left.isPositive()) {
        expire(question);
        return;
      }
      alarms.add(engine.clock().schedule(left, () -> expire(question)));
    }
    Optional<QuestionHandler> handler =
        log.ledger.start().dryRun() ? Optional.of(DryRun::reply) : engine.handler();
    handler.ifPresent(
        person -> {
          Thread thread =
              Thread.ofVirtual()
                  .name("workbench-question")
                  .unstarted(engine.scheduler().carry(() -> askInPlace(person, question)));
          handlers.put(question.id(), thread);
          thread.start();
        });
  }

  /** For an agent that is stuck at a prompt, and so stays alive while it waits. */
  String askNow(Call call, String text) throws InterruptedException {
    String id = log.ledger.questions().nextId();
    Question question =
        new Question(
            log.ledger.runId(),
            id,
            call.step(),
            false,
            text,
            Map.of(),
            Optional.of(Schemas.of(Shape.of(String.class)).json()),
            Fingerprint.of(text),
            Optional.empty(),
            Optional.empty());
    CountDownLatch answered = new CountDownLatch(1);
    blocked.put(id, answered);
    String asker = call.id();
    log.record(new Event.QuestionAsked(asker, question));
    try {
      present(question);
      answered.await();
      return requireNonNull(requireNonNull(log.ledger.questions().of(asker)).reply()).text();
    } catch (InterruptedException e) {
      log.record(new Event.QuestionClosed(id, Event.QuestionClosed.Cause.WITHDRAWN));
      throw e;
    } finally {
      blocked.remove(id);
    }
  }

  /** Takes in the replies that have been posted. */
  void collect(Map<String, String> posts) {
    for (QuestionBook.Entry open :
        posts.isEmpty() ? List.<QuestionBook.Entry>of() : log.ledger.questions().waiting()) {
      String id = open.question().id();
      Posts.replyTo(open.question(), posts)
          .ifPresent(
              answered -> {
                log.record(answered);
                Optional.ofNullable(blocked.get(id)).ifPresent(CountDownLatch::countDown);
              });
    }
    changed();
  }

  /** Waits for as long as a person is being asked in place, and gives whether the run can go on. */
  boolean await(BooleanSupplier ready) {
    while (true) {
      dismissSettled();
      // Read first, since a handler's reply is recorded before the handler goes.
      boolean asking = patient && !handlers.isEmpty();
      if (ready.getAsBoolean() || !asking) {
        return ready.getAsBoolean();
      }
      news.take(null);
    }
  }

  /** From now on the run rests at its questions, though a person is being asked in place. */
  void stopWaiting() {
    patient = false;
    news.put(true);
  }

  void close() {
    alarms.forEach(RunClock.Alarm::cancel);
    handlers.values().forEach(Thread::interrupt);
  }

  private void askInPlace(QuestionHandler person, Question question) {
    try {
      for (int attempt = 1; ; attempt++) {
        Optional<Reply> reply = person.ask(question);
        if (reply.isEmpty() || submit(question, reply.get(), attempt == TRIES)) {
          break;
        }
      }
    } catch (InterruptedException e) {
      LOG.debug("Question {} of run {} was settled another way.", question.id(), question.runId());
    } catch (Throwable e) {
      LOG.warn(
          "Question {} of run {} got no reply from its handler, and stays open.",
          question.id(),
          question.runId(),
          e);
    } finally {
      handlers.remove(question.id());
      changed();
    }
  }

  private boolean submit(Question question, Reply reply, boolean lastTry) {
    try {
      ReplyRules.requireFit(question, reply, engine.clock().now());
    } catch (WorkbenchException unfit) {
      LOG.warn("{}", unfit.getMessage());
      return lastTry;
    }
    Posts.reply(engine, question, reply);
    collect(engine.store().posts(question.runId()));
    return true;
  }

  private void expire(Question question) {
    collect(engine.store().posts(question.runId()));
    log.record(new Event.QuestionClosed(question.id(), Event.QuestionClosed.Cause.EXPIRED));
    changed();
  }

  /** Has the run look again at what it waits for. */
  void changed() {
    dismissSettled();
    onChange.run();
    news.put(true);
  }

  private void dismissSettled() {
    handlers.forEach(
        (id, thread) -> {
          if (!log.ledger.questions().awaitsReply(id)
              && handlers.remove(id) != null
              && !thread.equals(Thread.currentThread())) {
            thread.interrupt();
          }
        });
  }
}
