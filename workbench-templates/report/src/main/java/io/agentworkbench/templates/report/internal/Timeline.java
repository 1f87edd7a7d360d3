package io.agentworkbench.templates.report.internal;

import static io.agentworkbench.templates.report.internal.Html.tag;

import io.agentworkbench.StepKind;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The steps by phase, each a row with its bars that opens on what it did. */
final class Timeline {
  /** A browser lays out only what is open, so long lists are folded in groups of this many. */
  private static final int GROUP = 100;

  private final History history;
  private final StepDetails details;
  private final Axis axis;
  private final List<Step> shown;

  private final Optional<Live> live;

  /** Those that a served page's search and filters leave. A saved page filters in the browser. */
  private final List<Step> listed;

  Timeline(History history, StepDetails details, Optional<Live> live) {
    this.live = live;
    this.history = history;
    this.details = details;
    axis = new Axis(history);
    shown = history.steps.stream().filter(Step::isShown).toList();
    listed = live.filter(Live::filters).map(it -> matching(shown, it)).orElse(shown);
  }

  private static List<Step> matching(List<Step> steps, Live live) {
    String words = live.search().toLowerCase(Locale.ROOT);
    // Thousands of prompts may share one long part.
    Map<String, Boolean> known = new HashMap<>();
    Predicate<String> mentions =
        text -> known.computeIfAbsent(text, it -> it.toLowerCase(Locale.ROOT).contains(words));
    return steps.stream()
        .filter(step -> live.only().stream().allMatch(step::is) && step.texts().anyMatch(mentions))
        .toList();
  }

  Html section() {
    Html section = Html.section("timeline", "Timeline");
    if (shown.isEmpty() && live.isEmpty()) {
      return section.add(tag("p.quiet", "No step has begun."));
    }
    Map<String, List<Step>> phases = new LinkedHashMap<>();
    listed.forEach(step -> phases.computeIfAbsent(phase(step), any -> new ArrayList<>()).add(step));
    Html rows =
        tag("div.card.rows", tag("div.row.ruler", tag("span.who", "Step"), axis.ruler()))
            .with("style", axis.grid());
    phases.forEach(
        (name, steps) ->
            rows.add(
                fill(
                    group(
                        "phase",
                        phases.size() == 1 && name.equals("No phase") ? "Steps" : name,
                        steps),
                    "phase-" + steps.getFirst().id,
                    listed.size() <= 3 * GROUP || steps.size() > GROUP,
                    steps,
                    () -> members(steps))));
    return section.add(criticalPath(), controls(), rows, legend());
  }

  static String phase(Step step) {
    return step.phase.filter(name -> !name.isBlank()).orElse("No phase");
  }

  private List<Html> members(List<Step> steps) {
    if (steps.size() <= GROUP) {
      return steps.stream().map(this::row).toList();
    }
    List<Html> groups = new ArrayList<>();
    for (int from = 0; from < steps.size(); from += GROUP) {
      List<Step> part = steps.subList(from, Math.min(from + GROUP, steps.size()));
      String range = Formats.number(from + 1L) + " to " + Formats.number((long) from + part.size());
      groups.add(
          fill(
              group("group", range, part),
              "from-" + part.getFirst().id,
              live.isPresent() && live.get().filters() && listed.size() <= 3 * GROUP,
              part,
              () -> part.stream().map(this::row)));
    }
    return groups;
  }

  private Html fill(Html fold, String key, boolean open, List<Step> steps, Supplier<?> rows) {
    if (live.isEmpty()) {
      return fold.flag("open", open).add(rows.get());
    }
    Set<String> opened = live.get().open();
    return Live.lazy(
        fold.with("id", key),
        key,
        open || opened.contains(key) || steps.stream().anyMatch(step -> opened.contains(step.id)),
        rows);
  }

  private Html group(String kind, String title, List<Step> steps) {
    Optional<Html> worst =
        Stream.of(RunStatus.FAILED, RunStatus.BLOCKED, RunStatus.WAITING, RunStatus.RUNNING)
            .flatMap(status -> tally(steps, status).stream())
            .findFirst();
    List<Step> leaves = steps.stream().filter(Step::isLeaf).toList();
    List<Span> work = leaves.stream().flatMap(step -> step.work().stream()).toList();
    Stream<Span> critical = leaves.stream().flatMap(Step::critical);
    return tag(
        "details." + kind,
        tag(
            "summary.row",
            tag(
                "span.who",
                tag("b", title),
                tag(
                    "small",
                    kind.equals("phase")
                        ? PlainText.count(steps.size(), "step")
                        : "from " + steps.getFirst().title()),
                worst),
            tag("span.track", axis.cover("bar", work.stream()), axis.cover("bar.hot", critical)),
            tag("span.took", work.isEmpty() ? "" : Formats.time(Axis.covered(work.stream())))));
  }

  private static Optional<Html> tally(List<Step> steps, RunStatus status) {
    long count =
        steps.stream()
            .filter(step -> step.isLeaf() && !step.isQueued() && step.status == status)
            .count();
    return count == 0
        ? Optional.empty()
        : Optional.of(
            Html.pill(Tone.of(status), Formats.number(count) + " " + PlainText.words(status)));
  }

