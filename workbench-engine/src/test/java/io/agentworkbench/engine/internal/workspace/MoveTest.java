package io.agentworkbench.engine.internal.workspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Reply;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Moved;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs move whole, or stay whole. */
class MoveTest extends IsolatedRuns {
  private static final Instant DUE = Instant.parse("2999-01-01T00:00:00Z");
  private static final Workflow<String, String> SIGN = flow(flow -> flow.approval("sign"));

  private static final class Crash extends Error {
    private static final long serialVersionUID = 1;
  }

  private interface Fault {
    void before(String method) throws Throwable;
  }

  private static RunStore faulty(RunStore real, Fault fault) {
    return (RunStore)
        Proxy.newProxyInstance(
            MoveTest.class.getClassLoader(),
            new Class<?>[] {RunStore.class},
            (proxy, method, arguments) -> {
              fault.before(method.getName());
              try {
                return method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private Workbench on(RunStore store) {
    return Workbench.builder().runtime(fake).store(store).build();
  }

  /** One with a large value, a reply that waits, a wake time, an artifact and a file. */
  private List<RunEvent> fill(RunStore store) throws IOException {
    try (Workbench engine = on(store)) {
      engine.run(
          SIGN, "x".repeat(9000), RunOptions.defaults().withId("run").withLabel("tenant", "acme"));
      engine.answer("run", "q1", Reply.approve("Li"));
    }
    store.setWakeTime("run", Optional.of(DUE));
    Path folder = store.folder("run");
    Files.writeString(Files.createDirectories(folder.resolve("artifacts/a")).resolve("b.md"), "B");
    Files.writeString(folder.resolve("own"), "mine");
    Files.createSymbolicLink(folder.resolve("link"), Path.of("own"));
    return store.read("run", 0);
  }

  private void arrived(RunStore store, List<RunEvent> events) {
    assertThat(store.read("run", 0)).isEqualTo(events);
    assertThat(store.wakeTimes(DUE)).isEqualTo(Map.of("run", DUE));
    assertThat(store.folder("run").resolve("artifacts/a/b.md")).hasContent("B");
    assertThat(store.folder("run").resolve("link")).isSymbolicLink().hasContent("mine");
    try (Workbench engine = on(store)) {
      is(RunStatus.COMPLETED, engine.resume(SIGN, "run").await());
      assertThat(engine.spend("tenant").get("acme").calls()).isEqualTo(1);
    }
  }

  @Test
  void aRunMovesThereAndBackWithTheSpendOfDeletedOnes() throws IOException {
    fake.onStep("work").answer("done");
    RunStore files = RunStores.journal(temp.resolve("files"));
    RunStore memory = RunStores.inMemory();
    List<RunEvent> events = fill(files);
    try (Workbench one = on(files);
        Workbench two = on(memory)) {
      one.run(SIGN, "", RunOptions.defaults().withId("gone").withLabel("tenant", "other"));
      one.delete("gone");

      assertThat(one.moveRuns(two)).isEqualTo(new Moved(List.of("run"), Map.of()));
      assertThat(one.runIds()).isEmpty();
      assertThat(two.spend("tenant")).containsOnlyKeys("acme", "other");
      assertThat(two.moveRuns(one).runs()).containsExactly("run");
    }
    arrived(files, events);
  }

  @Test
  void aCrashAtAnyPointLeavesAtMostOneCopyThatGoesOnAndARepeatEndsTheMove() throws IOException {
    fake.onStep("work").answer("done");
    boolean crashed = true;
    for (int point = 1; crashed; point++) {
      RunStore from = RunStores.inMemory();
      RunStore to = RunStores.inMemory();
      List<RunEvent> events = fill(from);
      AtomicInteger left = new AtomicInteger(point);
      Fault crash =
          method -> {
            if (left.decrementAndGet() <= 0) {
              throw new Crash();
            }
          };
      try (Workbench one = on(from);
          Workbench two = on(to)) {
        try {
          on(faulty(from, crash)).moveRuns(on(faulty(to, crash)));
          crashed = false;
        } catch (Crash expected) {
          assertThat(Stream.of(one, two).filter(MoveTest::canGoOn)).hasSizeLessThan(2);
        }
        assertThat(one.moveRuns(two).left()).as("after point %d", point).isEmpty();
      }
      assertThat(from.runs()).isEmpty();
      arrived(to, events);
      to.delete("run");
    }
  }

  /** A second reply is refused either way, and changes nothing. */
  private static boolean canGoOn(Workbench engine) {
    try {
      engine.answer("run", "q1", Reply.approve("Li"));
      return true;
    } catch (WorkbenchException e) {
      return String.valueOf(e.getMessage()).contains("already");
    }
  }

  @Test
  void aMarkedRunIsNotResumedAndAFailedCopyIsTakenBack() throws IOException {
    fake.onStep("work").answer("done");
    RunStore from = RunStores.journal(temp.resolve("from"));
    RunStore to = RunStores.journal(temp.resolve("to"));
    List<RunEvent> events = fill(from);
    AtomicReference<Throwable> trouble = new AtomicReference<>(new Crash());
    Fault fault =
        method -> {
          if (method.equals("read")) {
            throw trouble.get();
          }
        };
    try (Workbench one = on(from);
        Workbench two = on(faulty(to, fault));
        Workbench other = on(to)) {
      assertThatThrownBy(() -> one.moveRuns(two)).isInstanceOf(Crash.class);
      for (Workbench engine : List.of(one, other)) {
        assertThatThrownBy(() -> engine.resume(SIGN, "run")).hasMessageContaining("being moved");
      }
      assertThat(other.moveRuns(one).left().get("run")).contains("not wholly arrived");

      trouble.set(new WorkbenchException("The disk is full."));
      assertThat(one.moveRuns(two).left().get("run")).contains("stays as it was", "disk is full");
    }
    assertThat(to.runs()).isEmpty();
    arrived(from, events);
  }

  @Test
  void aRunThatHasArrivedInOneStoreIsNotMovedToAnotherAsWell() throws IOException {
    fake.onStep("work").answer("done");
    RunStore from = RunStores.inMemory();
    RunStore to = RunStores.inMemory();
    List<RunEvent> events = fill(from);
    Fault crash =
        method -> {
          if (method.equals("delete")) {
            throw new Crash();
          }
        };
    try (Workbench dying = on(faulty(from, crash));
        Workbench one = on(from);
        Workbench two = on(to);
        Workbench third = on(RunStores.inMemory())) {
      assertThatThrownBy(() -> dying.moveRuns(two)).isInstanceOf(Crash.class);

      assertThat(one.moveRuns(third).left().get("run")).contains("may have gone on");
      assertThat(third.runIds()).isEmpty();
      assertThat(one.moveRuns(two).runs()).containsExactly("run");
    }
    arrived(to, events);
  }

  @Test
  void aRunStaysIfItIsHeldItsIdIsTakenOrTheStoresAreOne() throws IOException {
    fake.onStep("work").answer("done");
    RunStore from = RunStores.journal(temp.resolve("from"));
    RunStore to = RunStores.journal(temp.resolve("to"));
    List<RunEvent> events = fill(from);
    List<RunEvent> others = fill(to);
    try (Workbench one = on(from);
        Workbench same = on(RunStores.journal(temp.resolve("from")));
        Workbench two = on(to)) {
      assertThat(one.moveRuns(two, List.of("run")).left().get("run")).contains("another run 'run'");
      assertThat(one.moveRuns(same).left().get("run")).contains("another store");
      Journal hold = from.open("run");
      try (hold) {
        assertThat(one.moveRuns(two, List.of("run")).left().get("run")).contains("being driven");
      }
    }
    arrived(from, events);
    arrived(to, others);
  }

  @Test
  void anIsolatedRunMovesOnceItHasDeliveredAndCanWorkAgainThere() throws Exception {
    works("echo more >> a", "true");
    is(RunStatus.WAITING, workbench.run(SIGN, "", ISOLATED));
    try (Workbench target = builder().store(RunStores.journal(temp.resolve("other"))).build()) {
      assertThat(workbench.moveRuns(target).left().get("run")).contains("cannot change its place");
      workbench.answer("run", "q1", Reply.approve("Li"));
      is(RunStatus.COMPLETED, workbench.resume(SIGN, "run").await());

      assertThat(workbench.moveRuns(target).runs()).containsExactly("run");
      assertThat(target.changes("run")).extracting(FileChange::path).containsExactly("a");
      RunResult<String> again =
          target.resume(flow(flow -> {}), "run", ResumeOptions.defaults().from("work")).await();
      is(RunStatus.COMPLETED, again);
      assertThat(repo.root().resolve("a")).hasContent("a\nmore\nmore");
      assertThat(temp.resolve("state/runs")).isEmptyDirectory();
    }
  }
}
