package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.TaskStep;
import io.agentworkbench.templates.develop.Screen;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.policy.Rule;
import io.agentworkbench.templates.develop.internal.state.Capture;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.templates.develop.internal.visual.Screenshots;
import io.agentworkbench.workspace.Workspace;
import java.util.List;
import java.util.stream.Stream;

/**
 * A browser captures the pages, and the implementer corrects them, the largest difference first.
 */
record VisualMatch(Team team, Documents documents) {
  /** Each needs a person's approval, so this only has to be generous. */
  private static final int MOST_OFFERS = 50;

  private record Granted(Task task, boolean granted) {}

  /** A server that the user has started shows the user's tree, and not a private checkout. */
  static void refuseUsersServer(Flow flow, Ref<Contract> contract) {
    Ref<List<String>> served =
        contract.map(
            it ->
                it.screens().stream()
                    .map(Screen::target)
                    .filter(target -> Needs.browser(it) && target.matches("(?is)https?://.*"))
                    .toList());
    flow.runIf(
        "served",
        served.map(pages -> !pages.isEmpty()),
        scope ->
            scope.blockIf(
                "isolated",
                scope
                    .task(
                        "checkout",
                        served,
                        Shape.listOf(String.class),
                        (pages, context) ->
                            context.run().checkout().isPresent() ? pages : List.<String>of())
                    .repeatable(),
                pages -> !pages.isEmpty(),
                pages ->
                    "The server of %s shows your own tree, and would never show this run's private checkout. Start the task again with --in-place."
                        .formatted(pages.getFirst())));
  }

  /**
   * When the corrections run out and the last one still helped, the user may grant as many again.
   */
  Ref<Task> correct(Flow flow, Ref<Task> task) {
    Ref<Granted> first = corrections(flow, iteration(flow, task)).map(it -> new Granted(it, true));
    return flow.<Granted>loop("more", first, (round, last) -> offer(round, last.map(Granted::task)))
        .until(it -> !it.granted() || !mismatches(it.task()) || !improving(it.task()))
        .maxRounds(MOST_OFFERS)
        .orLast()
        .map(Granted::task);
  }

  private Ref<Granted> offer(Flow flow, Ref<Task> task) {
    Ref<Boolean> granted =
        flow.approval("more-corrections")
            .question(task.map(this::question))
            .mayRefuse()
            .map(reply -> reply.approved());
    return flow.<Task>when("granted", granted, more -> corrections(more, task))
        .zip(task, (after, before) -> new Granted(after.orElse(before), after.isPresent()));
  }

  private String question(Task task) {
    List<Capture> latest = task.results().captures().reversed();
    return "The corrections are used up, and the pages are still improving: %s of their pixels differ, down from %s. Allow %s more?"
        .formatted(
            Rule.percent(latest.get(0).difference()),
            Rule.percent(latest.get(1).difference()),
            team.settings().visualCorrections());
  }

  private boolean improving(Task task) {
    List<Capture> latest = task.results().captures().reversed();
    return team.settings().visualCorrections() > 0
        && latest.size() > 1
        && latest.get(0).difference() < latest.get(1).difference();
  }

  private static boolean mismatches(Task task) {
    return task.results()
        .captures()
        .getLast()
        .mismatches(task.contract().yardsticks().visualTolerance());
  }

  private Ref<Task> corrections(Flow flow, Ref<Task> captured) {
    return flow.<Task>loop(
            "correction",
            captured,
            (round, last) ->
                iteration(
                    round,
                    new Implementation(team, documents)
                        .write(round, last, Implementation.Job.CORRECT)))
        .until(it -> !mismatches(it))
        .maxRounds(team.settings().visualCorrections())
        .orLast();
  }

  /**
   * The capture that the gate goes by, since a fix round or a person may have changed the pages.
   */
  Ref<Task> verify(Flow flow, Ref<Task> task) {
    return enter(flow, task, capture(flow, task.map(Task::contract), Ref.of("final")).check());
  }

  /** What the implementer is shown: the references and, for a correction, its own pages. */
  static List<String> images(Task task, boolean correction) {
    if (!task.contract().setup().implementerSeesImages()) {
      return List.of();
    }
    return correction
        ? task.results().captures().getLast().screens().stream()
            .flatMap(screen -> Stream.of(screen.reference(), screen.screenshot()))
            .toList()
        : task.contract().scope().start().orElseThrow().references().stream()
            .filter(path -> !Screenshots.isPage(path))
            .toList();
  }

  private Ref<Task> iteration(Flow flow, Ref<Task> task) {
    Ref<String> name =
        task.map(
            it ->
                "iteration-"
                    + (it.results().captures().stream()
                            .filter(done -> done.name().startsWith("iteration-"))
                            .count()
                        + 1));
    return enter(flow, task, capture(flow, task.map(Task::contract), name).repeatable());
  }

  private TaskStep<Capture> capture(Flow flow, Ref<Contract> contract, Ref<String> name) {
    Ref<Screenshots.Order> order =
        contract.zip(
            name,
            (it, file) ->
                new Screenshots.Order(
                    file,
                    it.setup().path(Page.SCREENSHOTS),
                    it.screens(),
                    it.scope().start().orElseThrow().tree(),
                    !it.request().screens().isEmpty(),
                    it.setup().implementerSeesImages()));
    return flow.task("capture", Screenshots.action(team.settings().browser()), order)
        .mayWrite(Workspace.DOCUMENTS)
        .timeout(team.settings().timeBudget());
  }

  private Ref<Task> enter(Flow flow, Ref<Task> task, Ref<Capture> capture) {
    return documents.publish(
        flow,
        task.zip(
            capture,
            (it, seen) ->
                it.with(it.results().withCaptures(Lists.plus(it.results().captures(), seen)))),
        Page.VISUAL_REPORT);
  }
}
