package io.agentworkbench.engine.internal.interpreter;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.agentworkbench.Outcome;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.engine.internal.ledger.QuestionBook;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.Use;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Question;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The steps that wait for a person. */
final class QuestionSteps {
  private static final Shape<Reply> REPLY = Shape.of(Reply.class);

  /** A question before it has an id. Without a shape it is an approval. */
  private record Asking(
      String call,
      String text,
      Map<String, JsonNode> shown,
      @Nullable Shape<?> shape,
      boolean bound,
      @Nullable Duration timeout) {
    Optional<JsonNode> schema() {
      return Optional.ofNullable(shape).map(wanted -> Schemas.of(wanted).json());
    }

    String digest() {
      return Fingerprint.of(text, shown, schema(), bound);
    }

    /** An answer outlives a change of its question. An approval covers only what the person saw. */
    boolean takes(CallBook.Entry earlier) {
      Shape<?> wanted = shape;
      return wanted != null
          && earlier.started() == null
          && RecordMatching.readable(
              earlier,
              value -> {
                Reply reply = REPLY.fromJson(value);
                checkArgument(
                    reply.kind() == Reply.Kind.VALUE
                        && Schemas.of(wanted).errors(reply.value()).isEmpty());
                wanted.fromJson(reply.value());
              });
    }
  }

  private QuestionSteps() {}

  static Object ask(Site site, Op.Ask ask) {
    Shape<?> shape = ask.shape();
    Asking asking =
        new Asking(
            site.path,
            site.pass.outputs.shown(site.<String>value(ask.question())),
            site.data(ask.shown()),
            shape,
            ask.bound(),
            ask.timeout());
    Reply reply;
    try {
      reply =
          ask.bodies().isEmpty() || site.pass.ledger.start().dryRun()
              ? reply(site, asking)
              : reply(site, asking, new FollowUps(site, ask.bodies()));
    } catch (Stop stop) {
      site.strand.unanswered |= shape == null && site.strand.lost;
      throw stop;
    }
    site.frame.set(ask.replySlot(), reply);
    if (shape != null) {
      return site.guard(() -> shape.fromJson(reply.value()));
    }
    if (reply.approved()) {
      site.strand.approved(reply);
    } else {
      site.strand.unanswered = true;
    }
    if (!reply.approved()
        && !(site.use().atLeast(Use.PASSED_ON)
            && (ask.mayRefuse() || !site.applies("refusals-block")))) {
      throw site.stop(
          Failure.Kind.NOT_APPROVED,
          reply.by()
              + (reply.kind() == Reply.Kind.CHANGES_WANTED
                  ? " wants changes: "
                  : " wants clarification: ")
              + reply.text());
    }
    return reply;
  }

  /** Asks for an approval on the engine's own behalf. The reply is no part of the run's order. */
  static Reply confirm(Site site, String call, String text) {
    return confirm(site, call, text, Map.of());
  }

  static Reply confirm(Site site, String call, String text, Map<String, JsonNode> shown) {
    long after = site.strand.after;
    Reply reply = reply(site, new Asking(call, text, shown, null, false, null));
    site.strand.after = after;
    return reply;
  }

  /** Whether {@link #confirm} would put this before a person, who has not had it yet. */
  static boolean isNew(Site site, String call, String text, Map<String, JsonNode> shown) {
    String digest = new Asking(call, text, shown, null, false, null).digest();
    QuestionBook.Entry open = site.pass.ledger.questions().of(call);
    return site.pass.ledger.calls().reusable(call, digest, site.strand.after) == null
        && (open == null || !open.question().digest().equals(digest));
  }

  private static Reply reply(Site site, Asking asking) {
    String digest = asking.digest();
    Event.CallFinished recalled = site.recall(asking.call, digest, asking::takes);
    if (recalled == null) {
      settle(site, asking, digest, null);
      recalled = requireNonNull(site.recall(asking.call, digest, asking::takes));
    }
    return site.read(recalled, REPLY);
  }

  private static Reply reply(Site site, Asking asking, FollowUps followUps) {
    Pass pass = site.pass;
    String digest = asking.digest();
    // What they did for an earlier asking is no work that a resume would lose.
    pass.reusedWithin(site.path + "[");
    Event.CallFinished recalled = site.recall(asking.call, digest, asking::takes);
    if (recalled == null) {
      String id = pose(site, asking, digest, null).entry.question().id();
      Optional<Outcome<Reply>> instead = followUps.await(own -> settle(own, asking, digest, null));
      if (instead.isPresent()) {
        Outcome<Reply> outcome = instead.get();
        if (outcome.value().isPresent()) {
          settle(site, asking, digest, outcome.value().get());
        } else {
          site.record(digest, NullNode.getInstance(), Optional.of(outcome.failures().getFirst()));
        }
        pass.effects.record(new Event.QuestionClosed(id, Event.QuestionClosed.Cause.WITHDRAWN));
        pass.effects.wake();
      }
      recalled = requireNonNull(pass.ledger.calls().get(asking.call)).finished();
      site.strand.after = requireNonNull(pass.ledger.calls().get(asking.call)).order();
    }
    followUps.dismiss(requireNonNull(recalled));
    return site.read(recalled, REPLY);
  }

