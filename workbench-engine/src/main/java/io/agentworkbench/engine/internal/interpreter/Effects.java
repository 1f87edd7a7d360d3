package io.agentworkbench.engine.internal.interpreter;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.agentworkbench.agent.Route;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Question;
import io.agentworkbench.spi.ToolRequest;
import io.agentworkbench.spi.ToolResult;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/** The port that does things and records them. It holds no rule about what is done when. */
public interface Effects {
  /** Everything recorded so far. */
  Ledger ledger();

  /** Reads the ledger while no event is being applied. */
  <T> T read(Function<Ledger, T> reader);

  /** Adds an event to the journal and the ledger, unless it is {@linkplain Ledger#isNews known}. */
  void record(Event event);

  /** Returns only if everything recorded so far is durable. */
  void sync();

  /** Sees to it that the result just recorded is durable before anything can act on it. */
  default void syncResult(Call call) {
    sync();
  }

  /** An idempotency key that no other call, of any run, has. */
  String nextKey();

  /**
   * Readies the workspace for work, and ends the processes that calls with these keys left behind.
   */
  void prepare(List<String> leftovers);

  /**
   * Reads a workspace as it is now, with what has happened since an earlier state if one is given.
   *
   * @param byCommand whether a command or task was at work meanwhile
   */
  Tree snapshot(List<String> worktree, Optional<String> since, boolean byCommand);

  /** Why a cap on the spend of several runs forbids a call on this route now, if one does. */
  default Optional<String> capped(Route route, Supplier<Optional<String>> unpriced) {
    return Optional.empty();
  }

  /** An agent's prompt in parts; nothing for other calls. */
  List<String> prompt(Call call, boolean redelivery);

  /** Carries out a call. Cancelling the fiber cuts it short, and it then ends as interrupted. */
  Delivered deliver(Call call, String key, boolean redelivery, List<String> prompt);

  /**
   * Has {@code server} answer the tool calls that an agent makes while its call runs, one at a time
   * and on a fiber. What it leaves unanswered, or cannot be asked, comes back in the call's result.
   *
   * @return what ends that
   */
  default Runnable serveTools(String call, Function<ToolRequest, Optional<ToolResult>> server) {
    return () -> {};
  }

  /** Closes what the tools of this step's agent have kept open. It records nothing. */
  default void endTools(String step) {}

  /** Writes and indexes a report. */
  void save(String step, Effect.Save report) throws IOException;

  /**
   * Brings a recorded question before people. Its reply or expiry must lead to {@link Driver#wake}.
   */
  void present(Question question);

  /** Has the run, also if it rests, look again at what it waits for. Any thread may call it. */
  void wake();

  /**
   * Stays with a resting run until {@code ready}, or until it can be left to a later session.
   *
   * @return whether it is ready
   */
  boolean rest(BooleanSupplier ready);

  /**
   * A reading of a workspace; the first two components are those of {@link Event.Watch}.
   *
   * @param gone the user's work that is no longer there
   * @param overwritten the user's untracked and ignored files that now hold something else
   */
  record Tree(
      String state,
      String digest,
      List<String> written,
      @JsonProperty(defaultValue = "[]") List<String> gone,
      @JsonProperty(defaultValue = "[]") List<String> overwritten) {}

  /** How a call ended, and the end of its diagnostic output. */
  record Delivered(Performed result, String stderr) {}
}
