package io.agentworkbench.cli.internal.terminal;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Judgement;
import io.agentworkbench.Reply;
import io.agentworkbench.StepKind;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.GateResult;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.Signal;
import io.agentworkbench.run.Spend;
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
import java.util.function.Function;

/** Tells a run's events in words, in order. Not thread-safe. */
public final class EventLines {
  private static final int WIDTH = 300;
  private static final int MESSAGE_LINES = 100;
  private static final Set<StepKind> WORK =
      Set.of(StepKind.AGENT, StepKind.COMMAND, StepKind.TASK, StepKind.TOOL);

  private static final Set<StepKind> CHATTERING =
      Set.of(StepKind.AGENT, StepKind.COMMAND, StepKind.TASK);

  /** What a line is about, which decides where it is shown and how it looks. */
  public enum Tone {
    HEADING,
    STARTED,
    GOOD,
    BAD,
    NOTICE,
    /** Only for the log. */
    DETAIL
  }

  /** One line of safe text. */
  public record Line(Tone tone, String text) {}

  private record Begun(String step, StepKind kind, Instant time, Set<String> told) {}

  private final Set<String> phases = new HashSet<>();
  private final Set<String> races = new HashSet<>();
  private final Map<String, String> labels = new HashMap<>();
  private final Map<String, Begun> calls = new HashMap<>();

  private Function<String, Optional<String>> names = Optional::of;
  private Optional<String> heldPhase = Optional.empty();
  private boolean resumed;
  private boolean dryRun;

  void nameSteps(Function<String, Optional<String>> given) {
    names = given;
  }

  public List<Line> of(RunEvent entry) {
    resumed |= entry.event() instanceof Event.RunResumed;
    List<Line> lines = tell(entry);
    if (heldPhase.isEmpty() || lines.stream().allMatch(line -> line.tone == Tone.DETAIL)) {
      return lines;
    }
    List<Line> headed = new ArrayList<>(heading(heldPhase));
    headed.addAll(lines);
    heldPhase = Optional.empty();
    return headed;
  }

  private List<Line> heading(Optional<String> phase) {
    return phase.filter(phases::add).map(it -> line(Tone.HEADING, it)).orElse(List.of());
  }

  private List<Line> tell(RunEvent entry) {
    dryRun |= entry.event() instanceof Event.RunStarted start && start.dryRun();
    return switch (entry.event()) {
      case Event.RunStarted run ->
          line(
              Tone.NOTICE,
              "%s %s of %s"
                  .formatted(run.dryRun() ? "Dry run" : "Run", entry.runId(), run.workflow()));
      case Event.RunResumed run -> line(Tone.NOTICE, "Run " + entry.runId() + " goes on");
      case Event.RunStopped run -> stopped(run);
      case Event.StepStarted step -> started(step);
      case Event.CallStarted call -> started(call, entry.time());
      case Event.Activity activity -> activity(activity);
      case Event.CallFinished call -> finished(call, entry.time());
      case Event.ToolFinished(ToolCall call) ->
          line(
              call.succeeded() ? Tone.GOOD : Tone.NOTICE,
              call.step(),
              "tool "
                  + call.tool()
                  + " "
                  + (call.succeeded()
                      ? PlainText.words(call.status())
                      : "gave an error: " + call.result()));
      case Event.CallPostponed call ->
          line(
              call.waits() ? Tone.NOTICE : Tone.DETAIL,
              call.step(),
              "put off for "
                  + Text.duration(Duration.between(entry.time(), call.until()))
                  + ", until "
                  + Text.time(call.until()));
      case Event.AttemptRejected attempt ->
          line(
              Tone.BAD,
              attempt.step(),
              (attempt.retried() ? "rejected, trying again: " : "rejected: ") + attempt.reason());
      case Event.GateChecked checked -> gate(checked.gate());
      case Event.ArtifactSaved saved -> line(Tone.DETAIL, "Saved " + saved.artifact().path());
      case Event.MessagePosted message -> message(message);
      case Event.QuestionAsked asked ->
          line(Tone.STARTED, asked.question().step(), "asks: " + asked.question().text());
      case Event.QuestionAnswered answered ->
          line(
              Tone.GOOD,
              "Question %s: %s by %s"
                  .formatted(answered.question(), verb(answered.reply()), answered.reply().by()));
      case Event.QuestionClosed closed -> closed(closed);
      case Event.NoteAdded note ->
          line(Tone.NOTICE, "Note %d from %s: %s".formatted(note.number(), note.by(), note.text()));
      case Event.WaitStarted(Wait wait) -> line(Tone.NOTICE, wait.step(), words(wait));
      case Event.WaitWithdrawn(String step) -> line(Tone.DETAIL, step, "no longer waits");
      case Event.SignalReceived(Signal signal) ->
          line(Tone.GOOD, "Signal " + signal.name() + ": " + signal.value());
      case Event.Retired retired when retired.cause() == Event.Retired.Cause.STALE ->
          line(
              Tone.NOTICE,
              "The workspace was edited, so these run again: "
                  + retired.calls().stream().map(Text::step).collect(joining(", ")));
      default -> List.of();
    };
  }

