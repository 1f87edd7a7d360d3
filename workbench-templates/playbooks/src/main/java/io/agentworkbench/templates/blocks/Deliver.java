package io.agentworkbench.templates.blocks;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.templates.internal.text.Texts;
import io.agentworkbench.workspace.Delivery;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Brings an accepted change from the run's private checkout to the user's working tree, or to the
 * run's other {@link io.agentworkbench.workspace.Destination}. A workflow that ends with it is
 * isolated by default; in place it does nothing.
 *
 * <p>If the user's tree has moved, the checks first run on the merged result. A conflict or a red
 * check goes to an agent, whose work is verified again. Lines that exist only in the user's
 * uncommitted work go only once a person has agreed. For a branch the checks first run without that
 * work, and the run is blocked if they need it.
 */
public final class Deliver {
  private static final int MAX_ROUNDS = 8;

  private record Round<S>(S state, boolean delivered) {}

  private Deliver() {}

  /** The bundled instructions for the agent that mends a merge. */
  public static String prompt() {
    return Texts.bundled().prompt("blocks/merge");
  }

  /**
   * Lays out the loop "delivering", with the agent step "merge" and the gate "merged".
   *
   * @return the state in which the change was delivered
   */
  public static <S> Ref<S> run(Flow flow, Ref<S> accepted, DeliveryPolicy<S> policy) {
    Ref<Round<S>> last =
        flow.<Round<S>>loop(
                "delivering",
                accepted.map(state -> new Round<>(state, false)),
                (round, before) -> round(round, before.map(Round::state), policy))
            .until(Round::delivered)
            .maxRounds(MAX_ROUNDS)
            .orLast();
    // Unlike a loop that has run out, this step tries again at each resume.
    flow.runIf(
        "still-moving",
        last.map(it -> !it.delivered()),
        still -> still.deliver("deliver", policy.describe(last.map(Round::state))));
    return last.map(Round::state);
  }

  private static <S> Ref<Round<S>> round(Flow flow, Ref<S> state, DeliveryPolicy<S> policy) {
    Ref<Delivery> delivery = flow.tryDeliver("deliver", policy.describe(state));
    return flow.<Delivery.Status, S>branch(
            "outcome", delivery.map(Delivery::status), Delivery.Status.class)
        .on(Delivery.Status.DELIVERED, done -> state)
        .otherwise(moved -> merged(moved, state, policy, delivery))
        .zip(delivery, (now, result) -> new Round<>(now, result.delivered()));
  }

  private static String news(Delivery delivery) {
    return switch (delivery.status()) {
          case CONFLICT -> "Your tree has changed, and conflicts with the change in ";
          case ALONE ->
              "The branch will not have your uncommitted work, so the checks run without it: ";
          case REWRITTEN ->
              "Your commit hooks have rewritten the change, so the checks run again: ";
          case MOVED, DELIVERED ->
              "Your tree has changed, so the checks run on the merged result: ";
        }
        + listed(delivery.paths());
  }

  private static String listed(List<String> files) {
    return String.join(", ", files.subList(0, Math.min(files.size(), 10)))
        + (files.size() > 10 ? " and more." : ".");
  }

  private static <S> Ref<S> merged(
      Flow flow, Ref<S> state, DeliveryPolicy<S> policy, Ref<Delivery> delivery) {
    Ref<List<String>> paths = delivery.map(Delivery::paths);
    Ref<Boolean> conflict = delivery.map(it -> it.status() == Delivery.Status.CONFLICT);
    flow.notify("moved", delivery.map(Deliver::news));
    Change change = policy.change(state);
    Ref<Optional<Evidence>> red =
        flow.when("clean", conflict.map(clash -> !clash), clean -> check(clean, change))
            .map(found -> found.filter(it -> !it.checks().failed().isEmpty()));
    // An agent could mend that only by copying the user's work into the change.
    flow.blockIf(
        "dependent",
        red.zip(
            delivery,
            (found, it) ->
                found
                    .filter(any -> it.status() == Delivery.Status.ALONE)
                    .map(
                        evidence ->
                            "The change needs your uncommitted work, which its branch would not have: %s Without that, %s. Commit the work and resume, or apply the change to your tree."
                                .formatted(
                                    listed(it.paths()), evidence.checks().judgement().evidence()))),
        Optional::isPresent,
        Optional::orElseThrow);
    Ref<List<String>> conflicts = paths.zip(conflict, (files, clash) -> clash ? files : List.of());
    return flow.<S>when(
            "mending",
            conflict.zip(red, (clash, failed) -> clash || failed.isPresent()),
            mending -> policy.verify(mending, state, mend(mending, state, policy, conflicts, red)))
        .zip(state, Optional::orElse);
  }

  private static Ref<Evidence> check(Flow flow, Change change) {
    Ref<Evidence> evidence = change.measure(flow);
    flow.runIf(
        "green",
        evidence.map(it -> it.checks().failed().isEmpty()),
        green ->
            green
                .gate("merged")
                .judge("the checks pass on the merged result", evidence.map(Evidence::judgement)));
    return evidence;
  }

  private static <S> Ref<AgentCall> mend(
      Flow flow,
      Ref<S> state,
      DeliveryPolicy<S> policy,
      Ref<List<String>> conflicts,
      Ref<Optional<Evidence>> red) {
    Change change = policy.change(state);
    AgentStep<String> agent =
        change
            .opening(
                conflicts.map(
                    files ->
                        files.stream()
                            .flatMap(file -> Stream.of(file, file + Delivery.ASIDE))
                            .toList()))
            .author(flow.agent("merge"))
            .with(
                "conflicts",
                conflicts.map(files -> Optional.of(files).filter(any -> !any.isEmpty())))
            .with(
                "failed checks",
                red.map(found -> found.flatMap(it -> CheckRun.text(it.checks().failed()))));
    policy.brief(agent, state);
    flow.blockIf(
        "unsettled",
        flow.task(
                "conflicts",
                conflicts,
                Shape.listOf(String.class),
                (files, context) -> context.workspace().unsettled(files))
            .check(),
        files -> !files.isEmpty(),
        files ->
            "The conflict with your tree is not settled in %s. Settle it in the run's checkout, and resume."
                .formatted(String.join(", ", files)));
    // Running the same checks on the same files again could pass only by luck.
    flow.blockIf(
        "unmended",
        change
            .diff(flow, "mended")
            .zip(red, (now, before) -> before.filter(it -> it.diff().files().equals(now.files()))),
        Optional::isPresent,
        before ->
            "Together with your latest edits, %s. Mend that in your tree or in the run's checkout, and resume."
                .formatted(before.orElseThrow().checks().judgement().evidence()));
    return agent.call();
  }
}
