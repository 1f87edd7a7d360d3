package io.agentworkbench.templates.report.internal;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.agentworkbench.StepKind;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A step that the run has reached, over all its sessions. */
final class Step {
  private record Segment(String text, boolean item) {}

  final String path;
  final String id;
  final StepKind kind;
  final Optional<String> phase;
  final String name;

  /** The parts of the path that leads to it, as people read them. */
  private final List<Segment> way;

  /** As much of that path as tells it from other steps of its name. */
  String place = "";

  /** The steps inside it, by item, fork or round. */
  final Map<String, List<Step>> scopes = new LinkedHashMap<>();

  final List<Span> spans = new ArrayList<>();
  final List<Attempt> attempts = new ArrayList<>();
  final List<Failure> failures = new ArrayList<>();

  /** Its gate checks, questions, artifacts and messages. */
  final List<RunEvent> notes = new ArrayList<>();

  RunStatus status = RunStatus.RUNNING;

  Step(Event.StepStarted started, int number, @Nullable Step parent) {
    path = started.step();
    id = "step-" + number;
    kind = started.kind();
    int slash = path.lastIndexOf('/');
    String own = StepPaths.display(path.substring(slash + 1));
    if (parent == null) {
      phase = started.phase();
      name = own;
      way = List.of();
    } else {
      String scope = path.substring(parent.path.length(), slash);
      parent.scopes.computeIfAbsent(scope, any -> new ArrayList<>()).add(this);
      phase = started.phase().or(() -> parent.phase);
      // A script's call is known by its label, since its scope is named by a hash.
      boolean scripted = parent.kind == StepKind.SCRIPT;
      name = scripted ? started.label().filter(label -> !label.isBlank()).orElse(own) : own;
      String text = parent.name + (scripted ? "" : StepPaths.display(scope));
      var last = new Segment(text, parent.kind == StepKind.PIPELINE);
      way = Stream.concat(parent.way.stream(), Stream.of(last)).toList();
    }
  }

  /** Gives each step its place: its items, and what it does not share with all its namesakes. */
  static void tellApart(Stream<Step> steps) {
    for (List<Step> namesakes : steps.collect(Collectors.groupingBy(it -> it.name)).values()) {
      Set<Segment> shared = new HashSet<>(namesakes.getFirst().way);
      namesakes.forEach(step -> shared.retainAll(step.way));
      for (Step step : namesakes) {
        step.place =
            step.way.stream()
                .filter(segment -> segment.item || !shared.contains(segment))
                .map(Segment::text)
                .collect(joining("/"));
      }
    }
  }

  /** Whether it does work of its own, as opposed to holding other steps. */
  boolean isLeaf() {
    return scopes.isEmpty();
  }

  /**
   * Whether it has a row. One that only holds others, was passed over or keeps a document current
   * has nothing to show, unless it went wrong.
   */
  boolean isShown() {
    if (failures.stream().anyMatch(failure -> failure.kind() != Failure.Kind.ITEMS)) {
      return true;
    }
    return switch (kind) {
      case WHEN,
          BRANCH,
          LOOP,
          GROUP,
          ATTEMPT,
          PARALLEL,
          PIPELINE,
          CALL,
          REPORT,
          BLOCK_IF,
          TOLERATE ->
          isLeaf() && status != RunStatus.COMPLETED;
      default -> true;
    };
  }

  /** Whether it ended badly, or only after something went wrong. */
  boolean isTroubled() {
    return status == RunStatus.FAILED
        || status == RunStatus.BLOCKED
        || !failures.isEmpty()
        || attempts.stream()
            .map(attempt -> attempt.outcome().tone())
            .anyMatch(tone -> tone == Tone.WARN || tone == Tone.BAD);
  }

  /** Whether it has this mark, by which the timeline is filtered. */
  boolean is(String mark) {
    return switch (mark) {
      case "agent" -> kind == StepKind.AGENT;
      case "critical" -> isCritical();
      default -> isTroubled();
    };
  }

  /** Its names, and what it was told, did and gave. */
  Stream<String> texts() {
    return Streams.concat(
        Stream.of(name, StepPaths.display(path)),
        failures.stream().map(Failure::message),
        attempts.stream()
            .flatMap(
                it ->
                    Streams.concat(
                        it.start.prompt().stream(),
                        it.activity.stream(),
                        Stream.of(it.start.request(), it.value()).map(Object::toString))));
  }

  /** When it was at work: in its calls, which leaves out the wait for a free agent. */
  List<Span> work() {
    return isLeaf() && (kind == StepKind.AGENT || !attempts.isEmpty())
        ? attempts.stream().map(attempt -> attempt.span).toList()
        : spans;
  }

  long worked() {
    return work().stream().mapToLong(Span::length).sum();
  }

  Stream<Span> critical() {
    return work().stream().filter(span -> span.critical);
  }

  /** How much of the critical path is its own. */
  long held() {
    return critical().mapToLong(Span::length).sum();
  }

  boolean isCritical() {
    return critical().findAny().isPresent();
  }

  /** Whether it has begun, and still waits for a free agent. */
  boolean isQueued() {
    return status == RunStatus.RUNNING && work().isEmpty();
  }

  /** This step and all inside it, with the steps of one item or round together. */
  Stream<Step> andInner() {
    return Stream.concat(
        Stream.of(this), scopes.values().stream().flatMap(List::stream).flatMap(Step::andInner));
  }

  String title() {
    return place.isEmpty() ? name : name + " in " + place;
  }

  Html link() {
    return Html.link(id, title());
  }

  /** Whether its result is a time, a signal or a winner, which it has without an attempt. */
  boolean waits() {
    return kind == StepKind.SLEEP || kind == StepKind.SIGNAL || kind == StepKind.RACE;
  }
}
