package io.agentworkbench.opentelemetry;

import io.agentworkbench.internal.text.Labels;
import io.agentworkbench.opentelemetry.internal.RunTrace;
import io.agentworkbench.opentelemetry.internal.Spans;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.spi.ContextCarrier;
import io.agentworkbench.spi.RunListener;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Turns runs into spans: one each time a run starts or resumes, and below it one for each phase,
 * step and attempt. Give it to the engine twice, as a listener and as a context carrier:
 *
 * <pre>{@code
 * Tracing tracing = Tracing.of(openTelemetry);
 * Workbench workbench = Workbench.builder().listener(tracing).context(tracing).build();
 * }</pre>
 *
 * <p>A run's span is a child of the span that was current where the run was started (see {@link
 * ContextCarrier}), and that context is current in every thread of the run. All of a run's spans
 * have ended once it ends or rests, and nothing of it is kept.
 *
 * <p>It is thread-safe. Use one for each run store, and pass it all of a run's events.
 *
 * <p>The spans, each with what it stands for and its attributes:
 *
 * <ul>
 *   <li>{@code invoke_workflow NAME}: a run, until it ends or rests; {@code gen_ai.operation.name},
 *       {@code gen_ai.workflow.name} (also as {@code gen_ai.agent.name}), {@code
 *       workbench.workflow.version}, {@code workbench.run.resumed}, {@code .dry}, {@code .failures}
 *   <li>{@code phase TITLE}: a phase; inside items and forks, one for each; {@code workbench.phase}
 *   <li>{@code KIND ID}: a step; {@code workbench.step.path} (with item keys and rounds), {@code
 *       workbench.step.kind}
 *   <li>{@code invoke_agent ROLE}: an attempt, a repair, a critic, or a repeat after a fault;
 *       {@code gen_ai.operation.name}, {@code .agent.name}, {@code .provider.name}, {@code
 *       .request.model}, {@code .response.model}, {@code .conversation.id}, {@code .output.type},
 *       {@code .usage.input_tokens}, {@code .usage.output_tokens}; {@code workbench.cost.usd},
 *       {@code .runtime}, {@code .call.id}, {@code .call.repeat}
 *   <li>{@code execute_tool NAME}: an action or a host's tool; {@code gen_ai.operation.name},
 *       {@code gen_ai.tool.name}, {@code gen_ai.tool.call.id}; for an agent's call of one, {@code
 *       workbench.tool.status}
 *   <li>{@code exec PROGRAM}: a command or a check; {@code process.executable.name}, {@code
 *       process.exit.code}
 * </ul>
 *
 * <p>Every span has the run's labels, each as {@code workbench.label.NAME}.
 *
 * <p>Usage is on attempts alone, so a sum counts nothing twice, and it is left out where the
 * runtime did not report it. The provider is the maker of the model's family, or else the runtime's
 * name. A gate's rules, questions, replies and saved artifacts are span events.
 *
 * <p>{@code FAILED} and {@code BLOCKED} spans are errors, and so is a discarded attempt. {@code
 * error.type} is the {@code Failure.Kind} where that is known, and otherwise the status.
 */
public final class Tracing implements RunListener, ContextCarrier {
  /** The event that an open trace expects next. */
  private record Position(String runId, long sequence) {}

  private final Tracer tracer;
  private final boolean content;

  // Not by run alone: a slow exporter may still be at one session when the next one begins.
  private final Map<Position, RunTrace> open = new ConcurrentHashMap<>();

  private Tracing(Tracer tracer, boolean content) {
    this.tracer = tracer;
    this.content = content;
  }

  /** Records names, times, statuses and usage, and no text from users, files or agents. */
  public static Tracing of(OpenTelemetry openTelemetry) {
    return new Tracing(openTelemetry.getTracer("io.agentworkbench"), false);
  }

  /**
   * A copy that also records prompts, answers, arguments, results, questions, evidence and the
   * messages of failures, each cut at 32,768 characters. They hold whatever the agents saw.
   */
  public Tracing withContent() {
    return new Tracing(tracer, true);
  }

  @Override
  public Runnable wrap(Runnable task) {
    return Context.current().wrap(task);
  }

  @Override
  public void onEvent(RunEvent entry) {
    RunTrace trace = open.remove(new Position(entry.runId(), entry.sequence()));
    Event event = entry.event();
    boolean stops = event instanceof Event.RunStopped;
    if (event instanceof Event.RunStarted
        || event instanceof Event.RunResumed
        // A run that is cancelled while it rests stops without having been resumed.
        || (trace == null && stops)) {
      if (trace != null) {
        trace.abandon();
      }
      Map<String, String> labels =
          switch (event) {
            case Event.RunStarted run -> run.labels();
            case Event.RunResumed run -> run.labels();
            default -> Map.of();
          };
      trace = new RunTrace(new Spans(tracer, entry.runId(), Labels.given(labels), content), entry);
    }
    if (trace != null) {
      try {
        trace.accept(entry);
      } finally {
        if (!stops) {
          open.put(new Position(entry.runId(), entry.sequence() + 1), trace);
        }
      }
    }
  }

  /** How many runs it holds anything of. */
  int openRuns() {
    return open.size();
  }
}
