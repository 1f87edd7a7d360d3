package io.agentworkbench.templates.report.internal;

import io.agentworkbench.StepKind;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A run's events, folded into its steps and laid on a clock that stands still while the run rests
 * or only waits for a person. Otherwise one night's wait would leave no room to draw the work.
 */
final class History {
  /** Where the clock stood still, and for how long. */
  record Pause(long at, long length, boolean forReply) {}

  final List<Pause> pauses = new ArrayList<>();
  final List<Event.QuestionAsked> questions = new ArrayList<>();
  final Map<String, Event.QuestionClosed.Cause> closed = new HashMap<>();
  final List<RunEvent> sessions = new ArrayList<>();

  /** In the order of the workflow. */
  final List<Step> steps;

  /** Those that no other step holds. */
  final List<Step> top = new ArrayList<>();

  private final Map<String, Step> byPath = new HashMap<>();
  private final Map<String, Attempt> latest = new HashMap<>();
  private final Set<String> working = new HashSet<>();
  private final Set<String> unanswered = new HashSet<>();
  private boolean stopped;
  private Instant time;
  private Duration clock = Duration.ZERO;
  private long sequence;

  History(PageData subject) {
    RunResult<?> run = subject.run();
    List<RunEvent> events = subject.events();
    int known = events.size();
    while (known > 1 && events.get(known - 1).time().isAfter(run.updated())) {
      known--;
    }
    time = events.getFirst().time();
    for (int i = 0; i < known; i++) {
      RunEvent entry = events.get(i);
      if (beginsSession(events, i)) {
        stop(RunStatus.SUSPENDED);
      }
      advance(entry.time());
      sequence = entry.sequence();
      apply(entry);
    }
    if (run.status() == RunStatus.RUNNING) {
      advance(subject.now());
      openSpans().forEach(span -> span.end = worked());
    } else {
      stop(RunStatus.SUSPENDED);
    }
    for (Failure failure : run.failures()) {
      // Those of a run that has since gone on are of its last stop, and may have been mended.
      step(failure.step())
          .filter(step -> step.status != RunStatus.RUNNING)
          .filter(step -> step.status != RunStatus.COMPLETED || !wentOn(run))
          .ifPresent(step -> step.failures.add(failure));
    }
    steps = top.stream().flatMap(Step::andInner).toList();
    Step.tellApart(steps.stream().filter(Step::isShown));
    CriticalPath.mark(steps, worked());
  }

  static boolean wentOn(RunResult<?> run) {
    return run.status() == RunStatus.RUNNING || run.status() == RunStatus.SUSPENDED;
  }

  /** The working time in milliseconds. */
  long worked() {
    return clock.toMillis();
  }

  Optional<Step> step(String path) {
    return Optional.ofNullable(byPath.get(path));
  }

  /** A step's name, leading to its row if it has one. */
  Object mention(String path) {
    return step(path).filter(Step::isShown).<Object>map(Step::link).orElse(StepPaths.display(path));
  }

  Stream<Attempt> attempts() {
    return steps.stream().flatMap(step -> step.attempts.stream());
  }

  /** A resume writes its retirements first, and after a crash nothing marks the end before them. */
  private static boolean beginsSession(List<RunEvent> events, int index) {
    int next = index;
    while (next < events.size() - 1 && events.get(next).event() instanceof Event.Retired) {
      next++;
    }
    return events.get(next).event() instanceof Event.RunResumed;
  }

  private void advance(Instant next) {
    if (!next.isAfter(time)) {
      return;
    }
    Duration gap = Duration.between(time, next);
    time = next;
    boolean asking = !unanswered.isEmpty();
    if (!stopped && !(asking && working.isEmpty())) {
      clock = clock.plus(gap);
    } else if (!pauses.isEmpty() && pauses.getLast().at == worked()) {
      Pause same = pauses.removeLast();
      pauses.add(new Pause(same.at, same.length + gap.toMillis(), same.forReply || asking));
    } else {
      pauses.add(new Pause(worked(), gap.toMillis(), asking));
    }
  }

