package io.agentworkbench.engine.internal.interpreter;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Iterables;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.internal.dsl.Definition;
import io.agentworkbench.internal.graph.Graph;
import io.agentworkbench.internal.graph.Node;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.Scope;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.workspace.Delivery;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The step that brings an isolated run's change to the user's tree. */
final class DeliverySteps {
  /** What follows a workflow that has no such step. No step of its own is likely to have the id. */
  static final Graph ENDING = Definition.fragment("delivery", flow -> flow.deliver("(deliver)"));

  private static final Shape<Offer> OFFER = Shape.of(Offer.class);
  private static final int MOST_LAPS = 10;

  private DeliverySteps() {}

  /** Whether these steps, or those within them, deliver. */
  static boolean in(Scope scope) {
    for (Node node : scope.nodes()) {
      Op op = node.op();
      if (op instanceof Op.Deliver
          || (!(op instanceof Op.Isolate)
              && Iterables.any(op.bodies().values(), DeliverySteps::in))) {
        return true;
      }
    }
    return false;
  }

  static Delivery deliver(Site site, Op.Deliver op) {
    if (!site.pass.ledger.isolated() || site.env.depth() > 0 || !site.env.worktree().isEmpty()) {
      return new Delivery(Delivery.Status.DELIVERED, List.of());
    }
    Offer offer = offer(site, op);
    Delivery delivery = offer.delivery().orElseThrow();

    if (delivery.delivered() || op.handled()) {
      return delivery;
    }
    if (delivery.status() == Delivery.Status.CONFLICT) {
      throw site.stop(
          Failure.Kind.BLOCKED,
          "the change conflicts with your tree in %s. Your files are as you left them. Settle the conflict markers and *%s files in the run's checkout, and resume."
              .formatted(Texts.list(delivery.paths()), Delivery.ASIDE));
    }
    if (offer.laps() > 0 && offer.laps() % MOST_LAPS == 0) {
      throw site.stop(
          Failure.Kind.BLOCKED,
          "your tree changed each time that the merged result was checked, last in %s. Resume when it rests."
              .formatted(Texts.list(delivery.paths())));
    }
    if (delivery.status() != Delivery.Status.MOVED) {
      String why =
          delivery.status() == Delivery.Status.ALONE
              ? "The branch will not have your uncommitted work in %s, so the checks run without it. If they fail now, the change needs that work: commit it, and resume."
              : "Your commit hooks rewrote %s, so the checks run again.";
      site.pass.effects.record(
          new Event.MessagePosted(site.path, why.formatted(Texts.list(delivery.paths()))));
    }
    // The next pass first reruns the checks that the merge has made void.
    site.pass.lapsed.add(site.path);
    throw Stop.parked(List.of());
  }

  /** A try that led to nothing takes no place in the run's order, as it is made again each time. */
  private static Offer offer(Site site, Op.Deliver op) {
    long after = site.strand.after;
    Event.CallFinished recalled = site.recall(call(site, op, Map.of()), OFFER);
    if (recalled != null) {
      Offer offer = site.read(recalled, OFFER);
      if (offer.delivery().filter(last -> last.delivered() || op.handled()).isPresent()) {
        return offer;
      }
    }
    for (Map<String, List<String>> agreed = Map.of(); ; ) {
      site.strand.after = after;
      Offer offer = site.read(site.perform(call(site, op, agreed)), OFFER);
      if (offer.delivery().isPresent()) {
        return offer;
      }
      site.strand.after = after;
      Reply reply =
          QuestionSteps.confirm(
              site,
              site.path + "@removals",
              "The change removes lines that exist only in your uncommitted work. Deliver it?",
              Map.of("lines", TextNode.valueOf(offer.describeRemovals())));
      if (!reply.approved()) {
        throw site.stop(
            Failure.Kind.NOT_APPROVED,
            reply.by()
                + " did not let the change remove uncommitted lines, so nothing was delivered. Put them back in the run's checkout, and resume.",
            reply.text());
      }
      agreed = offer.removals();
    }
  }

  /** Unless it is watched, what it merges into the checkout counts as an edit by hand. */
  private static Call call(Site site, Op.Deliver op, Map<String, List<String>> agreed) {
    List<String> artifacts =
        site.pass.effects.read(run -> run.deliverables().artifacts()).stream()
            .filter(Artifact::inWorkspace)
            .map(Artifact::path)
            .filter(path -> !OutputSteps.isDocument(path))
            .toList();
    Optional<Submission> submission =
        site.pass
            .ledger
            .start()
            .destination()
            .map(
                any ->
                    Submission.of(
                        site.pass.effects.read(run -> run.picture(Shape.json(), RunStatus.RUNNING)),
                        site.value(op.description()),
                        List.copyOf(site.strand.tolerated)));
    return site.call(
        site.path,
        Fingerprint.of("deliver"),
        new Effect.Deliver(agreed, artifacts, submission),
        op.handled() ? Call.Terms.writing("**") : Call.Terms.NONE);
  }
}
