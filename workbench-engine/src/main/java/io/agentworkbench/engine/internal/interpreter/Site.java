package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import io.agentworkbench.Shape;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.ledger.TreeBook;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Node;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.Scope;
import io.agentworkbench.internal.graph.Use;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunStatus;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One run of one step: where it stands, and its way to values and records. */
final class Site {
  final Pass pass;
  final Strand strand;
  final Env env;
  final Frame frame;
  final Node node;
  final String path;

  /** Its status when it was reached; null the first time. */
  final @Nullable RunStatus earlierStatus;

  private final @Nullable Site parent;

  Site(
      Pass pass,
      Strand strand,
      Env env,
      Frame frame,
      Node node,
      String path,
      @Nullable Site parent) {
    this.pass = pass;
    this.strand = strand;
    this.env = env;
    this.frame = frame;
    this.node = node;
    this.path = path;
    this.parent = parent;
    earlierStatus = pass.ledger.steps().status(path);
  }

  @SuppressWarnings({
    "unchecked",
    "TypeParameterUnusedInFormals"
  }) // The DSL's signatures checked T.
  <T> T value(Expr expr) {
    return (T)
        (expr instanceof Expr.Apply ? guard(() -> frame.evaluate(expr)) : frame.evaluate(expr));
  }

  <T> List<T> list(Expr expr) {
    List<T> values = value(expr);
    return values.isEmpty() ? List.of() : guard(() -> List.copyOf(values));
  }

  JsonNode json(Expr expr) {
    return guard(() -> Json.tree(frame.evaluate(expr)));
  }

  /** Labelled data for an agent or a person, without the empty optionals. */
  Map<String, JsonNode> data(Map<String, Expr> labelled) {
    ImmutableMap.Builder<String, JsonNode> data =
        ImmutableMap.builderWithExpectedSize(labelled.size());
    labelled.forEach(
        (label, expr) -> {
          Object value = value(expr);
          if (!Optional.empty().equals(value)) {
            data.put(label, pass.outputs.shown(guard(() -> Json.tree(value))));
          }
        });
    return data.buildOrThrow();
  }

  <T> T guard(Supplier<T> function) {
    return pass.guard(path, function);
  }

  Stop stop(Failure.Kind kind, String message) {
    return stop(kind, message, "");
  }

  Stop stop(Failure.Kind kind, String message, String detail) {
    return pass.stop(new Failure(path, kind, Texts.detail(message), Texts.detail(detail), false));
  }

  /** What later steps do with this one's value. */
  Use use() {
    return use(node.slot());
  }

  Use use(Expr.Slot slot) {
    return env.graph().use(slot, env.output());
  }

  /** The same, leaving aside that the run may return it. */
  Use useWithinRun() {
    Site caller = parent;
    while (caller != null && caller.env.depth() == env.depth()) {
      caller = caller.parent;
    }
    return caller != null && caller.node.op() instanceof Op.Run
        ? use()
        : env.graph().use(node.slot(), caller == null ? Use.NONE : caller.useWithinRun());
  }

  Optional<String> phase() {
    return node.phase().or(env::phase);
  }

  /** Runs a nested scope on this strand. {@code suffix} tells its runs apart in the path. */
  Object run(Scope body, String suffix, Object parameter) {
    return run(body, suffix, parameter, strand, env);
  }

  Object run(Scope body, String suffix, Object parameter, Strand on, Env within) {
    return new Interpreter(pass, on, within, this).run(body, path + suffix, parameter, frame);
  }

  Call call(String id, String fingerprint, Effect effect, Call.Terms terms) {
    pass.cameBy(id);
    return new Call(
        id, path, fingerprint, strand.after, env.worktree(), effect, terms, strand.forked);
  }

  /**
   * The recorded end of a call, if it still counts.
   *
   * @param fits whether a record made for another request can stand for this one, after a deploy
   */
  Event.@Nullable CallFinished recall(
      String id, String fingerprint, Predicate<CallBook.Entry> fits) {
    RecordMatching keeping = pass.keeping();
    CallBook.Entry entry =
        keeping != null
            ? keeping.find(id, fingerprint, strand.after, fits)
            : pass.ledger.calls().reusable(id, fingerprint, strand.after);
    if (entry == null) {
      return null;
    }
    pass.reused(id);
    if (keeping == null && pass.ledger.calls().doubtful(id)) {
      pass.effects.record(new Event.CallKept(id, fingerprint, false));
    }
    return take(entry);
  }

  Event.@Nullable CallFinished recall(Call call, Shape<?> shape) {
    return recall(
        call.id(),
        call.fingerprint(),
        earlier ->
            RecordMatching.sameWork(earlier, call.effect())
                && RecordMatching.readable(
                    earlier,
                    value -> {
                      Schemas.requireFit(shape, value, "The record");
                      shape.fromJson(value);
                    }));
  }

