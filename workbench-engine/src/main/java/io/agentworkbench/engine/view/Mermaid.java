package io.agentworkbench.engine.view;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.agentworkbench.StepKind;
import io.agentworkbench.StepView;
import io.agentworkbench.Workflow;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Draws a workflow or a run as a Mermaid flowchart. Names are only ever labels, and whatever could
 * be syntax, Markdown or HTML in them is written as a character code.
 *
 * <p>Mermaid by default refuses more than 50,000 characters or 500 edges. Where a chart would be
 * larger, its innermost levels are folded into the steps that hold them.
 */
public final class Mermaid {
  private static final int MAX_LABEL = 120;
  private static final int MAX_SCOPES = 12;
  private static final int MAX_TEXT = 50_000;
  private static final int MAX_EDGES = 500;

  /** Past this many steps, those that only keep a report current are left out. */
  private static final int CROWDED = 60;

  /** The steps that have done nothing if they complete without a step inside. */
  private static final Set<StepKind> HOLDERS =
      EnumSet.of(StepKind.WHEN, StepKind.BRANCH, StepKind.LOOP, StepKind.PIPELINE, StepKind.GROUP);

  /** Anything but letters, digits, spaces, and the joiners within a word. */
  private static final Pattern SPECIAL =
      Pattern.compile(
          "[^\\p{L}\\p{M}\\p{N} _./-]|(?<![\\p{L}\\p{N}])[_./-]|[_./-](?![\\p{L}\\p{N}])"
              // Mermaid takes any line that holds "direction TB" for a statement, quoted or not.
              + "|(?<=direction) ");

  private static final Map<RunStatus, String> COLOURS =
      Map.of(
          RunStatus.RUNNING, "fill:#dbeafe,stroke:#1d4ed8",
          RunStatus.WAITING, "fill:#fef9c3,stroke:#a16207",
          RunStatus.COMPLETED, "fill:#dcfce7,stroke:#15803d",
          RunStatus.BLOCKED, "fill:#ffedd5,stroke:#c2410c",
          RunStatus.FAILED, "fill:#fee2e2,stroke:#b91c1c");

  /** A step of a definition, which has no status, or of a run. */
  private static final class Step {
    final String name;
    final StepKind kind;
    final Optional<String> phase;
    final Map<String, List<Step>> scopes = new LinkedHashMap<>();
    @Nullable RunStatus status;

    Step(String name, StepKind kind, Optional<String> phase) {
      this.name = name;
      this.kind = kind;
      this.phase = phase;
    }

    Stream<Step> inner() {
      return scopes.values().stream().flatMap(List::stream);
    }

    long size() {
      return 1 + inner().mapToLong(Step::size).sum();
    }

    int depth() {
      return 1 + inner().mapToInt(Step::depth).max().orElse(0);
    }
  }

  private final StringBuilder text = new StringBuilder("flowchart TD\n");
  private final Map<RunStatus, List<String>> byStatus = new EnumMap<>(RunStatus.class);
  private int nodes;
  private int edges;

  /** How many more levels may be opened, the present one included. */
  private int levels;

  private Mermaid(int levels) {
    this.levels = levels;
  }

  /** The steps of a definition, grouped by phase. */
  public static String of(Workflow<?, ?> workflow) {
    return of(workflow, Integer.MAX_VALUE);
  }

  /** The same, down to {@code depth} levels of steps within steps; 1 gives the outermost alone. */
  public static String of(Workflow<?, ?> workflow, int depth) {
    return fit(steps(workflow.steps()), depth);
  }

  /**
   * The steps that a run has reached, each with its status. Of more than twelve items or rounds of
   * one step, those that did not complete are drawn first and the rest are counted.
   *
   * @param status the run's status, which stands for that of steps that never finished
   */
  public static String of(List<RunEvent> events, RunStatus status) {
    return of(events, status, Integer.MAX_VALUE);
  }

  /** The same, down to {@code depth} levels of steps within steps; 1 gives the outermost alone. */
  public static String of(List<RunEvent> events, RunStatus status, int depth) {
    List<Step> top = new ArrayList<>();
    Map<String, Step> byPath = new HashMap<>();
    for (RunEvent entry : events) {
      if (entry.event() instanceof Event.StepStarted started) {
        if (!byPath.containsKey(started.step())) {
          byPath.put(started.step(), place(started, byPath, top));
        }
        requireNonNull(byPath.get(started.step())).status = RunStatus.RUNNING;
      } else if (entry.event() instanceof Event.StepFinished finished
          && byPath.containsKey(finished.step())) {
        requireNonNull(byPath.get(finished.step())).status = finished.status();
      } else if (entry.event() instanceof Event.RunResumed) {
        // What a crash cut short must not take on the status of a later session.
        settle(byPath.values(), RunStatus.SUSPENDED);
      }
    }
    settle(byPath.values(), status);
    return fit(top, depth);
  }

