package io.agentworkbench.engine.durability;

import static io.agentworkbench.engine.durability.Release.RUN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.testing.internal.ObservedStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs in other JVMs that are killed, run out of disk, or compete. */
class KillIT {
  /** Each costs a JVM. {@link CrashTest} tries every point, without one. */
  private static final int KILLS = 20;

  @TempDir Path temp;

  /** Drives the run, and at its nth write, sync or call asks to be killed. Other threads go on. */
  static final class Victim implements ObservedStore.Tap {
    private final AtomicInteger remaining;

    private Victim(int point) {
      remaining = new AtomicInteger(point);
    }

    public static void main(String[] args) {
      Victim victim = new Victim(Integer.parseInt(args[1]));
      RunStore store = new ObservedStore(RunStores.journal(Path.of(args[0])), victim);
      Agents agents =
          new Agents(
              (request, context) -> {
                System.out.println("call " + Recovery.identity(request));
                victim.tick();
                return Release.answer(request);
              });
      try (Workbench workbench = Release.workbench(store, agents)) {
        RunResult<?> result = Release.drive(workbench);
        System.out.println("ended " + result.status() + " " + result.failures());
      } catch (WorkbenchException e) {
        System.out.println("ended " + e.getMessage());
      }
    }

    @Override
    public void appending(RunEvent event) {
      tick();
    }

    @Override
    public void synced(long sequence) {
      tick();
    }

    private void tick() {
      if (remaining.decrementAndGet() == 0) {
        System.out.println("point");
        new Semaphore(0).acquireUninterruptibly();
      }
    }
  }

  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void aRunKilledAtSeededPointsEndsAsIfUndisturbed() throws Exception {
    Recovery recovery = new Recovery(RunStores.inMemory());
    Random random = new Random(20_260_101);
    int kills = 0;
    for (int run = 0; kills < KILLS; run++) {
      assertThat(run).as("runs needed for %d kills", KILLS).isLessThan(2 * KILLS);
      Path state = temp.resolve("run-" + run);
      // The second kill hits the process that is recovering from the first.
      for (int point : List.of(1 + random.nextInt(110), 1 + random.nextInt(25))) {
        Set<String> finished = finishedCalls(RunStores.journal(state));
        try (ChildJvm victim = ChildJvm.start(Victim.class, state, point)) {
          if (victim.next("point").isEmpty()) {
            assertThat(victim.finish()).contains("ended COMPLETED []");
            break;
          }
          assertThat(victim.kill()).noneMatch(line -> finished.contains(line.replace("call ", "")));
        }
        kills++;
        try {
          recovery.verify(RunStores.journal(copy(state, temp.resolve("copy-" + kills))));
        } catch (AssertionError | RuntimeException e) {
          throw new AssertionError("Run " + run + ", killed at point " + point + ": " + e, e);
        }
      }
    }
  }

  @Test
  void aFullDiskStopsTheRunWithAClearMessageAndLosesNothing() throws Exception {
    Recovery recovery = new Recovery(RunStores.inMemory());
    // A limit on file size fails a write halfway, as a full disk does, and needs no privileges.
    for (int blocks : List.of(0, 5, 14, 25)) {
      Path state = temp.resolve("limit-" + blocks);
      List<String> limited =
          List.of("sh", "-c", "ulimit -f " + blocks + "; LC_ALL=C exec \"$@\"", "sh");
      try (ChildJvm victim = ChildJvm.under(limited, Victim.class, state, 0)) {
        assertThat(victim.expect("ended"))
            .contains("File too large", state.toString(), "free space")
            .doesNotContain("COMPLETED");
        victim.finish();
      }
      recovery.verify(RunStores.journal(state));
    }
  }

  /** Resumes the run when told to, and holds its first call until told again. */
  static final class Rival {
    public static void main(String[] args) throws IOException {
      Agents agents =
          new Agents(
              (request, context) -> {
                if (request.redelivery()) {
                  System.out.println("> driving");
                  System.in.read();
                }
                return Release.answer(request);
              });
      try (Workbench workbench = Release.workbench(RunStores.journal(Path.of(args[0])), agents)) {
        System.out.println("ready");
        System.in.read();
        System.out.println("> " + Release.drive(workbench).status());
      } catch (WorkbenchException e) {
        System.out.println("> " + e.getMessage());
      }
      System.out.println("calls " + agents.drain().size());
    }
  }