  private void apply(RunEvent entry) {
    switch (entry.event()) {
      case Event.RunStarted start -> sessions.add(entry);
      case Event.RunResumed resume -> {
        sessions.add(entry);
        stopped = false;
      }
      case Event.RunStopped stop -> {
        sessions.add(entry);
        stop(stop.status() == RunStatus.CANCELLED ? stop.status() : RunStatus.SUSPENDED);
      }
      case Event.StepStarted start -> started(start);
      case Event.StepFinished end -> step(end.step()).ifPresent(it -> finish(it, end.status()));
      case Event.CallStarted call -> started(call);
      case Event.Activity line ->
          attempt(line.call()).ifPresent(it -> it.activity.add(line.text()));
      case Event.ToolStarted(ToolCall call) -> {
        working.add(call.id());
        note(call);
      }
      case Event.ToolFinished(ToolCall call) -> {
        working.remove(call.id());
        note(call);
      }
      case Event.CallFinished call -> {
        finished(call);
        step(call.step()).filter(Step::waits).ifPresent(step -> step.notes.add(entry));
      }
      case Event.WaitStarted(Wait wait) -> note(wait.step(), entry);
      case Event.AttemptRejected rejection ->
          attempt(rejection.call()).ifPresent(it -> it.rejection = Optional.of(rejection));
      case Event.Retired retired -> retired.calls().forEach(call -> retire(call, why(retired)));
      case Event.GateChecked checked -> note(checked.gate().step(), entry);
      case Event.ArtifactSaved saved -> note(saved.artifact().step(), entry);
      case Event.MessagePosted message -> note(message.step(), entry);
      case Event.QuestionAsked asked -> {
        questions.add(asked);
        unanswered.add(asked.question().id());
        note(asked.question().step(), entry);
      }
      case Event.QuestionAnswered answered -> unanswered.remove(answered.question());
      case Event.QuestionClosed closing -> {
        unanswered.remove(closing.question());
        closed.put(closing.question(), closing.cause());
      }
      default -> {}
    }
  }

  private void started(Event.StepStarted start) {
    Step step = byPath.get(start.step());
    if (step == null) {
      Step parent = StepPaths.parent(start.step()).flatMap(this::step).orElse(null);
      step = new Step(start, byPath.size() + 1, parent);
      byPath.put(step.path, step);
      if (parent == null) {
        top.add(step);
      }
    }
    step.status = RunStatus.RUNNING;
    step.spans.add(new Span(worked(), sequence));
  }

  private void finish(Step step, RunStatus status) {
    step.status = status;
    if (step.spans.getLast().open()) {
      step.spans.getLast().close(worked(), sequence);
    }
  }

  private void started(Event.CallStarted call) {
    retire(call.call(), "The step ran again.");
    Attempt attempt = new Attempt(call, new Span(worked(), sequence));
    Attempt earlier = latest.put(call.call(), attempt);
    if (earlier != null && earlier.span.open()) {
      earlier.span.close(worked(), sequence);
    }
    step(call.step()).ifPresent(step -> step.attempts.add(attempt));
    // A script's call stays open while the steps that it started wait.
    if (call.kind() != StepKind.SCRIPT) {
      working.add(call.call());
    }
  }

  private void finished(Event.CallFinished call) {
    working.remove(call.call());
    attempt(call.call())
        .filter(attempt -> attempt.finish.isEmpty())
        .ifPresent(
            attempt -> {
              attempt.finish = Optional.of(call);
              if (attempt.span.open()) {
                attempt.span.close(worked(), sequence);
              }
            });
  }

  private void retire(String call, String why) {
    attempt(call).ifPresent(it -> it.retirement = it.retirement.or(() -> Optional.of(why)));
  }

  private static String why(Event.Retired retired) {
    return switch (retired.cause()) {
      case RETRY -> "The run was resumed to try it again.";
      case FORCED, SIGNAL_REFUSED -> "A rerun was asked for.";
      case STALE -> "The workspace that it saw has been edited since.";
      case PASSED_OVER -> "The run no longer comes by it.";
    };
  }

  private void stop(RunStatus unfinished) {
    if (stopped) {
      return;
    }
    stopped = true;
    working.clear();
    openSpans().forEach(span -> span.close(worked(), sequence));
    byPath.values().stream()
        .filter(step -> step.status == RunStatus.RUNNING)
        .forEach(step -> step.status = unfinished);
  }

  private Stream<Span> openSpans() {
    return Stream.concat(
            byPath.values().stream().map(step -> step.spans.getLast()),
            latest.values().stream().map(attempt -> attempt.span))
        .filter(Span::open);
  }

  private Optional<Attempt> attempt(String call) {
    return Optional.ofNullable(latest.get(call));
  }

  private void note(ToolCall call) {
    attempt(call.call()).ifPresent(it -> it.toolCalls.put(call.id(), call));
  }

  private void note(String step, RunEvent entry) {
    step(step).ifPresent(found -> found.notes.add(entry));
  }
}
