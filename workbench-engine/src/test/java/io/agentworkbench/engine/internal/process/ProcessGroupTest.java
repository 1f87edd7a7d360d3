package io.agentworkbench.engine.internal.process;

import static io.agentworkbench.engine.internal.process.Processes.awaitPid;
import static io.agentworkbench.engine.internal.process.Processes.running;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.spi.Launcher;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessGroupTest {
  @TempDir Path folder;

  @Test
  void aGroupThatLaunchesNothingNeverAsksForItsFolder() {
    AtomicInteger asked = new AtomicInteger();
    new ProcessGroup("key", () -> folder.resolve("run" + asked.incrementAndGet())).close();
    assertThat(asked).hasValue(0);
  }

  @Test
  void aProcessSeesTheKeyOfItsCall() throws Exception {
    try (ProcessGroup group = group("run/tasks[a=b]\n$(x)")) {
      Process process = group.launch(shell("printf %s \"$WORKBENCH_CALL\""));
      assertThat(process.getInputStream()).hasContent("run/tasks[a=b]\n$(x)");
    }
  }

  @Test
  void closingAsksFirstAndThenKills() throws Exception {
    ProcessGroup group = group("key");
    group.launch(shell("trap 'touch asked; exit' TERM; echo $$ > polite; sleep 60 & wait"));
    group.launch(shell("trap '' TERM; env -i sleep 60 & echo $! > deaf; wait"));
    long polite = awaitPid(folder.resolve("polite"));
    long deaf = awaitPid(folder.resolve("deaf"));

    group.close();

    assertThat(folder.resolve("asked")).exists();
    assertThat(List.of(polite, deaf)).noneMatch(Processes::running);
  }

  @Test
  void closingEndsOrphansInSessionsOfTheirOwn() throws Exception {
    ProcessGroup group = group("key");
    group.launch(shell(Processes.DAEMON)).waitFor();
    group.close();
    assertThat(running(awaitPid(folder.resolve("orphan")))).isFalse();
  }

  @Test
  void closingEndsOrphansThatHaveLostTheirEnvironment() throws Exception {
    ProcessGroup group = group("key");
    group.launch(shell("env -i sh -c 'echo $$ > orphan; exec sleep 60' &")).waitFor();
    long orphan = awaitPid(folder.resolve("orphan"));
    group.close();
    assertThat(running(orphan)).isFalse();
  }

  @Test
  void closingSparesOtherCallsEvenWithTheSameKeyInAnotherStateFolder() throws Exception {
    try (ProcessGroup longer = group("key2");
        ProcessGroup elsewhere = new ProcessGroup("key", () -> folder.resolve("other"))) {
      List<Process> others =
          List.of(longer.launch(shell("sleep 60")), elsewhere.launch(shell("sleep 60")));
      ProcessGroup group = group("key");
      Process own = group.launch(shell("sleep 60"));
      group.close();
      assertThat(own.isAlive()).isFalse();
      assertThat(others).allMatch(Process::isAlive);
    }
  }

  @Test
  void closingWorksOnAnInterruptedThreadAndIsFinal() throws Exception {
    ProcessGroup group = group("key");
    Process process = group.launch(shell("sleep 60"));
    Thread.currentThread().interrupt();
    group.close();
    group.close();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(process.isAlive()).isFalse();
    assertThatThrownBy(() -> group.launch(shell("true"))).hasMessageContaining("has ended");
  }

  @Test
  void closingEndsTheOrphansOfAnEngineInsideTheCall() throws Exception {
    ProcessGroup outer = group("outer");
    outer.launch(Processes.java(Crash.class, folder.toString())).waitFor();
    long orphan = awaitPid(folder.resolve("orphan"));
    assertThat(running(orphan)).isTrue();
    outer.close();
    assertThat(running(orphan)).isFalse();
    ProcessGroup.endLeftovers("inner", folder);
  }

  @Test
  void leftoversOfAKilledJvmAreFoundByMarkerAndByNote() throws Exception {
    Processes.java(Crash.class, folder.toString()).start().waitFor();
    List<Long> left =
        List.of(awaitPid(folder.resolve("orphan")), awaitPid(folder.resolve("unmarked")));
    ProcessGroup.endLeftovers("another", folder);
    assertThat(left).allMatch(Processes::running);
    ProcessGroup.endLeftovers("inner", folder);
    assertThat(left).noneMatch(Processes::running);
  }

  @Test
  void aSignalToTheJvmsJobReachesAChildOnlyOnceTheJvmIsGone() throws Exception {
    Process jvm = Launcher.here(Processes.java(Host.class, folder.toString()));
    long child = awaitPid(folder.resolve("child"));
    shell("kill -s TERM -- -" + jvm.pid()).start().waitFor();
    assertThat(jvm.inputReader(UTF_8).readLine()).isEqualTo("child alive: true");
    jvm.waitFor();
    while (running(child)) {
      Thread.sleep(10);
    }
  }

  @Test
  void onlyTheCallsOfAJvmThatIsGoneAreAbandoned() throws Exception {
    Processes.java(Crash.class, folder.toString()).start().waitFor();
    List<Long> left =
        List.of(awaitPid(folder.resolve("orphan")), awaitPid(folder.resolve("unmarked")));
    try (ProcessGroup live = group("live")) {
      Process working = live.launch(shell("sleep 60"));
      ProcessGroup.endAbandoned(folder);
      assertThat(left).noneMatch(Processes::running);
      assertThat(working.isAlive()).isTrue();
    }
    assertThat(folder.resolve("processes")).isEmptyDirectory();
  }

  static final class Host {
    public static void main(String[] arguments) throws Exception {
      Path folder = Path.of(arguments[0]);
      CompletableFuture<Process> child = new CompletableFuture<>();
      Runnable report = () -> System.out.println("child alive: " + running(child.join().pid()));
      Runtime.getRuntime().addShutdownHook(new Thread(report));
      ProcessGroup group = new ProcessGroup("key", () -> folder);
      child.complete(group.launch(shell(folder, "echo; exec sleep 600")));
      // Until the program runs, its wrapper may not have left the JVM's job.
      child.join().inputReader(UTF_8).readLine();
      Files.writeString(folder.resolve("child"), child.join().pid() + "\n");
      child.join().waitFor();
    }
  }

  static final class Crash {
    public static void main(String[] arguments) throws Exception {
      Path folder = Path.of(arguments[0]);
      ProcessGroup group = new ProcessGroup("inner", () -> folder);
      group.launch(shell(folder, Processes.DAEMON)).waitFor();
      group.launch(shell(folder, "exec env -i sh -c 'echo $$ > unmarked; exec sleep 60'"));
      awaitPid(folder.resolve("unmarked"));
      Runtime.getRuntime().halt(9);
    }
  }

  private ProcessGroup group(String key) {
    return new ProcessGroup(key, () -> folder);
  }

  private ProcessBuilder shell(String script) {
    return shell(folder, script);
  }

  private static ProcessBuilder shell(Path folder, String script) {
    return new ProcessBuilder("sh", "-c", script).directory(folder.toFile());
  }
}
