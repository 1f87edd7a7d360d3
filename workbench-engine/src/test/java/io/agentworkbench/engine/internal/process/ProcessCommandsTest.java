package io.agentworkbench.engine.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.CommandResult;
import io.agentworkbench.spi.CallContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessCommandsTest implements CallContext {
  @TempDir Path folder;
  private final ProcessGroup group = new ProcessGroup("key", () -> folder);
  private final BlockingQueue<String> activity = new LinkedBlockingQueue<>();

  @AfterEach
  void endProcesses() {
    group.close();
  }

  @Test
  void theStreamsAreKeptApartAndTogetherAndStandardInputIsEmpty() throws Exception {
    CommandResult result = run("sh", "-c", "cat; echo a; printf 'b\\r\\n' >&2; printf c; exit 3");
    assertThat(result.exitCode()).isEqualTo(3);
    assertThat(result.output()).isEqualTo("a\nb\r\nc");
    assertThat(result.stdout()).isEqualTo("a\nc");
    assertThat(result.stderr()).isEqualTo("b\r\n");
    assertThat(activity).containsExactly("a", "b", "c");
  }

  @Test
  void argumentsNeverMeetAShell() throws Exception {
    assertThat(run("printf", "%s", "$(touch x); * `y`").output()).isEqualTo("$(touch x); * `y`");
  }

  @Test
  void longOutputIsWholeOnBothStreams() throws Exception {
    String text = "start" + "中".repeat(1_000_000) + "the end\n";
    Files.writeString(folder.resolve("long"), text);
    CommandResult result = run("sh", "-c", "cat long >&2 & cat long; wait");
    assertThat(
            List.of(
                result.stdout().equals(text),
                result.stderr().equals(text),
                result.output().equals(text + text)))
        .containsOnly(true);
  }

  @Test
  void outputAtTheLimitIsWholeAndOneByteMoreIsRefused() throws Exception {
    String atLimit = "head -c " + (64 << 20) + " /dev/zero";
    assertThat(run("sh", "-c", atLimit).stdout().length()).isEqualTo(64 << 20);
    assertThatThrownBy(() -> run("sh", "-c", atLimit + "; echo >&2; sleep 600"))
        .hasMessageContaining("more than 64 MiB");
  }

  @Test
  void aProgramGetsItsOwnEnvironmentAndNothingFromWhatDetachesIt() throws Exception {
    ProcessBuilder env = new ProcessBuilder("env").redirectErrorStream(true);
    env.environment().clear();
    env.environment().putAll(Map.of("LC_ALL", "xx_YY.UTF-8", "PERL5OPT", "-MMissing"));
    assertThat(
            launch(env).inputReader(UTF_8).lines().filter(line -> !line.startsWith("WORKBENCH_")))
        .containsExactlyInAnyOrder("LC_ALL=xx_YY.UTF-8", "PERL5OPT=-MMissing");
  }

  @Test
  void aBackgroundChildThatKeepsThePipeDoesNotHoldUpTheResult() throws Exception {
    CommandResult result = run("sh", "-c", "sleep 600 & echo $! > pid; echo done");
    assertThat(result.output()).isEqualTo("done\n");
    assertThat(Processes.running(Processes.awaitPid(folder.resolve("pid")))).isTrue();
  }

  @Test
  void linesArriveWhileTheCommandRunsAndAnInterruptStopsTheWait() throws Exception {
    CompletableFuture<Object> outcome = new CompletableFuture<>();
    Thread thread =
        Thread.startVirtualThread(
            () -> {
              try {
                outcome.complete(run("sh", "-c", "echo ready; sleep 600"));
              } catch (IOException | InterruptedException e) {
                outcome.complete(e);
              }
            });
    assertThat(activity.take()).isEqualTo("ready");
    thread.interrupt();
    assertThat(outcome.get()).isInstanceOf(InterruptedException.class);
  }

  @Test
  void aProgramThatCannotStartIsNamed() {
    assertThatThrownBy(() -> run("no-such-program"))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("no-such-program");
    assertThatThrownBy(this::run).hasMessageContaining("name a program");
  }

  private CommandResult run(String... arguments) throws IOException, InterruptedException {
    return new ProcessCommands().run(List.of(arguments), folder, this);
  }

  @Override
  public String runId() {
    return "run";
  }

  @Override
  public String step() {
    return "step";
  }

  @Override
  public String idempotencyKey() {
    return "key";
  }

  @Override
  public void activity(String text) {
    activity.add(text);
  }

  @Override
  public void stderr(String text) {}

  @Override
  public Process launch(ProcessBuilder process) throws IOException {
    return group.launch(process);
  }

  @Override
  public Map<String, String> labels() {
    return Map.of();
  }
}
