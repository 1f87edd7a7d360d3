package io.agentworkbench.engine.internal.store;

import static io.agentworkbench.engine.internal.store.Events.RUN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.StepKind;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunStore;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileRunStoreTest {
  @TempDir Path temp;
  private Path state;
  private RunStore store;

  @BeforeEach
  void locate() {
    state = temp.resolve("not yet/ställe");
    store = new FileRunStore(state);
  }

  @Test
  void lookingCreatesNothing() {
    assertThat(store.runs()).isEmpty();
    assertThat(store.held(RUN)).isFalse();
    assertThatThrownBy(() -> store.open(RUN)).hasMessageContaining("no run 'run-1'");
    assertThat(temp).isEmptyDirectory();
  }

  @Test
  void theJournalInTheManualIsWhatTheStoreWrites() throws IOException {
    String manual =
        Files.readString(Path.of(System.getProperty("workbench.root"), "docs/journal.md"));

    Events.record(store, List.of(Events.of(1, new Event.Activity("review@1", "Reading"))));

    assertThat(manual)
        .contains(
            "```jsonl\n" + Files.readString(state.resolve("runs/run-1/journal.jsonl")) + "```");
  }

  @Test
  void anIdThatIsNoPlainFileNameIsRefused() {
    for (String id : List.of("", ".", "..", "../x", "a/b", "a\\b", "-x", "a b", "x".repeat(129))) {
      assertThatThrownBy(() -> store.create(id))
          .isInstanceOf(WorkbenchException.class)
          .hasMessageContaining("cannot be a run id");
    }
    assertThat(temp).isEmptyDirectory();
    store.create(RUN).close();
    assertThatThrownBy(() -> store.post(RUN, "../lock", "")).hasMessageContaining("key of a post");
  }

  @Test
  void everythingIsPrivateToTheOwner() throws IOException {
    Events.record(store, List.of(Events.line(1, "x".repeat(Blobs.LARGE))));
    store.post(RUN, "reply", "yes");

    try (Stream<Path> all = Files.walk(state)) {
      assertThat(all)
          .hasSize(15)
          .allSatisfy(
              path ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                      .endsWith("------"));
    }
  }

  @Test
  void aLargeValueIsStoredOnceHoweverItIsWrapped() throws IOException {
    String document = "a long document\n".repeat(10_000);
    JsonNode table = Json.tree(IntStream.range(0, 20_000).boxed().toList());
    List<RunEvent> events = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      events.add(
          Events.of(
              events.size() + 1,
              new Event.CallStarted(
                  "call",
                  "step",
                  StepKind.AGENT,
                  "print",
                  "key",
                  false,
                  Json.tree(Map.of("item", i, "table", table)),
                  List.of("Item " + i, document),
                  Optional.empty())));
      events.add(Events.value(events.size() + 1, Json.tree(List.of(i, document, table))));
    }

    Events.record(store, events.subList(0, 20));
    try (Journal journal = store.open(RUN)) {
      events.subList(20, 40).forEach(journal::append);
    }

    assertThat(store.read(RUN, 0)).isEqualTo(events);
    assertThat(Disk.list(state.resolve("runs/run-1/blobs"))).hasSize(2);
    assertThat(Files.size(state.resolve("runs/run-1/journal.jsonl"))).isLessThan(20_000);
  }

  @Test
  void dataThatLooksLikeAReferenceOrExceedsAParsersLimitsIsKept() {
    ObjectNode deep = JsonNodeFactory.instance.objectNode();
    ObjectNode level = deep;
    for (int i = 0; i < 998; i++) {
      level = level.putObject("a");
    }
    JsonNode value =
        Json.tree(
            List.of(
                Map.of("$blob", "0".repeat(64)),
                Map.of("$blob", Map.of("$blob", "x".repeat(Blobs.LARGE)), "crc", "0"),
                Map.of("$utf16:0041", 1, "$utf16:", 2, "A", 3),
                Map.of("n".repeat(60_000), BigInteger.TEN.pow(2000))));
    List<RunEvent> events = List.of(Events.value(1, value), Events.value(2, deep));

    Events.record(store, events);

    assertThat(store.read(RUN, 0)).isEqualTo(events);
  }

  @Test
  void afterAValueCouldNotBeWrittenNothingMoreIs() throws IOException {
    try (Journal journal = store.create(RUN)) {
      journal.append(Events.line(1));
      Files.createFile(state.resolve("runs/run-1/blobs"));

      assertThatThrownBy(() -> journal.append(Events.line(2, "x".repeat(Blobs.LARGE))))
          .hasMessageContaining("Cannot write the journal of run 'run-1'");
      assertThatThrownBy(() -> journal.append(Events.line(2))).hasMessageContaining("Cannot write");
      assertThatThrownBy(journal::sync).hasMessageContaining("Cannot write");
    }
    assertThat(store.held(RUN)).isFalse();
    assertThat(store.read(RUN, 0)).isEqualTo(Events.lines(1));
  }

  @Test
  void aStormOfInterruptsHarmsNothing() throws Exception {
    List<RunEvent> events =
        IntStream.rangeClosed(1, 40)
            .mapToObj(i -> Events.line(i, "x".repeat(Blobs.LARGE) + i))
            .toList();
    var work =
        new java.util.concurrent.FutureTask<>(
            () -> {
              store.create(RUN).close();
              for (RunEvent event : events) {
                try (Journal journal = store.open(RUN)) {
                  journal.append(event);
                  journal.sync();
                }
                store.post(RUN, "post-" + event.sequence(), "" + store.held(RUN));
              }
              return store.posts(RUN).size();
            });
    Thread writer = Thread.ofVirtual().start(work);
    while (!work.isDone()) {
      writer.interrupt();
      java.util.concurrent.locks.LockSupport.parkNanos(20_000);
    }

    assertThat(work.get()).isEqualTo(40);
    assertThat(store.read(RUN, 0)).isEqualTo(events);
  }

  @Test
  void theHoldIsSeenThroughALinkAndFromAnotherClassLoader() throws Exception {
    List<URL> classPath = new ArrayList<>();
    for (String entry :
        System.getProperty("java.class.path").split(java.io.File.pathSeparator, -1)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    Journal journal = store.create(RUN);
    try (journal;
        var loader =
            new URLClassLoader(
                classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      RunStore linked = new FileRunStore(Files.createSymbolicLink(temp.resolve("link"), state));
      assertThatThrownBy(() -> linked.open(RUN))
          .hasMessageContaining("this process (" + ProcessHandle.current().pid() + ")");

      Class<?> type = loader.loadClass(FileRunStore.class.getName());
      Object copy = type.getConstructor(Path.class).newInstance(state);
      assertThat(type.getMethod("held", String.class).invoke(copy, RUN)).isEqualTo(true);
      journal.close();
      assertThat(type.getMethod("held", String.class).invoke(copy, RUN)).isEqualTo(false);
    }
  }

  @Test
  void aPostThroughTheSameStoreIsHeardAtOnceEvenIfAListenerThrows() {
    AtomicInteger heard = new AtomicInteger();
    try (Journal journal = store.create(RUN)) {
      journal.onPost(
          () -> {
            throw new IllegalStateException();
          });
      journal.onPost(heard::incrementAndGet);

      store.post(RUN, "cancel", "");

      assertThat(heard).hasPositiveValue();
    }
  }

  @Test
  void theThreadThatWatchesForPostsEndsWithTheLastJournal() throws Exception {
    CompletableFuture<Thread> watcher = new CompletableFuture<>();
    try (Journal journal = store.create(RUN)) {
      journal.onPost(() -> watcher.complete(Thread.currentThread()));
      new FileRunStore(state).post(RUN, "cancel", "");
      assertThat(watcher.get().isAlive()).isTrue();
    }
    assertThat(watcher.get().join(Duration.ofSeconds(10))).isTrue();
  }

  @Test
  void deletingDoesNotFollowLinks() throws IOException {
    Path outside = Files.createDirectory(temp.resolve("outside"));
    Path precious = Files.writeString(outside.resolve("precious"), "text");
    store.create(RUN).close();
    Files.createSymbolicLink(store.folder(RUN).resolve("link"), outside);

    store.delete(RUN);

    assertThat(precious).exists();
    assertThat(state.resolve("runs")).isEmptyDirectory();
  }

  @Test
  void whatACrashLeftOfADeletedRunIsNoRun() throws IOException {
    Events.record(store, Events.lines(1));
    store.post(RUN, "reply", "approved");
    Files.delete(store.folder(RUN));
    Files.delete(state.resolve("runs/run-1/journal.jsonl"));
    Files.createFile(state.resolve("runs/.DS_Store"));

    assertThat(store.runs()).isEmpty();
    store.create(RUN).close();
    assertThat(store.posts(RUN)).isEmpty();
  }
}
