package io.agentworkbench.engine.internal.store;

import static io.agentworkbench.run.RunStatus.COMPLETED;
import static io.agentworkbench.run.RunStatus.RUNNING;
import static io.agentworkbench.run.RunStatus.WAITING;
import static io.agentworkbench.testing.internal.SampleEvents.resumed;
import static io.agentworkbench.testing.internal.SampleEvents.started;
import static io.agentworkbench.testing.internal.SampleEvents.stopped;
import static io.agentworkbench.testing.internal.SampleEvents.used;
import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.agent.Usage;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunIndex;
import io.agentworkbench.testing.internal.SampleEvents;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The index against everything that can happen to a state folder behind its back. */
class FileIndexTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final Map<String, String> ACME = Map.of("tenant", "acme");
  private static final Event CALL = used(Usage.tokens(1, 1).withCost(BigDecimal.ONE));
  private static final List<Event> DONE = List.of(started("flow", ACME), CALL, stopped(COMPLETED));

  @TempDir Path state;

  @Test
  void aFolderWithoutAnIndexGainsOneThatPagesThroughAllItsRuns() throws IOException {
    List<String> ids = IntStream.range(0, 300).mapToObj(i -> "r" + i).toList();
    for (int i = 0; i < ids.size(); i++) {
      foreign(ids.get(i), i, DONE);
    }
    assertThat(ids(RunQuery.all().withLimit(1000))).isEqualTo(ids.reversed());

    own("between", 150, DONE);
    store().delete("r0");
    List<String> seen = new ArrayList<>();
    RunQuery query = RunQuery.all().withLimit(70);
    for (List<RunSummary> page = index().find(query);
        !page.isEmpty();
        page = index().find(query.after(page.getLast().position()))) {
      page.forEach(run -> seen.add(run.runId()));
    }
    List<String> expected = new ArrayList<>(ids.subList(1, 300));
    expected.add(expected.indexOf("r150"), "between");
    assertThat(seen).isEqualTo(expected.reversed());
    assertThat(calls()).isEqualTo(301);
  }

  @Test
  void aQueryAfterOurOwnChangesReadsNoJournalAndListsNoFolder() throws IOException {
    own("old", 0, DONE);
    assertThat(ids(RunQuery.all())).containsExactly("old");
    // Only a comparison with the whole folder would remove this.

    Path stray = Files.createFile(state.resolve("index/1/pages/stray"));
    own("gone", 1, DONE);
    own("new", 2, DONE);
    store().delete("gone");
    FileTime time = Files.getLastModifiedTime(journal("new"));
    Files.write(journal("new"), new byte[(int) Files.size(journal("new"))]);
    Files.setLastModifiedTime(journal("new"), time);

    assertThat(ids(RunQuery.all().startedSince(START.plusSeconds(1)))).containsExactly("new");
    aSecondPasses();
    assertThat(ids(RunQuery.all())).containsExactly("new", "old");
    assertThat(stray).exists();
    index().verify();
    assertThat(ids(RunQuery.all())).containsExactly("new", "old");
    assertThat(stray).doesNotExist();
  }

  @Test
  void filtersFindJournalsThatWereChangedInPlace() throws IOException {
    List<Event> waits = List.of(started("flow", Map.of()), stopped(WAITING));
    List<Event> done = List.of(started("flow", Map.of()), stopped(COMPLETED));
    for (int i = 0; i < 700; i++) {
      foreign("r" + i, i, i == 1 ? waits : done);
    }
    assertThat(ids(RunQuery.all().withStatus(WAITING))).containsExactly("r1");

    foreign("r1", 1, DONE);
    aSecondPasses();
    assertThat(ids(RunQuery.all().withLabel("tenant", "acme"))).containsExactly("r1");

    // The later one gives the earlier away.
    foreign("r0", 0, waits);
    foreign("r600", 600, waits);
    aSecondPasses();
    assertThat(ids(RunQuery.all().withStatus(WAITING))).containsExactly("r600", "r0");

    foreign("r650", 650, DONE);
    aSecondPasses();
    assertThat(calls()).isEqualTo(2);
  }

  private void aSecondPasses() throws IOException {
    Files.setLastModifiedTime(
        state.resolve("index/1/checked"), FileTime.from(Instant.now().minusSeconds(1)));
  }

  @Test
  void aHolderThatDiesLeavesNoStaleEntry() throws IOException {
    own("run", 0, DONE);
    assertThat(ids(RunQuery.all().withStatus(COMPLETED))).containsExactly("run");
    Journal journal = store().open("run");
    journal.append(new RunEvent("run", 4, START, resumed("flow", ACME)));
    journal.close();
    try (Stream<Path> notes = Files.list(state.resolve("index/1/notes"))) {
      // As the note was while the run was held.
      Files.write(notes.findFirst().orElseThrow(), new byte[0]);
    }

    assertThat(ids(RunQuery.all().withStatus(RUNNING))).containsExactly("run");
    assertThat(ids(RunQuery.all().withStatus(COMPLETED))).isEmpty();
  }

  @Test
  void runsThatOtherHandsAddOrRemoveShowAtOnceEvenWithTheFoldersTimeSetBack() throws IOException {
    own("first", 0, DONE);
    own("second", 1, DONE);
    assertThat(ids(RunQuery.all())).hasSize(2);
    FileTime time = Files.getLastModifiedTime(state.resolve("runs"));
    foreign("restored", 2, List.of(started("flow", ACME), CALL, stopped(WAITING)));
    Files.setLastModifiedTime(state.resolve("runs"), time);
    own("later", 3, DONE);
    assertThat(ids(RunQuery.all().withStatus(WAITING))).containsExactly("restored");

    Disk.remove(state.resolve("runs/first"));
    assertThat(ids(RunQuery.all())).containsExactly("later", "restored", "second");
    assertThat(calls()).isEqualTo(4);
  }

  @Test
  void aJournalThatWasReplacedIsNeverShownAsItWas() throws IOException {
    own("run", 0, DONE);
    own("other", 1, DONE);
    assertThat(ids(RunQuery.all())).containsExactly("other", "run");
    foreign("run", 2, List.of(started("flow", ACME), stopped(WAITING)));

    assertThat(ids(RunQuery.all().withStatus(COMPLETED))).containsExactly("other");
    assertThat(ids(RunQuery.all())).containsExactly("run", "other");
  }

  @Test
  void aDamagedRunIsNamedHidesNoOtherAndComesBackOnceMended() throws IOException {
    own("good", 0, DONE);
    own("bad", 1, DONE);
    assertThat(index().unreadable()).isEmpty();
    byte[] sound = Files.readAllBytes(journal("bad"));
    Files.writeString(journal("bad"), "nonsense\n");
    assertThat(ids(RunQuery.all())).containsExactly("good");
    assertThat(index().unreadable()).containsExactly("bad");

    Files.write(journal("bad"), sound);
    assertThat(ids(RunQuery.all())).containsExactly("bad", "good");
    assertThat(index().unreadable()).isEmpty();
  }

  @Test
  void anyFileOfTheIndexMayBeTornOrLost() throws IOException {
    own("first", 0, DONE);
    for (int victim = 0; victim < 8; victim++) {
      assertThat(ids(RunQuery.all())).containsExactly("first");
      own("second", 1, DONE);
      List<Path> files;
      try (Stream<Path> all = Files.walk(state.resolve("index"))) {
        files =
            all.filter(Files::isRegularFile)
                .filter(file -> !file.startsWith(state.resolve("index/1/notes")))
                .sorted()
                .toList();
      }
      Path file = files.get(victim / 2);
      if (victim % 2 == 0) {
        Files.delete(file);
      } else {
        Files.write(file, new byte[40]);
      }
      assertThat(ids(RunQuery.all())).as("after %s", file).containsExactly("second", "first");
      store().delete("second");
    }
  }

  @Test
  void afterARestartWhatWasNotSyncedIsMadeAgain() throws IOException {
    own("run", 0, List.of(started("flow", ACME), CALL, CALL, stopped(COMPLETED)));
    assertThat(calls()).isEqualTo(2);
    Path spend = state.resolve("spend.jsonl");
    Files.write(spend, Arrays.copyOf(Files.readAllBytes(spend), (int) Files.size(spend) - 30));
    Path seen = state.resolve("index/1/seen");
    Files.writeString(seen, "another boot" + Files.readString(seen));

    assertThat(calls()).isEqualTo(2);
  }

  @Test
  void spendOutlivesRunsAndTheIndexButNotItsOwnFile() throws IOException {
    own("kept", 0, DONE);
    own("pruned", 1, DONE);
    store().delete("pruned");
    Disk.remove(state.resolve("index"));
    RunIndex index = index();
    assertThat(index.spend("tenant", "acme", START).calls()).isEqualTo(2);

    Files.delete(state.resolve("spend.jsonl"));
    assertThat(index.spend("tenant", "acme", START).calls()).isEqualTo(1);
  }

  @Test
  void queriesBesideWritersMissNoRunThatHasEnded() throws Exception {
    Set<String> ended = ConcurrentHashMap.newKeySet();
    List<Callable<Boolean>> work = new ArrayList<>();
    for (int thread = 0; thread < 4; thread++) {
      String name = "t" + thread + "-";
      work.add(
          () -> {
            for (int i = 0; i < 15; i++) {
              own(name + i, i, DONE);
              ended.add(name + i);
              List<String> before = List.copyOf(ended);
              assertThat(ids(RunQuery.all().withStatus(COMPLETED).withLimit(100)))
                  .containsAll(before)
                  .doesNotHaveDuplicates();
            }
            return true;
          });
    }
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<Boolean> result : threads.invokeAll(work)) {
        result.get();
      }
    }
    assertThat(calls()).isEqualTo(60);
  }

  /** A new one each time, as another process would have. */
  private FileRunStore store() {
    return new FileRunStore(state);
  }

  private RunIndex index() {
    return store().index().orElseThrow();
  }

  private List<String> ids(RunQuery query) {
    return index().find(query).stream().map(RunSummary::runId).toList();
  }

  private long calls() {
    return index().spend("tenant", "acme", Instant.MIN).calls();
  }

  private Path journal(String id) {
    return state.resolve("runs").resolve(id).resolve("journal.jsonl");
  }

  private void own(String id, int second, List<Event> events) {
    try (Journal journal = store().create(id)) {
      SampleEvents.numbered(id, START.plusSeconds(second), events).forEach(journal::append);
    }
  }

  /** Writes a journal and nothing else, as 0.1.0 or a restore does. */
  private void foreign(String id, int second, List<Event> events) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(Lines.header());
    for (RunEvent event : SampleEvents.numbered(id, START.plusSeconds(second), events)) {
      bytes.write(Lines.sealed(Lines.write(event)));
    }
    Files.createDirectories(journal(id).getParent());
    Files.write(journal(id), bytes.toByteArray());
  }
}
