package io.agentworkbench.benchmark;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.spi.RunStore;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Chains of 1,000 steps in memory, under JMH. A whole run is timed, from its input to its checked
 * output.
 */
@State(Scope.Thread)
public class Chains {
  private static final int STEPS = 1_000;
  private static final String OURS_PLAIN = "plain steps, Workbench";
  private static final String GRAPH_PLAIN = "plain steps, LangGraph4j";
  private static final String CHAIN_PLAIN = "plain steps, LangChain4j";
  private static final String OURS_AGENTS = "agent steps, Workbench";
  private static final String CHAIN_AGENTS = "agent steps, LangChain4j";

  @Param({OURS_PLAIN, GRAPH_PLAIN, CHAIN_PLAIN, OURS_AGENTS, CHAIN_AGENTS})
  public String contender = "";

  private int calls;
  private final RunStore store = RunStores.inMemory();
  private final Workbench workbench = Ours.engine(store, request -> answer()).build();
  private Callable<Object> chain = () -> "";
  private Object expected = "";

  static void run(Score score) throws RunnerException {
    OptionsBuilder options = new OptionsBuilder();
    options
        .include(Chains.class.getName())
        .mode(Mode.AverageTime)
        .timeUnit(TimeUnit.MICROSECONDS)
        .operationsPerInvocation(STEPS)
        .forks(score.quick ? 1 : 2)
        .warmupIterations(score.quick ? 4 : 6)
        .warmupTime(TimeValue.seconds(1))
        .measurementIterations(score.quick ? 2 : 4)
        .measurementTime(TimeValue.seconds(1))
        .jvmArgsAppend(
            Runtime.version().feature() < 23
                ? new String[0]
                : new String[] {"--sun-misc-unsafe-memory-access=allow"})
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT);
    Map<String, Double> micros = new TreeMap<>();
    new Runner(options.build())
        .run()
        .forEach(
            result ->
                micros.put(
                    result.getParams().getParam("contender"),
                    result.getPrimaryResult().getScore()));
    micros.forEach((name, time) -> score.figure(name, time, "us a step"));
    ToDoubleFunction<String> of = name -> requireNonNull(micros.get(name));
    score.ratio(
        "plain steps against the faster peer",
        of.applyAsDouble(OURS_PLAIN)
            / Math.min(of.applyAsDouble(GRAPH_PLAIN), of.applyAsDouble(CHAIN_PLAIN)),
        1);
    score.ratio(
        "agent steps against LangChain4j",
        of.applyAsDouble(OURS_AGENTS) / of.applyAsDouble(CHAIN_AGENTS),
        0.4);
  }

  @Setup
  public void define() throws Exception {
    expected = contender.startsWith("plain") ? STEPS : "answer " + STEPS;
    chain =
        switch (contender) {
          case OURS_PLAIN -> ours(Ours.plainChain(STEPS), 0);
          case GRAPH_PLAIN -> LangGraph.plainChain(STEPS, Optional.empty());
          case CHAIN_PLAIN -> LangChain.plainChain(STEPS);
          case OURS_AGENTS -> ours(Ours.agentChain(STEPS), "start");
          default -> LangChain.agentChain(STEPS, this::answer);
        };
  }

  @Benchmark
  public void chain() throws Exception {
    calls = 0;
    Score.require(expected, chain.call());
  }

  @TearDown(Level.Invocation)
  public void forgetRuns() {
    store.runs().forEach(store::delete);
  }

  private <I> Callable<Object> ours(Workflow<I, ?> workflow, I input) {
    return () -> workbench.run(workflow, input).output();
  }

  private String answer() {
    calls++;
    return "answer " + calls;
  }
}
