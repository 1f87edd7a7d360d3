package io.agentworkbench.testing.internal;

import io.agentworkbench.internal.text.StepPaths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Runs a scenario once for each combination of choices, those with the fewest departures first. */
public final class Explorer {
  static final int MOST_RUNS = 10_000;

  /**
   * A run to make. The calls in {@code settled} keep their first choice in it and in all that stem
   * from it, as another path departs there. So no combination is run twice.
   */
  private record Lead(
      Map<ScriptedChoice.Point, Integer> departures, List<ScriptedChoice.Point> settled) {}

  /** The runs made, and whether the bound left none out. */
  public record Found<O>(List<RunOutcome<O>> runs, boolean exhaustive) {}

  private Explorer() {}

  public static <I, O> Found<O> explore(ScenarioSettings<I, O> setup, int bound) {
    List<RunOutcome<O>> runs = new ArrayList<>();
    Deque<Lead> leads = new ArrayDeque<>(List.of(new Lead(Map.of(), List.of())));
    boolean exhaustive = true;
    while (!leads.isEmpty()) {
      Lead lead = leads.remove();
      RunOutcome<O> run =
          new ScenarioRun<>(setup, lead.departures, Long.MAX_VALUE)
              .run(played -> "\n\nThe path:\n" + path(played));
      runs.add(run);
      List<ScriptedChoice> open = open(run, lead);
      if (lead.departures.size() < bound) {
        leads.addAll(next(lead, open));
      } else {
        exhaustive &= open.isEmpty();
      }
      if (runs.size() + leads.size() > MOST_RUNS) {
        throw new IllegalStateException(
            "The choices make more than 10,000 runs. Use explore(%d), which lets at most that many calls of a run depart from their first choice, or give fewer choices."
                .formatted(lead.departures.size()));
      }
    }
    if (exhaustive) {
      requireExplored(setup, runs.getFirst());
    }
    return new Found<>(List.copyOf(runs), exhaustive);
  }

  /** Nothing else catches a mistyped command, role or item, and every claim would hold of it. */
  private static void requireExplored(ScenarioSettings<?, ?> setup, RunOutcome<?> first) {
    List<String> parts =
        Stream.of(setup.agents, setup.commands, setup.tasks, setup.people, setup.senders)
            .flatMap(FakeRules::unexplored)
            .toList();
    if (!parts.isEmpty()) {
      throw first.failure(
          "No run made a call for %s, so its choices were never tried. Check the name, or give it one answer. The first run:"
              .formatted(String.join(" or ", parts)),
          null);
    }
  }

  private static List<ScriptedChoice> open(RunOutcome<?> run, Lead lead) {
    Set<ScriptedChoice.Point> settled = Set.copyOf(lead.settled);
    return run.takes().stream()
        .filter(take -> take.choices() > 1 && !settled.contains(take.point()))
        .toList();
  }

  private static List<Lead> next(Lead lead, List<ScriptedChoice> open) {
    List<ScriptedChoice.Point> points =
        Stream.concat(lead.settled.stream(), open.stream().map(ScriptedChoice::point)).toList();
    List<Lead> leads = new ArrayList<>();
    for (int i = 0; i < open.size(); i++) {
      for (int choice = 1; choice < open.get(i).choices(); choice++) {
        Map<ScriptedChoice.Point, Integer> departures = new HashMap<>(lead.departures);
        departures.put(open.get(i).point(), choice);
        leads.add(new Lead(departures, points.subList(0, lead.settled.size() + i + 1)));
      }
    }
    return leads;
  }

  /** Fewer departures first, and then fewer calls. */
  public static Comparator<RunOutcome<?>> smallestFirst() {
    return Comparator.<RunOutcome<?>>comparingInt(run -> departures(run).size())
        .thenComparingInt(run -> run.takes().size());
  }

  /** The calls that did not take their first choice, a line each. */
  public static String path(RunOutcome<?> run) {
    List<String> lines = new ArrayList<>();
    for (ScriptedChoice take : departures(run)) {
      ScriptedChoice.Point point = take.point();
      lines.add(
          "  %d. %s%s%s: %s"
              .formatted(
                  lines.size() + 1,
                  point.kind().equals("critic") ? "the critic of " : "",
                  Wording.line(StepPaths.display(point.step()), 400),
                  point.number() == 1 ? "" : ", call " + point.number(),
                  take.label()));
    }
    lines.add("  Every " + (lines.isEmpty() ? "" : "other ") + "call takes its first choice.");
    return String.join("\n", lines);
  }

  private static List<ScriptedChoice> departures(RunOutcome<?> run) {
    return run.takes().stream().filter(take -> take.choice() > 0).toList();
  }
}