  /** What a person did, as in "approved by Ada". */
  public static String verb(Reply reply) {
    return reply.kind() == Reply.Kind.VALUE ? "answered" : PlainText.words(reply.kind());
  }

  /** What a step waits for, to follow its name. */
  public static String words(Wait wait) {
    return wait.signal()
        .map(name -> "waits for the signal " + Text.line(name, 100))
        .orElseGet(() -> "sleeps until " + Text.time(wait.until().orElseThrow()));
  }

  static boolean isWork(StepKind kind) {
    return WORK.contains(kind);
  }

  /** A step's path or, since the path of a script's call is a hash, what the script called it. */
  String name(String step) {
    String label = labels.get(step);
    return label == null ? Text.step(names.apply(step).orElse(step)) : Text.line(label, 60);
  }

  private List<Line> stopped(Event.RunStopped run) {
    List<Line> lines = new ArrayList<>(line(Tone.DETAIL, "Stopped: " + run.status()));
    run.failures().forEach(failure -> lines.addAll(line(Tone.DETAIL, failure.toString())));
    return lines;
  }

  private List<Line> started(Event.StepStarted step) {
    if (step.kind() == StepKind.RACE) {
      races.add(step.step());
    }
    step.label().ifPresent(label -> labels.put(step.step(), label));
    if (!resumed) {
      return heading(step.phase());
    }
    // A resume walks through finished phases, which get no heading unless there is news in them.
    heldPhase = step.phase();
    return List.of();
  }

  private List<Line> started(Event.CallStarted call, Instant time) {
    calls.put(call.call(), new Begun(call.step(), call.kind(), time, new HashSet<>()));
    return isWork(call.kind())
        ? line(Tone.STARTED, call.step(), call.repeat() ? "started again" : "started")
        : List.of();
  }

  /** What a script logs is meant for the user; what agents and programs chatter is not. */
  private List<Line> activity(Event.Activity activity) {
    Begun call = calls.get(activity.call());
    if (call != null) {
      call.told().add(activity.text());
    }
    boolean chatter = call != null && CHATTERING.contains(call.kind());
    return line(
        chatter ? Tone.DETAIL : Tone.NOTICE,
        call == null ? StepPaths.plain(activity.call()) : call.step(),
        activity.text());
  }

