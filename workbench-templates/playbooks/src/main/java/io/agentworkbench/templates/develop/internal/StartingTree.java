package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.templates.blocks.internal.Beginning;
import io.agentworkbench.templates.blocks.internal.Git;
import io.agentworkbench.templates.develop.Screen;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Start;
import io.agentworkbench.workspace.Baseline;
import io.agentworkbench.workspace.FileChange;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.util.List;

/**
 * Notes what the tree holds before the task's first write, which tells the user's work from the
 * task's.
 */
final class StartingTree {
  private static final String LOOK = "take-stock";

  private record Order(String steps, List<String> references) {}

  private record Settled(String steps, String tree) {}

  private StartingTree() {}

  /** Looks at the tree, or takes from the journal what was seen before the first write. */
  static Ref<Contract> look(Flow flow, Ref<Contract> contract) {
    Ref<Order> order =
        contract.map(
            it ->
                new Order(
                    it.setup().steps(), it.screens().stream().map(Screen::reference).toList()));
    return contract.zip(
        flow.task(LOOK, order, Start.class, StartingTree::see).repeatable(),
        (it, start) -> it.withScope(it.scope().withStart(start)));
  }

  /** Makes the last look final, since a writer comes next. */
  static void settle(Flow flow, Ref<Contract> contract) {
    flow.task(
            Beginning.MARK,
            contract.map(
                it -> new Settled(it.setup().steps(), it.scope().start().orElseThrow().tree())),
            String.class,
            (settled, context) -> settled.tree())
        .repeatable();
  }

  /** What the journal holds about the time before the task's first write. */
  static Beginning beginning(String steps, ActionContext context) {
    return new Beginning(context, step -> step.startsWith(steps));
  }

  private static Start see(Order order, ActionContext context)
      throws IOException, InterruptedException {
    Beginning beginning = beginning(order.steps(), context);
    if (beginning.marked().isPresent()) {
      return beginning.recorded(LOOK, Start.class).orElseThrow();
    }
    Workspace workspace = context.workspace();
    Baseline baseline = workspace.baseline();
    String tree = workspace.digest();
    List<String> editedSince =
        tree.equals(baseline.digest())
            ? List.of()
            : workspace.changes().stream().map(FileChange::path).toList();
    List<String> ignored =
        Git.paths(
                context,
                "ls-files",
                "-z",
                "--others",
                "--ignored",
                "--exclude-standard",
                "--directory")
            .stream()
            .filter(path -> !path.endsWith("/"))
            .toList();
    return new Start(
        tree,
        Lists.union(Lists.union(baseline.modified(), baseline.untracked()), editedSince),
        ignored,
        order.references().stream()
            .filter(path -> ConfinedPaths.existing(workspace.root(), path).isPresent())
            .distinct()
            .toList());
  }
}
