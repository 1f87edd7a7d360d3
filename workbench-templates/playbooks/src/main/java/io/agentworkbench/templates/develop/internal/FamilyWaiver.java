package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.agent.Route;
import io.agentworkbench.templates.develop.DevelopRequest;
import io.agentworkbench.templates.develop.internal.policy.Families;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Setup;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.Optional;

/**
 * Tells a user who has one vendor that the review cannot be independent, and lets them waive it.
 */
final class FamilyWaiver {
  private static final String OFFER =
      " Approve to have it reviewed in a fresh session all the same; the overview will show the waiver.";
  private static final String ROUTING =
      "route the role 'reviewer' to another family in .agents/workbench.yaml";

  private FamilyWaiver() {}

  /** Goes by the configuration. Gives who or what waived the rule, if anything did. */
  static Ref<Optional<String>> beforeAnySpend(
      Flow flow, Settings settings, Ref<DevelopRequest> request, Ref<Setup> setup) {
    Ref<Boolean> waived =
        request.map(asked -> settings.allowSameFamilyReview() || asked.allowSameFamilyReview());
    flow.runIf(
        "one-route",
        setup.zip(waived, (found, allowed) -> !allowed && sharesAnUnknownRoute(found)),
        warn ->
            warn.notify(
                "notice",
                "The reviewer and the implementer share a runtime. If both turn out to be of one model family, an L2 change will stop at its review until you "
                    + ROUTING
                    + " or resume with --allow-same-family."));
    Ref<Optional<String>> approved =
        flow.when(
            "one-vendor",
            setup.zip(waived, (found, allowed) -> !allowed && Families.oneVendor(found)),
            ask ->
                ask(
                    ask,
                    "An L2 change needs a reviewer of another model family than its implementer, and only one family is configured. Nothing has been spent yet.",
                    "To avoid this question, "
                        + ROUTING
                        + " and start a new run, or set develop.allowSameFamilyReview."));
    return approved.zip(waived, (by, allowed) -> allowed ? Optional.of("the run's settings") : by);
  }

  /** Goes by the models that really implemented, which may be fallbacks or the expert. */
  static Ref<Task> beforeReview(Flow flow, Ref<Task> task) {
    return flow.update(
        "one-vendor",
        task,
        it ->
            !Families.mayBeIndependent(
                it.contract().setup().routesOf(Duty.REVIEWER), Families.authors(it)),
        (ask, unused) ->
            task.zip(
                ask(
                    ask,
                    "No reviewer is known to be of another model family than the models that implemented this change.",
                    "To avoid this question in later runs, give the roles that write a 'family' where their runtime reports none, and "
                        + ROUTING
                        + "."),
                (it, by) ->
                    it.with(
                        it.contract()
                            .withYardsticks(it.contract().yardsticks().withFamilyWaiver(by)))));
  }

  private static boolean sharesAnUnknownRoute(Setup setup) {
    List<Route> routes = setup.routesOf(Duty.REVIEWER);
    return routes.equals(setup.routesOf(Duty.IMPLEMENTER))
        && routes.stream().allMatch(route -> route.family().isEmpty());
  }

  private static Ref<String> ask(Flow flow, String situation, String remedy) {
    Ref<Reply> reply =
        flow.approval("same-family-review").mayRefuse().question(situation + OFFER + " " + remedy);
    flow.blockIf(
        "refused",
        reply,
        it -> !it.approved(),
        "A review by the implementer's family was not allowed. To go on all the same, resume with --allow-same-family. "
            + remedy);
    return reply.map(Reply::by);
  }
}
