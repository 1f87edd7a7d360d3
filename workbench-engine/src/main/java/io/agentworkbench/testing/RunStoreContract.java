package io.agentworkbench.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.UnknownRunException;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunStore;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the engine relies on in a {@link RunStore}. Extend it, and give its checks to your test
 * framework:
 *
 * <pre>{@code
 * class MyStoreTest extends RunStoreContract {
 *   protected RunStore newStore() {
 *     return new MyStore(emptyDatabase());
 *   }
 *
 *   @TestFactory
 *   Stream<DynamicTest> contract() {
 *     return checks().stream().map(check -> dynamicTest(check.name(), check::run));
 *   }
 * }
 * }</pre>
 *
 * <p>It cannot see whether {@link Journal#sync} survives a power cut, whether a hold ends with its
 * process, or what follows a failed write. Test those against your own storage.
 */
public abstract class RunStoreContract {
  private static final String RUN = "run-1";
  private static final Duration SOON = Duration.ofSeconds(10);
  private static final String ODD_TEXT = "\"\\\r\n\0\u2028 日本語 😀 \ud800 \udc00";

  /** For subclasses. */
  protected RunStoreContract() {}

  /** A store without runs. Called once for each check. */
  protected abstract RunStore newStore() throws Exception;

  /**
   * The runs of {@code store} as another process would reach them. By default, the same object;
   * override it if your store can be shared.
   */
  protected RunStore reconnect(RunStore store) throws Exception {
    return store;
  }

  /** The checks, which are independent of each other. */
  public final List<ContractCheck> checks() {
    return Stream.concat(storeChecks().stream(), IndexChecks.all(this::check).stream()).toList();
  }

  private List<ContractCheck> storeChecks() {
    return List.of(
        check("a new run is listed, empty and held", RunStoreContract::creates),
        check("an id that exists is refused", RunStoreContract::refusesTakenId),
        check("an unknown run is refused by name", RunStoreContract::refusesUnknownRun),
        check("a run has one holder at a time", RunStoreContract::holdsExclusively),
        check("of racing holders exactly one wins", RunStoreContract::racesForHold),
        check("events are kept in order from hold to hold", RunStoreContract::keepsEvents),
        check(
            "a wake time replaces the one before, and goes with its run",
            RunStoreContract::keepsWakeTimes),
        check("a reader starts after its cursor", RunStoreContract::readsFromCursor),
        check("an event becomes readable without a sync", RunStoreContract::showsUnsynced),
        check("any text and any JSON come back unchanged", RunStoreContract::keepsValues),
        check("many threads sync at once", RunStoreContract::syncsConcurrently),
        check("an interrupt harms nothing and is kept", RunStoreContract::survivesInterrupts),
        check("the first post with a key wins", RunStoreContract::keepsFirstPost),
        check("of racing posts exactly one wins", RunStoreContract::racesForPost),
        check("the holder hears of each new post", RunStoreContract::announcesPosts),
        check("runs do not share events, posts or folders", RunStoreContract::separatesRuns),
        check("deleting leaves nothing of a run", RunStoreContract::deletes));
  }

  interface Scenario {
    void run(RunStore store, RunStore other) throws Exception;
  }

  private ContractCheck check(String name, Scenario scenario) {
    return new ContractCheck(
        name,
        () -> {
          RunStore store = newStore();
          scenario.run(store, reconnect(store));
          for (String id : store.runs()) {
            store.delete(id);
          }
        });
  }

  private static void creates(RunStore store, RunStore other) {
    same("runs at first", List.of(), other.runs());
    try (Journal journal = store.create(RUN)) {
      same("history", List.of(), journal.history());
      same("runs", List.of(RUN), other.runs());
      same("events", List.of(), other.read(RUN, 0));
      same("held", true, other.held(RUN));
    }
    same("held after close", false, other.held(RUN));
  }

  private static void refusesTakenId(RunStore store, RunStore other) {
    List<RunEvent> events = fill(store, 2);
    refused(ConflictException.class, "create", () -> other.create(RUN));
    same("events", events, other.read(RUN, 0));
    same("held after the refusal", false, other.held(RUN));
  }

  private static void refusesUnknownRun(RunStore store, RunStore other) {
    refused(UnknownRunException.class, "open", () -> store.open(RUN));
    refused(UnknownRunException.class, "read", () -> store.read(RUN, 0));
    refused(UnknownRunException.class, "post", () -> store.post(RUN, "key", "text"));
    refused(UnknownRunException.class, "delete", () -> store.delete(RUN));
    same("runs", List.of(), other.runs());
  }

  private static void holdsExclusively(RunStore store, RunStore other) {
    Journal first = store.create(RUN);
    try (first) {
      refused(ConflictException.class, "open", () -> store.open(RUN));
      refused(ConflictException.class, "open from elsewhere", () -> other.open(RUN));
      refused(ConflictException.class, "delete", () -> other.delete(RUN));
      same("held after the refusals", true, other.held(RUN));
    }
    Journal second = other.open(RUN);
    try (second) {
      first.close();
      same("held after an earlier holder closed again", true, store.held(RUN));
    }
  }

  private static void racesForHold(RunStore store, RunStore other) throws Exception {
    for (boolean create : List.of(true, false)) {
      List<Journal> winners = new CopyOnWriteArrayList<>();
      race(
          8,
          i -> {
            RunStore racer = i % 2 == 0 ? store : other;
            try {
              winners.add(create ? racer.create(RUN) : racer.open(RUN));
            } catch (WorkbenchException lost) {
              // All but one must.
            }
          });
      winners.forEach(Journal::close);
      same("holders", 1, winners.size());
    }
  }

  private static void keepsEvents(RunStore store, RunStore other) {
    List<RunEvent> events = fill(store, 3);
    try (Journal journal = other.open(RUN)) {
      journal.append(event(4));
      same("history", events, journal.history());
    }
    same("events", List.of(event(1), event(2), event(3), event(4)), store.read(RUN, 0));
  }

  private static void readsFromCursor(RunStore store, RunStore other) {
    List<RunEvent> events = fill(store, 1000);
    for (int after : List.of(0, 1, 499, 999, 1000)) {
      same("events after " + after, events.subList(after, 1000), other.read(RUN, after));
    }
    same("events past the end", List.of(), other.read(RUN, Long.MAX_VALUE));
  }

  private static void keepsWakeTimes(RunStore store, RunStore other) {
    store.create(RUN).close();
    Instant early = Instant.parse("2030-01-01T00:00:00.001Z");
    Instant late = Instant.parse("9999-12-31T00:00:00Z");
    store.setWakeTime(RUN, Optional.of(early));
    same("the runs due", Map.of(RUN, early), other.wakeTimes(early));
    other.setWakeTime(RUN, Optional.of(late));
    other.setWakeTime(RUN, Optional.of(late));
    same("the runs due before their time", Map.of(), store.wakeTimes(early));
    same("the runs due later", Map.of(RUN, late), store.wakeTimes(late));
    store.setWakeTime(RUN, Optional.empty());
    same("the runs due without a time", Map.of(), other.wakeTimes(late));
    store.setWakeTime(RUN, Optional.of(early));
    store.delete(RUN);
    same("the runs due once deleted", Map.of(), other.wakeTimes(late));
  }

  private static void showsUnsynced(RunStore store, RunStore other) throws Exception {
    try (Journal journal = store.create(RUN)) {
      journal.append(event(1));
      long start = System.nanoTime();
      while (other.read(RUN, 0).isEmpty() && System.nanoTime() - start < SOON.toNanos()) {
        Thread.sleep(10);
      }
      same("events", List.of(event(1)), other.read(RUN, 0));
    }
  }

  private static void keepsValues(RunStore store, RunStore other) {
    ObjectNode value = JsonNodeFactory.instance.objectNode();
    value.put(ODD_TEXT, ODD_TEXT).put("long", ODD_TEXT.repeat(100_000)).putNull("null");
    value.put("exact", new BigDecimal("0.10000000000000000000010")).put("big", Long.MAX_VALUE);
    value.putObject("empty 😀 日本語");
    IntStream.range(0, 10_000).forEach(value.putArray("many")::add);
    List<RunEvent> events =
        List.of(
            event(1, stopped(Optional.of(value))),
            event(2, stopped(Optional.of(NullNode.instance))),
            event(3, stopped(Optional.empty())));
    try (Journal journal = store.create(RUN)) {
      events.forEach(journal::append);
    }
    List<RunEvent> read = other.read(RUN, 0);
    same("events", events, read);
    // Prompts are made from the text, in which the order of fields and every digit count.
    same("JSON text", events.toString(), read.toString());
  }

  private static void syncsConcurrently(RunStore store, RunStore other) throws Exception {
    ReentrantLock order = new ReentrantLock();
    AtomicLong sequence = new AtomicLong();
    try (Journal journal = store.create(RUN)) {
      race(
          200,
          i -> {
            RunEvent mine;
            order.lock();
            try {
              mine = event(sequence.incrementAndGet());
              journal.append(mine);
            } finally {
              order.unlock();
            }
            journal.sync();
            same(
                "the synced event",
                Optional.of(mine),
                other.read(RUN, mine.sequence() - 1).stream().findFirst());
          });
    }
    same("number of events", 200, other.read(RUN, 0).size());
  }

  private static void survivesInterrupts(RunStore store, RunStore other) {
    List<RunEvent> events =
        List.of(event(1, new Event.Activity("call", "x".repeat(100_000))), event(2));
    boolean kept;
    try (Journal journal = store.create(RUN)) {
      Thread.currentThread().interrupt();
      for (RunEvent event : events) {
        journal.append(event);
        journal.sync();
      }
    } finally {
      kept = Thread.interrupted();
    }
    same("the interrupt is still set", true, kept);
    same("events", events, other.read(RUN, 0));
  }

  private static void keepsFirstPost(RunStore store, RunStore other) {
    fill(store, 1);
    same("the first post", true, store.post(RUN, "reply-1", ODD_TEXT));
    same("the second post", false, other.post(RUN, "reply-1", "late"));
    same("a post with another key", true, other.post(RUN, "cancel", ""));
    same("posts", Map.of("reply-1", ODD_TEXT, "cancel", ""), other.posts(RUN));
    store.removePost(RUN, "reply-1");
    store.removePost(RUN, "never-posted");
    same("posts after a removal", Map.of("cancel", ""), other.posts(RUN));
    same("a post with a freed key", true, other.post(RUN, "reply-1", "again"));
  }

  private static void racesForPost(RunStore store, RunStore other) throws Exception {
    fill(store, 1);
    List<String> winners = new CopyOnWriteArrayList<>();
    race(
        16,
        i -> {
          if ((i % 2 == 0 ? store : other).post(RUN, "reply", "text " + i)) {
            winners.add("text " + i);
          }
        });
    same("winners", List.copyOf(store.posts(RUN).values()), winners);
  }

  private static void announcesPosts(RunStore store, RunStore other) throws Exception {
    BlockingQueue<Map<String, String>> heard = new LinkedBlockingQueue<>();
    try (Journal journal = store.create(RUN)) {
      journal.onPost(() -> heard.add(store.posts(RUN)));
      for (String text : List.of("first", "second", "third")) {
        store.removePost(RUN, "reply");
        (text.equals("first") ? store : other).post(RUN, "reply", text);
        Map<String, String> posts;
        do {
          posts = heard.poll(SOON.toSeconds(), TimeUnit.SECONDS);
        } while (posts != null && !posts.containsValue(text));
        same("what the listener found", Map.of("reply", text), posts);
      }
    }
  }

  private static void separatesRuns(RunStore store, RunStore other) {
    fill(store, 1);
    store.post(RUN, "reply", "text");
    String second = RUN + "0";
    store.create(second).close();
    same("runs", Set.of(RUN, second), Set.copyOf(other.runs()));
    same("events", List.of(), other.read(second, 0));
    same("posts", Map.of(), other.posts(second));
    same("the folder exists", true, Files.isDirectory(store.folder(RUN)));
    same("the folder, asked for again", store.folder(RUN), store.folder(RUN));
    same("the folder is shared", false, store.folder(second).startsWith(store.folder(RUN)));
  }

  private static void deletes(RunStore store, RunStore other) throws IOException {
    fill(store, 1);
    store.post(RUN, "reply", "text");
    Path folder = store.folder(RUN);
    Files.writeString(Files.createDirectory(folder.resolve("sub")).resolve("file"), "text");
    store.delete(RUN);
    same("runs", List.of(), other.runs());
    same("the folder exists", false, Files.exists(folder));
    other.create(RUN).close();
    same("events of a new run with that id", List.of(), store.read(RUN, 0));
    same("posts of a new run with that id", Map.of(), store.posts(RUN));
  }

  private static List<RunEvent> fill(RunStore store, int count) {
    List<RunEvent> events = IntStream.rangeClosed(1, count).mapToObj(i -> event(i)).toList();
    try (Journal journal = store.create(RUN)) {
      events.forEach(journal::append);
    }
    return events;
  }

  private static RunEvent event(long sequence) {
    return event(sequence, new Event.Activity("call", "line " + sequence));
  }

  private static RunEvent event(long sequence, Event event) {
    return new RunEvent(RUN, sequence, Instant.ofEpochMilli(sequence), event);
  }

  private static Event stopped(Optional<JsonNode> output) {
    return new Event.RunStopped(RunStatus.COMPLETED, output, List.of(), Duration.ZERO);
  }

  private static void race(int racers, Consumer<Integer> action) throws Exception {
    CyclicBarrier start = new CyclicBarrier(racers);
    List<Callable<Boolean>> tasks = new ArrayList<>();
    for (int i = 0; i < racers; i++) {
      int racer = i;
      tasks.add(
          () -> {
            start.await();
            action.accept(racer);
            return true;
          });
    }
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<Boolean> result : threads.invokeAll(tasks)) {
        result.get();
      }
    } catch (ExecutionException e) {
      throw new AssertionError("One of several threads failed: " + e.getCause(), e);
    }
  }

  private static void refused(Class<?> type, String what, Runnable action) {
    try {
      action.run();
    } catch (WorkbenchException e) {
      same(what + ": the refusal's type", type, e.getClass());
      same(
          what + ": the refusal names the run", true, String.valueOf(e.getMessage()).contains(RUN));
      return;
    }
    throw new AssertionError(what + ": expected a " + type.getSimpleName());
  }

  static void same(String what, Object expected, @Nullable Object actual) {
    if (!expected.equals(actual)) {
      throw new AssertionError(
          "%s: expected %.500s but found %.500s".formatted(what, expected, actual));
    }
  }
}