  /** A question that counts, and the tree that it is bound to. */
  private record Posed(QuestionBook.Entry entry, Optional<String> tree) {}

  /** Asks, unless the question is open. {@code instead} is a reply that goes before its own. */
  private static Posed pose(Site site, Asking asking, String digest, @Nullable Reply instead) {
    Pass pass = site.pass;
    if (site.strand.recalling) {
      throw Stop.parked(List.of());
    }
    pass.checkGoingOn();
    if (pass.lapsed.contains(asking.call)) {
      throw Stop.parked(List.of(asking.call));
    }
    Optional<String> tree =
        asking.bound ? pass.recorder.tree(site.env.worktree()) : Optional.empty();
    QuestionBook.Entry entry = pass.ledger.questions().of(asking.call);
    if (entry != null
        && (entry.sequence() <= site.strand.after || !entry.question().digest().equals(digest))) {
      pass.effects.record(
          new Event.QuestionClosed(
              entry.question().id(),
              entry.question().tree().equals(tree)
                  ? Event.QuestionClosed.Cause.WITHDRAWN
                  : Event.QuestionClosed.Cause.LAPSED));
      entry = null;
    }
    if (entry == null) {
      entry = open(site, asking, digest, tree);
    }
    Reply reply = instead != null ? instead : entry.reply();
    // A wish for changes is as good after an edit as before; only an approval is about one tree.
    if (!entry.question().tree().equals(tree) && (reply == null || reply.approved())) {
      pass.effects.record(
          new Event.QuestionClosed(entry.question().id(), Event.QuestionClosed.Cause.LAPSED));
      // Asking again waits for the next pass, which first reruns the checks that the edit made
      // void.
      pass.lapsed.add(asking.call);
      throw Stop.parked(List.of(asking.call));
    }
    return new Posed(entry, tree);
  }

  /** Records the reply as the call's result, or parks until there is one that counts. */
  private static void settle(Site site, Asking asking, String digest, @Nullable Reply instead) {
    Pass pass = site.pass;
    Posed posed = pose(site, asking, digest, instead);
    QuestionBook.Entry entry = posed.entry;
    Optional<String> tree = posed.tree;
    Reply reply = instead != null ? instead : entry.reply();
    if (instead == null && !entry.ready()) {
      pass.effects.present(entry.question());
      throw Stop.parked(List.of(asking.call));
    }
    site.announce();
    pass.effects.record(
        new Event.CallFinished(
            asking.call,
            site.path,
            digest,
            pass.ledger.calls().inheritedOrder(asking.call, digest, site.strand.after),
            Event.Ending.SETTLED,
            reply == null ? NullNode.getInstance() : Json.tree(reply),
            instead != null ? Optional.empty() : unusable(site, asking, entry),
            Optional.empty(),
            "",
            tree.filter(
                unused -> reply != null && reply.approved() && site.env.worktree().isEmpty()),
            Optional.empty()));
  }

  /** Recorded as the call's own failure, so that a resume asks again. */
  private static Optional<Failure> unusable(Site site, Asking asking, QuestionBook.Entry entry) {
    Reply reply = entry.reply();
    if (reply == null) {
      return askAgain(
          site,
          asking.shape == null ? Failure.Kind.NOT_APPROVED : Failure.Kind.TIMEOUT,
          "nobody replied by " + entry.question().deadline().orElseThrow());
    }
    try {
      if (asking.shape != null) {
        // Whoever took the reply had only the schema, which cannot say all that the type demands.
        asking.shape.fromJson(reply.value());
      }
      return Optional.empty();
    } catch (IllegalArgumentException e) {
      return askAgain(
          site,
          Failure.Kind.INVALID_ANSWER,
          "the reply of " + reply.by() + " cannot be used: " + e.getMessage());
    }
  }

  private static Optional<Failure> askAgain(Site site, Failure.Kind kind, String problem) {
    return Optional.of(
        new Failure(
            site.path, kind, Texts.detail(problem) + ". Resume the run to ask again.", "", false));
  }

  private static QuestionBook.Entry open(
      Site site, Asking asking, String digest, Optional<String> tree) {
    site.announce();
    Effects effects = site.pass.effects;
    QuestionBook book = site.pass.ledger.questions();
    effects.record(
        new Event.QuestionAsked(
            asking.call,
            new Question(
                site.pass.ledger.runId(),
                book.nextId(),
                site.path,
                asking.schema().isEmpty(),
                asking.text,
                asking.shown,
                asking.schema(),
                digest,
                tree,
                Optional.ofNullable(asking.timeout)
                    .map(timeout -> site.pass.scheduler.now().plus(timeout)))));
    return requireNonNull(book.of(asking.call));
  }
}
