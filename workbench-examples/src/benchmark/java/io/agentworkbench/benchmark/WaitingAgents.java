package io.agentworkbench.benchmark;

import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * 100,000 agents that are all inside their calls at one moment, in a JVM of its own with a 1 GB
 * heap.
 */
final class WaitingAgents {
  private static final int AGENTS = 100_000;

  private WaitingAgents() {}

  static void run(Score score) throws Exception {
    score.target(
        "100,000 agents wait at once in a 1 GB heap",
        score.passesInHeap(1024, WaitingAgents.class));
  }

  public static void main(String[] arguments) {
    Score score = new Score(false, Path.of(arguments[0]));
    AtomicInteger arrived = new AtomicInteger();
    CountDownLatch all = new CountDownLatch(1);
    Ours.Model model =
        request -> {
          if (arrived.incrementAndGet() == AGENTS) {
            System.gc();
            score.figure(
                "heap in use while all wait",
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6,
                "MB");
            all.countDown();
          }
          all.await();
          return "done";
        };
    try (Workbench workbench = Ours.engine(RunStores.journal(score.folder), model).build()) {
      Score.require(AGENTS, workbench.run(Ours.FAN_OUT, AGENTS).output());
    }
  }
}