  /** Makes a call for real. */
  Event.CallFinished perform(Call call) {
    goLive();
    return accept(pass.recorder.perform(call, UnaryOperator.identity()));
  }

  /** The same, where {@code judge} decides how it has ended. */
  Event.CallFinished perform(Call call, UnaryOperator<Performed> judge) {
    goLive();
    return accept(pass.recorder.perform(call, judge));
  }

  private Event.CallFinished accept(Event.CallFinished finished) {
    take(requireNonNull(pass.ledger.calls().get(finished.call())));
    if (finished.breach().isPresent()) {
      throw pass.stop(TreeBook.failure(path, finished.breach().get()));
    }
    if (finished.ending() == Event.Ending.INTERRUPTED) {
      pass.scheduler.checkCancelled();
      throw new Lost();
    }
    return finished;
  }

  /** Recalls or makes a call, and reads its value. */
  <T> T obtain(Call call, Shape<T> shape) {
    Event.CallFinished recalled = recall(call, shape);
    return read(recalled != null ? recalled : TaskRetries.perform(this, call), shape);
  }

  /** A call's value. Live and recorded results both pass through JSON, so they cannot differ. */
  <T> T read(Event.CallFinished finished, Shape<T> shape) {
    if (finished.failure().isPresent()) {
      throw pass.stop(finished.failure().get());
    }
    return guard(() -> shape.fromJson(finished.value()));
  }

  private Event.CallFinished take(CallBook.Entry entry) {
    Event.CallFinished finished = requireNonNull(entry.finished());
    if (finished.ending() == Event.Ending.SETTLED) {
      strand.after = entry.order();
      finished.agent().ifPresent(call -> strand.spend = strand.spend.plus(call.usage()));
    }
    return finished;
  }

  /**
   * Whether its branch lost a race, or a fail-fast step around it failed, before it was reached.
   * Retracing that failure must not run it, or a gate that needs no call could give that step
   * another end.
   */
  boolean cutOff() {
    if (earlierStatus == null) {
      if (strand.lost) {
        return true;
      }
      for (Site outer = parent; outer != null; outer = outer.parent) {
        if (outer.earlierStatus == RunStatus.FAILED && outer.node.op().failFast()) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether it is a part of an approval's reminder or escalation. */
  boolean followsUp() {
    return parent != null && (parent.node.op() instanceof Op.Ask || parent.followsUp());
  }

  /** False if a cluster is replaying this step, which an engine without the change has taken. */
  boolean applies(String change) {
    return pass.scheduler.applies(change + " " + path);
  }

  /** Must precede anything new: it parks a recalling strand, and stops any in a halted run. */
  void goLive() {
    if (strand.recalling) {
      throw Stop.parked(List.of());
    }
    pass.checkGoingOn();
    announce();
  }

  /** Like {@link #goLive}, for the start of a wait, which a race lets a recalling strand make. */
  void mayWait() {
    if (strand.recalling && !strand.beginsWaits) {
      throw Stop.parked(List.of());
    }
    pass.checkGoingOn();
  }

  /** Records the result of a step that makes no call, as if it had made one. */
  Event.CallFinished conclude(String fingerprint, JsonNode value, Optional<Failure> failure) {
    goLive();
    return record(fingerprint, value, failure);
  }

  /** The same for what has already happened, and must be recorded even if the run is stopping. */
  Event.CallFinished record(String fingerprint, JsonNode value, Optional<Failure> failure) {
    announce();
    pass.effects.record(
        new Event.CallFinished(
            path,
            path,
            fingerprint,
            0,
            Event.Ending.SETTLED,
            value,
            failure,
            Optional.empty(),
            "",
            Optional.empty(),
            Optional.empty()));
    return take(requireNonNull(pass.ledger.calls().get(path)));
  }

  /** The same step, on a strand that has been forked from its own. */
  Site on(Strand fork) {
    return new Site(pass, fork, env, frame, node, path, parent);
  }

  /** The same step, in a worktree of its own. */
  Site inWorktree() {
    return new Site(pass, strand, env.inWorktree(path), frame, node, path, parent);
  }

  /** Reports the start of this step, and of the steps around it, unless that is known. */
  void announce() {
    if (pass.ledger.steps().status(path) != RunStatus.RUNNING) {
      if (parent != null) {
        parent.announce();
      }
      pass.effects.record(new Event.StepStarted(path, node.kind(), phase(), env.label()));
    }
  }

  /** A call was cut short though nobody cancelled it, as when the machine that ran it died. */
  static final class Lost extends RuntimeException {
    private static final long serialVersionUID = 1;

    Lost() {
      super(null, null, false, false);
    }
  }
}