  private static void settle(Collection<Step> steps, RunStatus status) {
    steps.stream()
        .filter(step -> step.status == RunStatus.RUNNING)
        .forEach(step -> step.status = status);
  }

  private static String fit(List<Step> steps, int depth) {
    checkArgument(depth >= 1, "The depth must be 1 or more, not %s.", depth);
    prune(steps, steps.stream().mapToLong(Step::size).sum() > CROWDED);
    int deepest = steps.stream().mapToInt(Step::depth).max().orElse(1);
    for (int levels = Math.min(depth, deepest); ; levels--) {
      Mermaid chart = new Mermaid(levels);
      String text = chart.draw(steps);
      if (levels == 1 || (text.length() <= MAX_TEXT && chart.edges <= MAX_EDGES)) {
        return text;
      }
    }
  }

  /** A condition that did not hold completes too, and would look like work that was done. */
  private static void prune(List<Step> steps, boolean crowded) {
    for (Step step : steps) {
      step.scopes.values().forEach(scope -> prune(scope, crowded));
      step.scopes.values().removeIf(scope -> crowded && scope.isEmpty());
    }
    steps.removeIf(
        step ->
            (step.status == RunStatus.COMPLETED || (step.status == null && crowded))
                && (step.kind == StepKind.REPORT
                    ? crowded
                    : HOLDERS.contains(step.kind) && step.inner().findAny().isEmpty()));
  }

  private static List<Step> steps(List<StepView> views) {
    List<Step> steps = new ArrayList<>();
    for (StepView view : views) {
      Step step = new Step(view.id(), view.kind(), view.phase());
      view.scopes().forEach((name, scope) -> step.scopes.put(name, steps(scope)));
      steps.add(step);
    }
    return steps;
  }

  private static Step place(Event.StepStarted started, Map<String, Step> byPath, List<Step> top) {
    String path = started.step();
    int slash = path.lastIndexOf('/');
    String name = started.label().orElseGet(() -> StepPaths.display(path.substring(slash + 1)));
    Step step = new Step(name, started.kind(), started.phase());
    String parentPath = StepPaths.parent(path).orElse("");
    Step parent = byPath.get(parentPath);
    if (parent == null) {
      top.add(step);
    } else {
      String scope = path.substring(parentPath.length(), slash).replaceAll("[\\[\\]#]", "");
      parent.scopes.computeIfAbsent(StepPaths.display(scope), any -> new ArrayList<>()).add(step);
    }
    return step;
  }

  private String draw(List<Step> steps) {
    sequence(steps, Optional.empty(), 1);
    byStatus.forEach(
        (status, ids) -> {
          String colours = COLOURS.getOrDefault(status, "fill:#e5e7eb,stroke:#4b5563");
          line(1, "classDef " + word(status) + " " + colours + ",color:#111827");
          line(1, "class " + String.join(",", ids) + " " + word(status));
        });
    return text.toString();
  }

  /** Edges follow the boxes, since naming a node inside a box would move it there. */
  private void sequence(List<Step> steps, Optional<String> outerPhase, int depth) {
    List<String> ids = new ArrayList<>();
    Optional<String> open = Optional.empty();
    for (Step step : steps) {
      Optional<String> phase = step.phase.equals(outerPhase) ? Optional.empty() : step.phase;
      if (!phase.equals(open)) {
        open.ifPresent(any -> line(depth, "end"));
        phase.ifPresent(title -> box(depth, escape(title)));
        open = phase;
      }
      ids.add(step(step, open.isPresent() ? depth + 1 : depth));
    }
    open.ifPresent(any -> line(depth, "end"));
    for (int i = 1; i < ids.size(); i++) {
      edge(depth, ids.get(i - 1), ids.get(i));
    }
  }

