package io.agentworkbench.benchmark;

import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** 10,000 agents of 100 ms at once. */
final class FanOut {
  private static final int AGENTS = 10_000;
  private static final Duration CALL = Duration.ofMillis(100);

  private FanOut() {}

  static void run(Score score) throws Exception {
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
        Workbench memory = Ours.engine(RunStores.inMemory(), request -> model()).build();
        Workbench disk =
            Ours.engine(RunStores.journal(score.newFolder()), request -> model()).build()) {
      List<Callable<String>> calls = Collections.nCopies(AGENTS, FanOut::model);
      double[] ours =
          score.medians(
              16,
              11,
              () -> Score.timed(AGENTS, () -> threads.invokeAll(calls).size()),
              () -> Ours.timed(memory, Ours.FAN_OUT, AGENTS, AGENTS),
              () -> Ours.timed(disk, Ours.FAN_OUT, AGENTS, AGENTS));
      Callable<Object> graph = LangGraph.fanOut(AGENTS, FanOut::model, threads);
      Callable<Object> chain = LangChain.fanOut(AGENTS, FanOut::model, threads);
      double[] peers =
          score.medians(16, 11, () -> Score.timed(AGENTS, graph), () -> Score.timed(AGENTS, chain));
      score.figure("bare virtual threads", ours[0], "ms");
      score.figure("Workbench, in memory", ours[1], "ms");
      score.figure("Workbench, journal on disk", ours[2], "ms");
      score.figure("LangGraph4j, in memory", peers[0], "ms");
      score.figure("LangChain4j, in memory", peers[1], "ms");
      score.ratio("fan-out in memory against bare threads", ours[1] / ours[0], 1.3);
      score.ratio("fan-out on disk against bare threads", ours[2] / ours[0], 2.5);
    }
  }

  private static String model() {
    Uninterruptibles.sleepUninterruptibly(CALL);
    return "done";
  }
}
