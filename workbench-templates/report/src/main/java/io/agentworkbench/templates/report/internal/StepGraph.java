package io.agentworkbench.templates.report.internal;

import static io.agentworkbench.templates.report.internal.Html.tag;

import io.agentworkbench.StepKind;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.RunStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The way that a run has taken: its phases in a row, with what ran at once side by side. */
final class StepGraph {
  private static final int MOST_LANES = 3;
  private static final int LONGEST = 12;
  private static final int FEW = 12;

  /** In a long workflow these keep the books, and would bury the steps that a reader looks for. */
  private static final Set<StepKind> MINOR =
      EnumSet.of(StepKind.TASK, StepKind.ARTIFACT, StepKind.NOTIFY, StepKind.REPORT);

  private static final Set<StepKind> FORKS =
      EnumSet.of(StepKind.PARALLEL, StepKind.PIPELINE, StepKind.RACE);

  /** A step, or else the lanes of a fork, each a sequence. */
  private record Node(Step step, List<List<Node>> lanes) {
    boolean completed() {
      return step.status == RunStatus.COMPLETED;
    }
  }

  private final History history;
  private final boolean everything;

  StepGraph(History history) {
    this.history = history;
    List<Step> shown = history.steps.stream().filter(Step::isShown).toList();
    everything = shown.size() <= FEW || shown.stream().allMatch(step -> MINOR.contains(step.kind));
  }

  Optional<Html> section() {
    List<List<Node>> phases = new ArrayList<>();
    for (Node node : sequence(history.top)) {
      if (phases.isEmpty() || !phases.getLast().getFirst().step.phase.equals(node.step.phase)) {
        phases.add(new ArrayList<>());
      }
      phases.getLast().add(node);
    }
    if (phases.isEmpty()) {
      return Optional.empty();
    }
    List<Html> boxes =
        shortened(phases, "phase")
            .map(
                entry ->
                    entry.item().isEmpty()
                        ? tag("li.stage", tag("span.quiet", entry.gap()))
                        : stage(entry.item().get()))
            .toList();
    return Optional.of(Html.section("graph", "Graph", tag("ol.card.graph", boxes)));
  }

  private Html stage(List<Node> nodes) {
    return tag(
        "li.stage", nodes.getFirst().step.phase.map(name -> tag("h3", name)), chain(nodes, 0));
  }

  private List<Node> sequence(List<Step> steps) {
    List<Node> nodes = new ArrayList<>();
    for (Step step : steps) {
      if (step.isLeaf()) {
        boolean notable = !MINOR.contains(step.kind) || step.status != RunStatus.COMPLETED;
        if (step.isShown() && (everything || notable)) {
          nodes.add(new Node(step, List.of()));
        }
        continue;
      }
      List<List<Node>> lanes =
          step.scopes.values().stream().map(this::sequence).filter(it -> !it.isEmpty()).toList();
      if (lanes.size() > 1 && FORKS.contains(step.kind)) {
        nodes.add(new Node(step, lanes));
      } else {
        lanes.forEach(nodes::addAll);
      }
    }
    return nodes;
  }

  private Html chain(List<Node> nodes, int depth) {
    return tag(
        "ol.chain",
        shortened(nodes, "step")
            .map(
                entry ->
                    entry
                        .item()
                        .map(node -> node(node, depth))
                        .orElseGet(() -> tag("li", tag("small", entry.gap())))));
  }

  private Html node(Node node, int depth) {
    Step step = node.step;
    String tone = Tone.of(step.status).css();
    if (node.lanes.isEmpty()) {
      return tag(
          "li",
          tag("a.node." + tone, step.name, tag("span.unseen", ", " + PlainText.words(step.status)))
              .with("href", "#" + step.id)
              .with("title", StepPaths.display(step.path))
              .flag("data-agent", step.kind == StepKind.AGENT));
    }
    // Those that need a look come first. Forks within forks within forks are only counted.
    List<Html> lanes =
        node.lanes.stream()
            .sorted(Comparator.comparing(lane -> lane.stream().allMatch(Node::completed)))
            .limit(depth < 2 ? MOST_LANES : 0)
            .map(lane -> chain(lane, depth + 1))
            .toList();
    String count = Formats.number(node.lanes.size());
    String title =
        step.name + ": " + (lanes.size() < node.lanes.size() ? lanes.size() + " of " : "") + count;
    return tag("li.fork", tag("small", title + " side by side"), tag("div", lanes));
  }

  /** An item, or else what stands for those left out. */
  private record Entry<T>(Optional<T> item, String gap) {}

  private static <T> Stream<Entry<T>> shortened(List<T> items, String noun) {
    int gap = items.size() - LONGEST;
    if (gap <= 1) {
      return entries(items);
    }
    Entry<T> more = new Entry<>(Optional.empty(), PlainText.count(gap, "more " + noun));
    return Stream.concat(
        Stream.concat(entries(items.subList(0, LONGEST / 3)), Stream.of(more)),
        entries(items.subList(LONGEST / 3 + gap, items.size())));
  }

  private static <T> Stream<Entry<T>> entries(List<T> items) {
    return items.stream().map(item -> new Entry<>(Optional.of(item), ""));
  }
}