  private String step(Step step, int depth) {
    String facts = word(step.kind) + (step.status == null ? "" : ", " + word(step.status));
    boolean holds = step.inner().findAny().isPresent();
    String id;
    if (holds && levels > 1) {
      id = box(depth, escape(step.name) + " (" + facts + ")");
      levels--;
      if (step.kind == StepKind.SCRIPT && step.status != null) {
        calls(step, depth + 1);
      } else {
        scopes(step, step.scopes, step.phase, depth + 1);
      }
      levels++;
      line(depth, "end");
    } else {
      String folded = holds ? ", " + (step.size() - 1) + " inside" : "";
      id = node(depth, shape(step.kind), escape(step.name) + " (" + facts + folded + ")");
    }
    if (step.status != null) {
      byStatus.computeIfAbsent(step.status, any -> new ArrayList<>()).add(id);
    }
    return id;
  }

  /** A script's calls, in a box for each phase. */
  private void calls(Step script, int depth) {
    Map<Optional<String>, Map<String, List<Step>>> byPhase = new LinkedHashMap<>();
    script.scopes.forEach(
        (name, steps) -> {
          if (!steps.isEmpty()) {
            byPhase
                .computeIfAbsent(steps.getFirst().phase, any -> new LinkedHashMap<>())
                .put(name, steps);
          }
        });
    String previous = null;
    for (var calls : byPhase.entrySet()) {
      Optional<String> phase = calls.getKey();
      if (phase.isEmpty() || phase.equals(script.phase)) {
        scopes(script, calls.getValue(), phase, depth);
        continue;
      }
      String id = box(depth, escape(phase.get()));
      scopes(script, calls.getValue(), phase, depth + 1);
      line(depth, "end");
      if (previous != null) {
        edge(depth, previous, id);
      }
      previous = id;
    }
  }

  private void scopes(
      Step step, Map<String, List<Step>> scopes, Optional<String> phase, int depth) {
    Set<String> shown =
        scopes.entrySet().stream()
            .sorted(Comparator.comparing(scope -> completed(scope.getValue())))
            .limit(step.status == null ? Long.MAX_VALUE : MAX_SCOPES)
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());
    String previous = null;
    for (Map.Entry<String, List<Step>> scope : scopes.entrySet()) {
      if (!shown.contains(scope.getKey())) {
        continue;
      }
      // The scope of a script's call is named by a hash, which tells a reader nothing.
      if (scope.getKey().isEmpty() || step.kind == StepKind.SCRIPT) {
        sequence(scope.getValue(), phase, depth);
      } else {
        boolean round = step.kind == StepKind.LOOP;
        String id = box(depth, (round ? "round " : "") + escape(scope.getKey()));
        sequence(scope.getValue(), phase, depth + 1);
        line(depth, "end");
        if (round && previous != null) {
          edge(depth, previous, id);
        }
        previous = id;
      }
    }
    if (shown.size() < scopes.size()) {
      node(depth, "[%s]", "and " + (scopes.size() - shown.size()) + " more");
    }
  }

  private static boolean completed(List<Step> steps) {
    return steps.stream().allMatch(step -> step.status == RunStatus.COMPLETED);
  }

  private static String shape(StepKind kind) {
    return switch (kind) {
      case AGENT -> "(%s)";
      case GATE, BLOCKED, BLOCK_IF -> "{{%s}}";
      case ASK, APPROVAL, SLEEP, SIGNAL -> "([%s])";
      case ARTIFACT, REPORT, NOTIFY -> "[/%s/]";
      case CALL, SCRIPT -> "[[%s]]";
      default -> "[%s]";
    };
  }

  private String node(int depth, String shape, String label) {
    String id = "n" + nodes++;
    line(depth, id + shape.replace("%s", '"' + label + '"'));
    return id;
  }

  private String box(int depth, String label) {
    String id = "n" + nodes++;
    line(depth, "subgraph " + id + "[\"" + label + "\"]");
    line(depth + 1, "direction TB");
    return id;
  }

  private void edge(int depth, String from, String to) {
    edges++;
    line(depth, from + " --> " + to);
  }

  private void line(int depth, String line) {
    text.repeat("  ", depth).append(line).append('\n');
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static String escape(String name) {
    String line = name.replaceAll("[\\s\\p{Cc}\\p{Cf}]+", " ").strip();
    if (line.codePointCount(0, line.length()) > MAX_LABEL) {
      line = line.substring(0, line.offsetByCodePoints(0, MAX_LABEL)) + "…";
    }
    // An empty label is a syntax error.
    return line.isEmpty()
        ? "#32;"
        : SPECIAL.matcher(line).replaceAll(sign -> "#" + sign.group().codePointAt(0) + ";");
  }
}
