package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.internal.files.AtomicFiles;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.develop.Screen;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Start;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.workspace.Baseline;
import io.agentworkbench.workspace.FileChange;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Notes what the tree holds before the task's first write, which tells the user's work from the
 * task's.
 *
 * <p>A resume may run the early stages again, on a tree that agents have changed. A second look
 * would take their work for the user's and leave it out of the review, so the stock is also kept in
 * the run's folder, where it outlives the journal's records.
 */
final class Stock {
  private static final Action<Order, Start> TAKE =
      Action.of("take-stock", Order.class, Start.class, Stock::take);
  private static final Action<Kept, String> KEEP =
      Action.of("keep-stock", Kept.class, String.class, Stock::keep);

  record Order(String taskId, List<String> references, List<String> byProducts) {}

  record Kept(String taskId, Start start) {}

  private Stock() {}

  static Ref<Task> take(Flow flow, Ref<Task> task) {
    Ref<Order> order =
        task.map(
            known ->
                new Order(
                    known.setup().taskId(),
                    known.screens().stream().map(Screen::reference).toList(),
                    Grants.byProducts(known)));
    return task.zip(
        flow.task("take-stock", TAKE, order).repeatable(),
        (known, start) -> known.withStart(start));
  }

  /** Makes the task's stock final, since a writer comes next. */
  static Ref<Task> keep(Flow flow, Ref<Task> task) {
    flow.task(
            "keep-stock",
            KEEP,
            task.map(known -> new Kept(known.setup().taskId(), known.start().orElseThrow())))
        .repeatable();
    return task;
  }

  /** Whether an agent may have changed the tree, in this pass of the run or an earlier one. */
  static boolean writingHasBegun(String taskId, ActionContext context) {
    return Files.exists(file(taskId, context));
  }

  private static Start take(Order order, ActionContext context)
      throws IOException, InterruptedException {
    if (writingHasBegun(order.taskId(), context)) {
      return Shape.of(Start.class)
          .fromJson(Json.MAPPER.readTree(file(order.taskId(), context).toFile()));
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
        order.byProducts(),
        order.references().stream()
            .filter(path -> ConfinedPaths.existing(workspace.root(), path).isPresent())
            .distinct()
            .toList());
  }

  private static String keep(Kept kept, ActionContext context) throws IOException {
    AtomicFiles.write(file(kept.taskId(), context), Shape.toJson(kept.start()).toString());
    return kept.start().tree();
  }

  private static Path file(String taskId, ActionContext context) {
    return context.runFolder().resolve("stock-" + taskId + ".json");
  }
}
