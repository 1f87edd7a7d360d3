package io.agentworkbench.spring.internal.observe;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.agentworkbench.StepKind;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.spi.RunListener;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.springframework.beans.factory.ObjectProvider;

/**
 * Counts what this instance does. Tags hold only enums and the names of beans: run ids, steps,
 * labels and what a model calls itself have no bound.
 */
public final class RunMetrics implements RunListener {
  private record Begun(StepKind kind, Instant time) {}

  private record Run(MeterRegistry meters, Tags tags, Map<String, Begun> calls) {
    /** Not as Tags, since Boot 3's Micrometer lacks the overloads for that type. */
    Iterable<Tag> with(String... more) {
      return tags.and(more);
    }
  }

  private final ObjectProvider<MeterRegistry> registry;
  private final Set<String> workflows;

  // A run that another instance takes over never stops here.
  private final Cache<String, Run> driven =
      CacheBuilder.newBuilder().expireAfterAccess(Duration.ofDays(1)).build();

  public RunMetrics(ObjectProvider<MeterRegistry> registry, List<Workflow<?, ?>> workflows) {
    this.registry = registry;
    this.workflows = workflows.stream().map(Workflow::name).collect(Collectors.toSet());
  }

  @Override
  public void onEvent(RunEvent entry) {
    if (entry.event() instanceof Event.RunStarted started) {
      follow(entry.runId(), started.workflow());
    } else if (entry.event() instanceof Event.RunResumed resumed) {
      follow(entry.runId(), resumed.workflow());
    } else if (entry.event() instanceof Event.RunStopped
        && driven.getIfPresent(entry.runId()) == null) {
      // A resting run that is cancelled does not resume first.
      follow(entry.runId(), "");
    }
    Run run = driven.getIfPresent(entry.runId());
    if (run == null) {
      return;
    }
    switch (entry.event()) {
      case Event.RunStarted unused -> count(run, "runs.started", 1);
      case Event.RunStopped stopped -> {
        count(run, "runs.stopped", 1, "status", word(stopped.status()));
        driven.invalidate(entry.runId());
      }
      case Event.QuestionAsked unused -> count(run, "questions", 1);
      case Event.CallStarted call ->
          run.calls.put(call.call(), new Begun(call.kind(), entry.time()));
      case Event.CallFinished call -> finished(run, call, entry.time());
      default -> {}
    }
  }

  private void follow(String runId, String workflow) {
    Tags tags = Tags.of("workflow", workflows.contains(workflow) ? workflow : "other");
    registry.ifUnique(
        meters -> driven.put(runId, new Run(meters, tags, new ConcurrentHashMap<>())));
  }

  private static void finished(Run run, Event.CallFinished call, Instant time) {
    Begun begun = run.calls.remove(call.call());
    if (begun != null) {
      String outcome =
          call.ending() != Event.Ending.SETTLED
              ? word(call.ending())
              : call.failure().isPresent() ? "failed" : "succeeded";
      run.meters
          .timer("workbench.calls", run.with("kind", word(begun.kind), "outcome", outcome))
          .record(Duration.between(begun.time, time));
    }
    call.agent().ifPresent(agent -> spent(run, agent));
  }

  private static void spent(Run run, AgentCall agent) {
    String runtime = agent.route().runtime().orElse("other");
    Usage usage = agent.usage();
    usage
        .inputTokens()
        .ifPresent(n -> count(run, "tokens", (double) n, "runtime", runtime, "type", "input"));
    usage
        .outputTokens()
        .ifPresent(n -> count(run, "tokens", (double) n, "runtime", runtime, "type", "output"));
    usage.costUsd().ifPresent(usd -> count(run, "cost.usd", usd.doubleValue(), "runtime", runtime));
  }

  private static void count(Run run, String name, double amount, String... tags) {
    run.meters.counter("workbench." + name, run.with(tags)).increment(amount);
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
