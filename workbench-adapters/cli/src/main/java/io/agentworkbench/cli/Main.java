package io.agentworkbench.cli;

import io.agentworkbench.cli.internal.Cli;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.terminal.Shell;
import io.agentworkbench.internal.json.EventJson;
import io.agentworkbench.run.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The process around the command: its arguments, its signals and its exit code. */
public final class Main {
  private static final long GRACE_SECONDS = 30;

  private Main() {}

  public static void main(String[] arguments) {
    Thread.ofPlatform().name("workbench-warm-up").daemon().start(Main::warmUp);
    Shell shell = Shell.ofProcess();
    CompletableFuture<Integer> exit = new CompletableFuture<>();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> onShutdown(shell, exit)));
    exit.complete(Cli.run(shell, utf8(arguments)));
    System.exit(exit.join());
  }

  /**
   * Setting up Jackson takes as long as parsing the arguments, so another core does it meanwhile.
   */
  private static void warmUp() {
    List.of(
            Event.RunStarted.class,
            Event.StepStarted.class,
            Event.CallStarted.class,
            Event.CallFinished.class,
            Event.QuestionAsked.class,
            Event.RunStopped.class)
        .forEach(EventJson.MAPPER::readerFor);
  }

  /** After a signal, lets the command stop its agents and have the last word. */
  private static void onShutdown(Shell shell, CompletableFuture<Integer> exit) {
    if (!exit.isDone() && shell.interrupt()) {
      Runtime.getRuntime()
          .halt(exit.completeOnTimeout(Exit.CANCELLED, GRACE_SECONDS, TimeUnit.SECONDS).join());
    }
  }

  /** In the C locale Java loses what is not ASCII in its arguments, but Linux still has it. */
  private static List<String> utf8(String[] arguments) {
    if (Arrays.stream(arguments).noneMatch(argument -> argument.contains("\uFFFD"))) {
      return List.of(arguments);
    }
    try {
      List<String> all = List.of(Files.readString(Path.of("/proc/self/cmdline")).split("\0", -1));
      return all.subList(all.size() - 1 - arguments.length, all.size() - 1);
    } catch (IOException unavailable) {
      return List.of(arguments);
    }
  }
}
