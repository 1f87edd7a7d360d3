package io.agentworkbench.engine.internal.local;

import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.internal.interpreter.SignalRules;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Signal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Signals on their way into a run's journal. A post is durable before its sender is told so, and is
 * removed only once the journal has the signal.
 */
final class SignalPosts {
  private static final String PREFIX = "signal-";
  private static final Shape<Post> POST = Shape.of(Post.class);

  /** {@code number} keeps the order of one sender's signals, which a clock may not. */
  private record Post(int number, Signal signal) {}

  private SignalPosts() {}

  /** Stores a signal that the run takes, and gives whether it is the first with its key. */
  static boolean send(Engine engine, Ledger run, Signal signal, Optional<Workflow<?, ?>> workflow) {
    String id = run.runId();
    String key = PREFIX + Fingerprint.of(signal.name(), signal.key());
    boolean first =
        SignalRules.admits(run, signal, workflow)
            && engine
                .store()
                .post(id, key, Json.tree(new Post(run.waits().signalCount(), signal)).toString());
    String earlier = first ? null : engine.store().posts(id).get(key);
    if (earlier != null) {
      SignalRules.requireRepeat(id, read(earlier).signal, signal);
    }
    // Also for a repeat, whose sender may have died just here the first time.
    if (first || (earlier != null && !run.ended())) {
      Wakes.notePosted(engine, id);
    }
    return first;
  }

  /** The signals among a run's posts, in order, by the keys of their posts. */
  static Map<String, Signal> among(Map<String, String> posts) {
    Map<String, Signal> signals = new LinkedHashMap<>();
    posts.entrySet().stream()
        .filter(post -> post.getKey().startsWith(PREFIX))
        .map(post -> Map.entry(post.getKey(), read(post.getValue())))
        .sorted(
            Map.Entry.comparingByValue(
                Comparator.comparingInt(Post::number).thenComparing(post -> post.signal.time())))
        .forEachOrdered(post -> signals.put(post.getKey(), post.getValue().signal));
    return signals;
  }

  /** Moves them into the journal. */
  static void collect(Engine engine, RunLog log, Map<String, String> posts) {
    Map<String, Signal> signals = among(posts);
    if (signals.isEmpty()) {
      return;
    }
    signals.values().forEach(signal -> log.record(new Event.SignalReceived(signal)));
    log.flushUnlessClosed();
    signals.forEach(
        (key, signal) -> {
          if (log.failure().isEmpty()
              && log.ledger.waits().signal(signal.name(), signal.key()).isPresent()) {
            engine.store().removePost(log.ledger.runId(), key);
          }
        });
  }

  private static Post read(String text) {
    return POST.fromJson(Json.parse(text));
  }
}
