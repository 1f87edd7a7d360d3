package io.agentworkbench.engine.internal.local;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Striped;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.internal.interpreter.Driver;
import io.agentworkbench.engine.internal.interpreter.NoteRules;
import io.agentworkbench.engine.internal.interpreter.Preflight;
import io.agentworkbench.engine.internal.interpreter.ReplyRules;
import io.agentworkbench.engine.internal.interpreter.SessionEvents;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.engine.internal.perform.Services;
import io.agentworkbench.engine.internal.workspace.TreeLock;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.Signal;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunClock;
import io.agentworkbench.spi.SharedRunStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts, continues and stops the runs that this process drives. */
public final class Sessions {
  private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);
  private static final DateTimeFormatter ID_TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final Engine engine;
  private final Archive archive;
  private final StarterContexts contexts;
  private final Definitions definitions;
  private final Wakes wakes;
  private final Map<String, Session> live = new ConcurrentHashMap<>();

  /** Sessions whose end the store could not take, so that only they can tell it. */
  private final Map<String, Session> unrecorded = new ConcurrentHashMap<>();

  /** Runs that could not go on, perhaps as another had their tree, each with its next try. */
  private final Map<String, Runnable> deferred = new ConcurrentHashMap<>();

  /** Makes taking up a run, and letting go of it, atomic within this engine. */
  private final Striped<Lock> locks = Striped.lock(64);

  private volatile boolean closed;

  public Sessions(Engine engine, Archive archive) {
    this.engine = engine;
    this.archive = archive;
    contexts = new StarterContexts(engine.scheduler());
    definitions = new Definitions(engine.registered());
    wakes =
        new Wakes(
            engine,
            this::recover,
            engine.store() instanceof SharedRunStore shared
                ? Optional.of(new Takeovers(engine, shared, definitions, this::takeOver))
                : Optional.empty());
  }

  public void wakeStoredRuns() {
    wakes.start();
  }

  public <I, O> RunHandle<O> start(Workflow<I, O> workflow, I input, RunOptions options) {
    Limits limits = options.limits().orElse(engine.limits());
    boolean writes = preflight(workflow, options.dryRun(), limits);
    String id =
        options
            .id()
            .orElseGet(
                () ->
                    ID_TIME.format(engine.clock().now())
                        + "-"
                        + UUID.randomUUID().toString().substring(0, 8));
    Event.RunStarted start =
        SessionEvents.start(
            workflow,
            input,
            options,
            limits,
            options
                .workspace()
                .or(engine::workspace)
                .map(path -> path.toAbsolutePath().normalize().toString()));
    return locked(
        id,
        () -> {
          requireOpen();
          Optional<TreeLock> tree = lockTree(start, id, writes);
          try {
            return new LocalHandle<>(
                this,
                id,
                workflow.output(),
                launch(id, create(id), new Ledger(id), workflow, List.of(start), tree));
          } catch (RuntimeException e) {
            tree.ifPresent(TreeLock::close);
            throw e;
          }
        });
  }

  /** A crash before the first event leaves an id with nothing under it, which is free to use. */
  private Journal create(String id) {
    try {
      return engine.store().create(id);
    } catch (WorkbenchException taken) {
      if (taken instanceof ConflictException
          && !engine.store().held(id)
          && engine.store().read(id, 0).isEmpty()) {
        return openAt(id, 0);
      }
      throw taken;
    }
  }

  /** Takes hold of a run, unless another process has driven it beyond what this one has read. */
  private Journal openAt(String id, long sequence) {
    Journal journal = engine.store().open(id);
    if (journal.history().size() != sequence) {
      journal.close();
      throw new ConflictException("Run '" + id + "' has just been driven by another process.");
    }
    return journal;
  }

  public <O> RunHandle<O> resume(Workflow<?, O> workflow, String id, ResumeOptions options) {
    return locked(
        id,
        () -> {
          requireOpen();
          Session session = reopen(workflow, id, engine.store().open(id), options, true);
          return new LocalHandle<>(this, id, workflow.output(), session);
        });
  }

  /** Only a resume that was {@code asked} for overrules a request to cancel. */
  private Session reopen(
      Workflow<?, ?> workflow, String id, Journal journal, ResumeOptions options, boolean asked) {
    Optional<TreeLock> tree = Optional.empty();
    try {
      Ledger ledger = Ledger.of(id, journal.history());
      Moves.requireAtRest(engine.store(), id);
      Limits limits = options.limits().orElse(ledger.limits());
      tree = lockTree(ledger.start(), id, preflight(workflow, ledger.start().dryRun(), limits));
      List<Event> opening;
      if (asked) {
        List<Event.Retired> retirements = SessionEvents.retirements(ledger, workflow, options);
        opening =
            SessionEvents.resume(
                ledger,
                workflow,
                options,
                retirements,
                Preview.of(engine, id, journal.history(), retirements, workflow));
        NoteRules.resuming(ledger, options).ifPresent(note -> Posts.note(engine, id, note));
        engine.store().removePost(id, Posts.CANCEL);
      } else {
        opening = Redeployment.opening(engine, journal, ledger, workflow);
      }
      Optional<TreeLock> held = tree;
      return contexts.within(
          ledger, asked, () -> launch(id, journal, ledger, workflow, opening, held));
    } catch (RuntimeException e) {
      tree.ifPresent(TreeLock::close);
      journal.close();
      throw e;
    }
  }

  public List<String> preview(Workflow<?, ?> workflow, String id, ResumeOptions options) {
    List<RunEvent> history = engine.store().read(id, 0);
    return Preview.of(
        engine,
        id,
        history,
        SessionEvents.retirements(Ledger.of(id, history), workflow, options),
        workflow);
  }

  private static Optional<TreeLock> lockTree(Event.RunStarted run, String id, boolean writes) {
    Optional<Path> root = run.workspace().map(Path::of);
    if (root.isPresent() && !Files.isDirectory(root.get())) {
      throw new WorkbenchException(
          "The workspace " + root.get() + " is not a folder. Create it, or name another.");
    }
    return root.filter(path -> writes && !run.dryRun() && !run.isolated())
        .map(path -> TreeLock.acquire(path, id));
  }

  private Session launch(
      String id,
      Journal journal,
      Ledger ledger,
      @Nullable Workflow<?, ?> workflow,
      List<Event> opening,
      Optional<TreeLock> tree) {
    tree.ifPresent(lock -> lock.coverProcessesOf(engine.store().folder(id)));
    Session session = new Session(engine, journal, ledger, workflow, opening);
    wakes.forget(id);
    unrecorded.remove(id);
    deferred.remove(id);
    live.put(id, session);
    if (closed) {
      session.giveUp();
    }
    session.start(
        () -> closed,
        () -> {
          tree.ifPresent(TreeLock::close);
          locked(id, () -> letGo(id, session, ledger, workflow));
          if (tree.isPresent()) {
            List.copyOf(deferred.values()).forEach(Runnable::run);
          }
        });
    return session;
  }

  /** Acts on what was posted between a session's last look and its letting go. */
  private boolean letGo(
      String id, Session session, Ledger ledger, @Nullable Workflow<?, ?> workflow) {
    if (workflow != null && (session.displaced() || (ledger.waits().used() && !ledger.ended()))) {
      definitions.keep(id, workflow);
      wakes.watch();
    } else {
      definitions.drop(id);
    }
    // This is the session's own thread, so it has the context in which the run began.
    contexts.keep(ledger);
    try {
      if (session.storeFailure().isPresent()) {
        LOG.error("Run {} has stopped: {}", id, session.storeFailure().get());
        unrecorded.put(id, session);
        wakes.postpone(id);
      } else if (session.displaced()) {
        goOn(id);
      } else if (closed && engine.shares()) {
        // What was posted has made it due for the others, and the store may be down.
        LOG.debug("Run {} is left to the other instances.", id);
      } else if (!ledger.ended() && engine.store().posts(id).containsKey(Posts.CANCEL)) {
        cancel(id);
      } else if (ledger.stop().filter(stop -> stop.status() == RunStatus.WAITING).isPresent()
          && definitions.of(ledger).isPresent()) {
        goOn(id);
      }
    } catch (WorkbenchException e) {
      LOG.warn("Run {} cannot go on now; resume it later. {}", id, e.getMessage());
    }
    return live.remove(id, session);
  }

  public void answer(String id, String questionId, Reply reply) {
    Ledger run = archive.ledger(id);
    Posts.reply(engine, ReplyRules.open(run, questionId), reply);
    if (run.waits().used()) {
      Wakes.notePosted(engine, id);
    }
    posted(id);
  }

  public boolean signal(String id, String name, JsonNode value, String key) {
    Ledger run = archive.ledger(id);
    Signal signal = new Signal(name, key, value, engine.clock().now());
    boolean first = SignalPosts.send(engine, run, signal, definitions.of(run));
    if (first) {
      posted(id);
    }
    return first;
  }

  private void posted(String id) {
    locked(
        id,
        () -> {
          Session session = live.get(id);
          if (session == null) {
            return goOn(id);
          }
          session.readPosts();
          return true;
        });
  }

  /**
   * Continues a run of a registered workflow that nobody holds, if it was suspended or has
   * something to act on. Otherwise it sets an alarm for the run's next deadline or the end of its
   * next sleep.
   */
  private boolean goOn(String id) {
    try {
      return goOn(id, next -> next.ifPresent(time -> wakes.set(id, time)));
    } catch (WorkbenchException e) {
      if (engine.shares() && e instanceof ConflictException) {
        LOG.info("Run {} is left to another instance. {}", id, e.getMessage());
      } else {
        LOG.warn("Run {} cannot go on now; resume it later. {}", id, e.getMessage());
      }
      return false;
    }
  }

  private void takeOver(SharedRunStore.Due run) {
    String id = run.runId();
    locked(id, () -> !live.containsKey(id) && goOn(id, next -> Wakes.noteRest(run, next)));
  }

  /**
   * @param idle told when to look again at a run that has nothing to do
   */
  private boolean goOn(String id, Consumer<Optional<Instant>> idle) {
    if (closed || !definitions.mayHave(id)) {
      return false;
    }
    Ledger ledger = archive.ledger(id);
    Optional<Workflow<?, ?>> workflow = definitions.of(ledger);
    RunStatus status = ledger.stop().map(Event.RunStopped::status).orElse(RunStatus.SUSPENDED);
    if (ledger.ended()) {
      definitions.drop(id);
      wakes.ended(id);
      idle.accept(Optional.empty());
      return false;
    }
    if (!(engine.shares() || definitions.knows(ledger)) || engine.store().held(id)) {
      return false;
    }
    Instant now = engine.clock().now();
    Optional<Instant> next = ledger.nextTime();
    Map<String, String> posts = engine.store().posts(id);
    if (status == RunStatus.SUSPENDED
        || ledger.canGoOn(now)
        || posts.containsKey(Posts.CANCEL)
        || !SignalPosts.among(posts).isEmpty()
        || next.filter(time -> !time.isAfter(now)).isPresent()) {
      if (workflow.isEmpty()) {
        throw engine.shares()
            ? Redeployment.leftToOthers(ledger, definitions.knows(ledger))
            : Redeployment.unregistered(engine, id);
      }
      // Noted first, so that a tree which is given up just after the refusal is not missed.
      if (ledger.guarded()) {
        deferred.put(id, () -> locked(id, () -> deferred.remove(id) != null && goOn(id)));
      }
      reopen(workflow.get(), id, openAt(id, ledger.sequence()), ResumeOptions.defaults(), false);
      return true;
    }
    idle.accept(next);
    return false;
  }

  public int steer(String id, String by, String text) {
    int number = Posts.note(engine, id, NoteRules.steering(archive.ledger(id), by, text));
    Optional.ofNullable(live.get(id)).ifPresent(Session::readPosts);
    RunResult<?> run = archive.result(id);
    if (run.status() == RunStatus.COMPLETED
        && run.notes().stream()
            .anyMatch(note -> note.number() == number && note.seenBy().isEmpty())) {
      throw new ConflictException(
          "Run '%s' completed before any agent saw the note. It is on record: to have it followed, resume the run from an agent's step."
              .formatted(id));
    }
    return number;
  }

  public List<String> recover() {
    return archive.queries().unfinished().stream().filter(this::recover).toList();
  }

  public boolean recover(String id) {
    return locked(id, () -> !live.containsKey(id) && goOn(id));
  }

  <O> RunResult<O> stored(String id, Shape<O> output) {
    boolean held = engine.store().held(id);
    return archive.ledger(id).picture(output, held ? RunStatus.RUNNING : RunStatus.SUSPENDED);
  }

  public Workflow<?, ?> registered(String id) {
    return definitions.required(archive.ledger(id));
  }

  public void cancel(String id) {
    locked(
        id,
        () -> {
          Session session = live.get(id);
          if (session != null && engine.store().held(id)) {
            session.interrupt(Driver.Reason.CANCEL);
            // In case it has just come to rest, or does not live to record its end.
            return engine.store().post(id, Posts.CANCEL, "");
          }
          Ledger stored = archive.ledger(id);
          if (stored.ended()) {
            return false;
          }
          engine.store().post(id, Posts.CANCEL, "");
          try {
            if (!engine.store().held(id)) {
              Journal journal = engine.store().open(id);
              Ledger now = Ledger.of(id, journal.history());
              if (now.ended()) {
                journal.close();
                return false;
              }
              launch(
                  id,
                  journal,
                  now,
                  definitions.of(stored).orElse(null),
                  List.of(),
                  Optional.empty());
            }
          } catch (ConflictException elsewhere) {
            LOG.info("The request to cancel is stored. {}", elsewhere.getMessage());
          }
          return true;
        });
  }

  /** Waits until this engine no longer drives the run. */
  public RunResult<JsonNode> await(String id) {
    // Under the lock, since listeners hear of a session while it is still being launched.
    Supplier<Optional<Session>> driving = () -> Optional.ofNullable(live.get(id));
    for (Optional<Session> session = locked(id, driving);
        session.isPresent();
        session = locked(id, driving)) {
      session.get().await();
    }
    Session failed = unrecorded.get(id);
    if (failed == null) {
      return archive.result(id);
    }
    failed.join();
    return failed.picture(Shape.json());
  }

  /** Lets the calls in flight finish for so long, and starts no other. */
  public void close(Duration grace) {
    closed = true;
    live.values().forEach(Session::drain);
    CompletableFuture<Void> over = new CompletableFuture<>();
    RunClock.Alarm alarm = engine.clock().schedule(grace, () -> over.complete(null));
    try {
      for (Session session : List.copyOf(live.values())) {
        session.awaitEndOr(over);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      alarm.cancel();
      close();
    }
  }

  public void close() {
    closed = true;
    wakes.close();
    live.values().forEach(Session::giveUp);
    // A session that finds a cancellation as it lets go is followed by one that records it.
    while (!live.isEmpty()) {
      live.values()
          .removeIf(
              session -> {
                session.join();
                return true;
              });
    }
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException(
          "This Workbench is closed. Build another to start or resume runs.");
    }
  }

  private <T> T locked(String id, Supplier<T> action) {
    Lock lock = locks.get(id);
    lock.lock();
    try {
      return action.get();
    } finally {
      lock.unlock();
    }
  }

  private boolean preflight(Workflow<?, ?> workflow, boolean dryRun, Limits limits) {
    Services services = engine.services(dryRun);
    return Preflight.check(workflow, services.roster(), limits, services::refusal);
  }
}