  @Test
  void ofTwoProcessesThatResumeAtOnceOneDrivesAndTheOtherIsToldWho() throws Exception {
    RunStore undisturbed = RunStores.inMemory();
    Recovery recovery = new Recovery(undisturbed);
    RunStore store = RunStores.journal(temp);
    try (Journal journal = store.create(RUN)) {
      for (RunEvent event : undisturbed.read(RUN, 0)) {
        journal.append(event);
        if (event.event() instanceof Event.CallStarted) {
          break;
        }
      }
    }

    try (ChildJvm one = ChildJvm.start(Rival.class, temp);
        ChildJvm two = ChildJvm.start(Rival.class, temp)) {
      one.expect("ready");
      two.expect("ready");
      one.send("");
      two.send("");
      Map<ChildJvm, String> said = Map.of(one, one.expect(">"), two, two.expect(">"));
      ChildJvm winner = said.get(one).equals("driving") ? one : two;
      ChildJvm loser = winner.equals(one) ? two : one;

      assertThat(said.get(loser)).contains(RUN, "process " + winner.pid());
      assertThat(loser.expect("calls")).isEqualTo("0");
      winner.send("");
      assertThat(winner.expect(">")).isEqualTo("COMPLETED");
      assertThat(winner.expect("calls")).isEqualTo("11");
    }
    recovery.verify(store);
  }

  /** Its agent starts a process that would outlive the JVM. */
  static final class Parent {
    static final Workflow<String, String> WORKFLOW =
        Workflow.define(
            "spawn", String.class, String.class, (flow, in) -> flow.agent("work").prompt("Work."));

    public static void main(String[] args) {
      Agents agents =
          new Agents(
              (request, context) -> {
                Process shell =
                    context.launch(new ProcessBuilder("sh", "-c", "sleep 300 & echo $!; wait"));
                System.out.printf(
                    "started %s %d %s%n",
                    request.idempotencyKey(), shell.pid(), shell.inputReader(UTF_8).readLine());
                return shell.waitFor();
              });
      try (Workbench workbench =
          Workbench.builder().store(RunStores.journal(Path.of(args[0]))).runtime(agents).build()) {
        workbench.run(WORKFLOW, "", RunOptions.defaults().withId(RUN));
      }
    }
  }

  @Test
  void leftoverProcessesAreEndedBeforeTheCallIsDeliveredAgain() throws Exception {
    List<String> started;
    try (ChildJvm parent = ChildJvm.start(Parent.class, temp)) {
      started = List.of(parent.expect("started").split(" ", -1));
      parent.kill();
    }
    List<ProcessHandle> leftovers =
        started.stream()
            .skip(1)
            .map(Long::parseLong)
            .flatMap(pid -> ProcessHandle.of(pid).stream())
            .toList();
    try {
      assertThat(leftovers).filteredOn(KillIT::running).hasSize(2);
      Agents agents =
          new Agents(
              (request, context) ->
                  "running: " + leftovers.stream().filter(KillIT::running).count());

      try (Workbench workbench =
          Workbench.builder().store(RunStores.journal(temp)).runtime(agents).build()) {
        assertThat(workbench.resume(Parent.WORKFLOW, RUN).await().output()).isEqualTo("running: 0");
      }

      AgentRequest again = agents.drain().getFirst();
      assertThat(again.idempotencyKey()).isEqualTo(started.getFirst());
      assertThat(again.redelivery()).isTrue();
      assertThat(again.prompt()).containsIgnoringCase("interrupted");
    } finally {
      leftovers.forEach(ProcessHandle::destroyForcibly);
    }
  }

  /** A process that has ended and that nobody has reaped is alive, but has no program. */
  private static boolean running(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }

  private static Set<String> finishedCalls(RunStore store) {
    Map<String, String> identities = new HashMap<>();
    Set<String> finished = new HashSet<>();
    for (Event event : Recovery.events(store)) {
      if (event instanceof Event.CallStarted call) {
        identities.put(call.call(), Recovery.identity(call));
      } else if (event instanceof Event.CallFinished call
          && call.ending() == Event.Ending.SETTLED) {
        finished.add(identities.get(call.call()));
      }
    }
    return finished;
  }

  private static Path copy(Path from, Path to) throws IOException {
    try (Stream<Path> all = Files.walk(from)) {
      for (Path path : all.toList()) {
        Files.copy(path, to.resolve(from.relativize(path)));
      }
    }
    return to;
  }
}