  private Html row(Step step) {
    String kind = PlainText.words(step.kind);
    Html who =
        tag("span.who." + Tone.of(step.status).css())
            .with("title", StepPaths.display(step.path))
            .add(
                tag("b", step.name),
                tag("span.place", message(step).orElse(step.place)),
                remark(step),
                tag(
                    "small.role",
                    step.attempts.stream().findFirst().flatMap(Attempt::role).orElse(kind)));

    Html row =
        tag("details.step", tag("summary.row", who, track(step), took(step))).with("id", step.id);
    Stream.of("agent", "critical", "trouble")
        .forEach(mark -> row.flag("data-" + mark, step.is(mark)));
    return live.map(it -> it.lazy(row, step.id, () -> details.of(step)))
        .orElseGet(() -> row.add(details.of(step)));
  }

  private static Optional<String> message(Step step) {
    if (step.kind == StepKind.RACE
        && !step.notes.isEmpty()
        && step.notes.getLast().event() instanceof Event.CallFinished end) {
      return Optional.of("won by " + Formats.gist(end.value().asText(), 100));
    }
    return step.kind == StepKind.NOTIFY
            && !step.notes.isEmpty()
            && step.notes.getLast().event() instanceof Event.MessagePosted posted
        ? Optional.of(Formats.gist(posted.text(), 100))
        : Optional.empty();
  }

  private static Html took(Step step) {
    // The clock stands still while the run only waits, so that time would mislead.
    boolean asks = step.kind == StepKind.ASK || step.kind == StepKind.APPROVAL || step.waits();
    return tag("span.took", asks || step.work().isEmpty() ? "" : Formats.time(step.worked()));
  }

  /** What a reader should know of a step without opening it. */
  private static Optional<Html> remark(Step step) {
    if (step.status != RunStatus.COMPLETED) {

      return Optional.of(
          step.isQueued()
              ? Html.pill(Tone.IDLE, "queued")
              : Html.pill(Tone.of(step.status), PlainText.words(step.status)));
    }
    long discarded = step.attempts.stream().filter(it -> it.rejection.isPresent()).count();
    if (discarded > 0) {
      return Optional.of(Html.pill(Tone.WARN, discarded + " discarded"));
    }
    List<Attempt> own = step.attempts.stream().filter(it -> !it.isCritic()).toList();
    if (!own.isEmpty() && own.getLast().outcome().tone() != Tone.GOOD) {
      Attempt.Outcome outcome = own.getLast().outcome();
      return Optional.of(Html.pill(outcome.tone(), outcome.words()));
    }
    return step.isLeaf() && own.size() > 1 && step.kind != StepKind.WORKTREE
        ? Optional.of(Html.pill(Tone.IDLE, own.size() + " attempts"))
        : Optional.empty();
  }

  private Html track(Step step) {
    Html track = tag("span.track");
    if (step.isCritical()) {
      track.add(tag("span.unseen", "on the critical path"));
    }
    if (step.isLeaf() && step.attempts.isEmpty() && step.kind != StepKind.AGENT) {
      return track.add(step.spans.stream().map(span -> bar(span, Tone.of(step.status))));
    }
    track.add(axis.cover(step.isLeaf() ? "line" : "line.whole", step.spans.stream()));
    if (step.isLeaf()) {
      step.attempts.forEach(attempt -> track.add(bar(attempt.span, attempt.outcome().tone())));
    }
    return track;
  }

  private Html bar(Span span, Tone tone) {
    return axis.bar((span.critical ? "bar.hot." : "bar.") + tone.css(), span.start, span.end);
  }

  private Optional<Html> criticalPath() {
    List<Step> path = shown.stream().filter(Step::isCritical).toList();
    List<Step> longest =
        path.stream()
            .filter(step -> step.held() > 0)
            .sorted(Comparator.comparingLong(Step::held).reversed())
            .limit(3)
            .toList();
    if (longest.isEmpty()) {
      return Optional.empty();
    }
    Html line =
        tag("p.quiet", "The critical path has " + PlainText.count(path.size(), "step") + ".");
    String joiner = " Longest: ";
    for (Step step : longest) {
      long percent = Math.round(100.0 * step.held() / history.worked());
      line.add(joiner, step.link(), " " + Formats.time(step.held()) + " (" + percent + "%)");
      joiner = ", ";
    }
    return Optional.of(line.add("."));
  }

  private Html controls() {
    String count = Formats.number(listed.size()) + " of " + PlainText.count(shown.size(), "step");
    return tag(
            "div.controls.scripted",
            tag("input")
                .with("type", "search")
                .with("id", "search")
                .with("placeholder", "Search steps, prompts and answers  ( / )")
                .with("aria-label", "Search steps, prompts and answers"),
            only("agent", "Agents"),
            only("critical", "Critical path"),
            only("trouble", "Trouble"),
            tag("output.quiet", live.filter(Live::filters).map(any -> count)).with("id", "matches"))
        .with("id", "filters");
  }

  private static Html only(String mark, String label) {
    return tag("button", label).with("data-only", mark).with("aria-pressed", "false");
  }

  private Html legend() {
    return tag(
        "p.legend",
        tag("span", tag("i.bar.hot"), "critical path"),
        tag("span", tag("i.bar"), "other work"),
        tag("span", tag("i.bar.warn"), "discarded or blocked"),
        tag("span", tag("i.bar.bad"), "failed"),
        tag("span", tag("i.line"), "queued or preparing"),
        axis.leftOut().map(words -> tag("span", tag("span.pause"), words)));
  }
}
