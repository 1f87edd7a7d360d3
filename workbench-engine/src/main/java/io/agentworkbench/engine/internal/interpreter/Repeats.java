package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.Reply;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.internal.graph.Node;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import java.util.Optional;

/** Asks a person before work with effects is done for a second time. */
final class Repeats {
  private Repeats() {}

  /**
   * Returns if the call has a record that counts, or may be made. {@code what} names it for the
   * person.
   */
  static void confirm(Site site, Call call, String what) {
    CallBook calls = site.pass.ledger.calls();

    if (site.pass.keeping() != null
        || calls.reusable(call.id(), call.fingerprint(), call.after()) != null) {
      return;
    }
    CallBook.Entry earlier =
        calls.earlierEffect(
            call.id(),
            call.fingerprint(),
            call.effect() instanceof Effect.Task task ? task.name() : "");
    if (earlier == null) {
      renamed(site, call).ifPresent(old -> confirmRenamed(site, what, old));
      return;
    }
    String id = site.path + CallBook.REPEAT + earlier.startSequence();
    if (earlier.settled()) {
      if (site.applies("repeats-are-confirmed " + earlier.startSequence())) {
        finished(site, call, id, what, earlier);
      }
    } else if (!(call.effect() instanceof Effect.Run)) {
      // Nobody knows how far it got. A script is made to start again: its own calls are on record.
      require(
          site,
          QuestionSteps.confirm(
              site,
              id,
              what + " was interrupted, and may or may not have taken effect. Run it again?"),
          "it was interrupted");
    }
  }

  /**
   * The work of a step that is gone from this scope, if this new one may be it under another name.
   * The request cannot tell: it holds an inline task's id, and the edit may have changed its input.
   */
  private static Optional<CallBook.Abandoned> renamed(Site site, Call call) {
    CallBook calls = site.pass.ledger.calls();
    if (calls.get(call.id()) != null) {
      return Optional.empty();
    }
    String scope = scope(site.path);
    return calls
        .abandonedBefore(call.id())
        .filter(
            old ->
                old.started().kind() == call.effect().kind()
                    && old.started().call().equals(old.started().step()))
        .filter(old -> old.started().watch().filter(Event.Watch::examines).isEmpty())
        .filter(old -> scope(old.started().step()).equals(scope) && standsInPlaceOf(old, site))
        .findFirst();
  }

  /** Not if the old step is still there, nor after a step that used to follow it. */
  private static boolean standsInPlaceOf(CallBook.Abandoned old, Site site) {
    for (Node sibling : site.frame.scope.nodes()) {
      String path = scope(site.path) + sibling.segment();
      long began = site.pass.ledger.steps().firstStart(path).orElse(0L);
      if (path.equals(old.started().step())
          || (sibling.slot().position() <= site.node.slot().position()
              && began > old.entry().startSequence()
              && began < old.since())) {
        return false;
      }
    }
    return true;
  }

  private static String scope(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }

  private static void confirmRenamed(Site site, String what, CallBook.Abandoned old) {
    long start = old.entry().startSequence();
    if (site.applies("renamed-work-is-confirmed " + start)) {
      String question =
          "%s stands where the step '%s' has already run, and may be the same work under another name. Run it? If you refuse, the run stops here."
              .formatted(what, StepPaths.display(old.started().step()));
      require(
          site,
          QuestionSteps.confirm(site, site.path + CallBook.REPEAT + start, question),
          "it may have run under another name");
    }
  }

  private static void finished(
      Site site, Call call, String id, String what, CallBook.Entry earlier) {
    Event.CallFinished result = requireNonNull(earlier.finished());
    boolean moved = !result.call().equals(call.id());
    boolean same = !moved && earlier.fingerprint().equals(call.fingerprint());
    String situation =
        moved
            ? " has already run as the step '" + StepPaths.display(result.step()) + "'."
            : same
                ? " has already run, and a step before it has run again since."
                : " has already run, but with another request.";
    Reply reply =
        QuestionSteps.confirm(
            site,
            id,
            what
                + situation
                + " Run it again? If you refuse, "
                + (same ? "the run goes on with its earlier result." : "the run stops here."));
    if (same && reply.kind() == Reply.Kind.CHANGES_WANTED) {
      site.goLive();
      site.pass.effects.record(new Event.CallKept(call.id(), call.fingerprint(), true));
    } else {
      require(site, reply, "it has already run");
    }
  }

  private static void require(Site site, Reply reply, String situation) {
    if (!reply.approved()) {
      throw site.stop(
          Failure.Kind.NOT_APPROVED,
          situation
              + ", and "
              + reply.by()
              + " chose not to run it again. Resume the run to be asked again.",
          reply.text());
    }
  }
}
