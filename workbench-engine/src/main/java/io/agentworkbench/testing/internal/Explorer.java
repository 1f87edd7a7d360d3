package io.agentworkbench.testing.internal;

import io.agentworkbench.run.StepPaths;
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
  private record Lead(Map<Take.Point, Integer> departures, List<Take.Point> settled) {}

  /** The runs made, and whether the bound left none out. */
  public record Found<O>(List<Played<O>> runs, boolean exhaustive) {}

  private Explorer() {}

  public static <I, O> Found<O> explore(Setup<I, O> setup, int bound) {
    List<Played<O>> runs = new ArrayList<>();
    Deque<Lead> leads = new ArrayDeque<>(List.of(new Lead(Map.of(), List.of())));
    boolean exhaustive = true;
    while (!leads.isEmpty()) {
      Lead lead = leads.remove();
      Played<O> run =
          new Play<>(setup, lead.departures, Long.MAX_VALUE)
              .run(played -> "\n\nThe path:\n" + path(played));
      runs.add(run);
      List<Take> open = open(run, lead);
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
  private static void requireExplored(Setup<?, ?> setup, Played<?> first) {
    List<String> parts =
        Stream.of(setup.agents, setup.commands, setup.tasks, setup.people)
            .flatMap(Cast::unexplored)
            .toList();
    if (!parts.isEmpty()) {
      throw first.failure(
          "No run made a call for %s, so its choices were never tried. Check the name, or give it one answer. The first run:"
              .formatted(String.join(" or ", parts)),
          null);
    }
  }

  private static List<Take> open(Played<?> run, Lead lead) {
    Set<Take.Point> settled = Set.copyOf(lead.settled);
    return run.takes().stream()
        .filter(take -> take.choices() > 1 && !settled.contains(take.point()))
        .toList();
  }

  private static List<Lead> next(Lead lead, List<Take> open) {
    List<Take.Point> points =
        Stream.concat(lead.settled.stream(), open.stream().map(Take::point)).toList();
    List<Lead> leads = new ArrayList<>();
    for (int i = 0; i < open.size(); i++) {
      for (int choice = 1; choice < open.get(i).choices(); choice++) {
        Map<Take.Point, Integer> departures = new HashMap<>(lead.departures);
        departures.put(open.get(i).point(), choice);
        leads.add(new Lead(departures, points.subList(0, lead.settled.size() + i + 1)));
      }
    }
    return leads;
  }

  /** Fewer departures first, and then fewer calls. */
  public static Comparator<Played<?>> smallestFirst() {
    return Comparator.<Played<?>>comparingInt(run -> departures(run).size())
        .thenComparingInt(run -> run.takes().size());
  }

  /** The calls that did not take their first choice, a line each. */
  public static String path(Played<?> run) {
    List<String> lines = new ArrayList<>();
    for (Take take : departures(run)) {
      Take.Point point = take.point();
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

  private static List<Take> departures(Played<?> run) {
    return run.takes().stream().filter(take -> take.choice() > 0).toList();
  }
}