  private List<Line> finished(Event.CallFinished call, Instant time) {
    if (races.remove(call.call())) {
      return line(Tone.NOTICE, call.step(), call.value().asText() + " came first");
    }
    Begun begun = calls.remove(call.call());
    if (begun == null || !isWork(begun.kind())) {
      return List.of();
    }
    String took = Text.duration(Duration.between(begun.time(), time));
    int exit = begun.kind() == StepKind.COMMAND ? call.value().path("exitCode").asInt() : 0;
    List<Line> lines = new ArrayList<>();
    if (call.ending() == Event.Ending.INTERRUPTED) {
      lines.addAll(line(Tone.BAD, call.step(), "interrupted after " + took));
    } else if (call.failure().isPresent()) {
      lines.addAll(line(Tone.BAD, call.step(), "failed: " + call.failure().get().message()));
    } else if (exit != 0) {
      lines.addAll(line(Tone.BAD, call.step(), "exit code " + exit + " after " + took));
    } else {
      String facts = call.agent().map(EventLines::facts).orElse("");
      lines.addAll(line(Tone.GOOD, call.step(), "done in " + took + facts));
    }
    for (String tool : call.agent().map(AgentCall::refusedTools).orElse(List.of())) {
      lines.addAll(line(Tone.NOTICE, call.step(), "was refused a tool: " + tool));
    }
    if (call.breach().isPresent()) {
      String paths = String.join(", ", call.breach().get().paths());
      lines.addAll(line(Tone.BAD, call.step(), "changed where it may not write: " + paths));
    }
    call.stderr()
        .lines()
        .filter(text -> !begun.told().contains(text.strip()))
        .forEach(text -> lines.addAll(line(Tone.DETAIL, call.step(), text)));
    return lines;
  }

  /** A message of several lines, such as a plan, keeps them. The margin tells them from events. */
  private List<Line> message(Event.MessagePosted message) {
    List<String> all = message.text().strip().lines().filter(text -> !text.isBlank()).toList();
    List<Line> lines =
        new ArrayList<>(line(Tone.NOTICE, message.step(), all.isEmpty() ? "" : all.getFirst()));
    Tone tone = lines.getFirst().tone();
    all.stream()
        .skip(1)
        .limit(MESSAGE_LINES)
        .forEach(text -> lines.add(new Line(tone, "  | " + Text.line(text, WIDTH))));
    if (all.size() > MESSAGE_LINES + 1) {
      lines.add(
          new Line(
              tone, "  ... and " + PlainText.count(all.size() - 1L - MESSAGE_LINES, "more line")));
    }
    return lines;
  }

  private static String facts(AgentCall call) {
    Spend spend = Spend.none().plus(call.usage());
    return call.model().map(model -> ", " + model).orElse("")
        + (spend.tokens() > 0 ? ", " + Text.tokens(spend) + " tokens" : "")
        + (spend.costUsd().signum() > 0 ? ", " + Text.cost(spend) : "");
  }

  private List<Line> gate(GateResult gate) {
    if (dryRun
        && gate.rules().stream()
            .allMatch(rule -> rule.judgement().status() == Judgement.Status.UNCHECKED)) {
      return line(Tone.NOTICE, gate.step(), "not judged");
    }
    String unmet =
        gate.rules().stream()
            .filter(rule -> !rule.judgement().passed())
            .map(GateResult.Rule::name)
            .collect(joining("; "));
    return gate.open()
        ? line(
            Tone.GOOD,
            gate.step(),
            "open, "
                + PlainText.count(
                    gate.rules().stream().filter(rule -> rule.judgement().applies()).count(),
                    "rule")
                + " met")
        : line(Tone.BAD, gate.step(), "closed, not met: " + unmet);
  }

  private static List<Line> closed(Event.QuestionClosed closed) {
    String why =
        switch (closed.cause()) {
          case LAPSED -> "lapsed, because the workspace has changed since it was asked";
          case EXPIRED -> "expired";
          case WITHDRAWN -> "is no longer asked";
        };
    return line(Tone.NOTICE, "Question " + closed.question() + " " + why);
  }

  private List<Line> line(Tone tone, String step, String text) {
    if (step.isEmpty()) {
      return line(tone, text);
    }
    boolean minor = tone != Tone.BAD && names.apply(step).isEmpty();
    return line(minor ? Tone.DETAIL : tone, name(step) + ": " + text);
  }

  private static List<Line> line(Tone tone, String text) {
    return List.of(
        new Line(tone, Text.line(text, tone == Tone.DETAIL ? Integer.MAX_VALUE : WIDTH)));
  }
}
