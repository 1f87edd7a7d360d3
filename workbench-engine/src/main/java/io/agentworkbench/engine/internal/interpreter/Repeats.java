package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.Reply;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.engine.internal.ledger.OpenKeys;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;

/** Asks a person before work with effects is done for a second time. */
final class Repeats {
  private Repeats() {}

  /**
   * Returns if the call has a record that counts, or may be made. {@code what} names it for the
   * person.
   */
  static void confirm(Site site, Call call, String what) {
    site.pass.unknown.cannotRepeat(call);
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
      calls
          .openKeys()
          .before(call.id(), call.fingerprint())
          .filter(cut -> site.pass.unknown.lostRace(cut.call()))
          .ifPresent(cut -> confirmLost(site, what, cut));
      Renames.candidate(site, call).ifPresent(old -> confirmRenamed(site, what, old));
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

  private static void confirmLost(Site site, String what, OpenKeys.Try cut) {
    String question =
        "%s was interrupted as the step '%s', and may or may not have taken effect. Run it again?"
            .formatted(what, StepPaths.display(cut.step()));
    require(
        site,
        QuestionSteps.confirm(site, site.path + CallBook.REPEAT + cut.sequence(), question),
        "it was interrupted");
  }

  private static void confirmRenamed(Site site, String what, CallBook.Abandoned old) {
    long start = old.entry().startSequence();
    if (site.applies("renamed-work-is-confirmed " + start)) {
      String question =
          "%s is new, and the step '%s' has already run and is gone. It may be the same work under another name. Run it? If you refuse, the run stops here."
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
