package io.agentworkbench.engine.internal.ledger;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.agentworkbench.StepKind;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Spend;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a run has used, over all its sessions. */
public final class Accounts {
  private final List<AgentCall> agentCalls = new ArrayList<>();
  private final List<Event.AttemptRejected> rejections = new ArrayList<>();
  private final List<Event.CallFinished> unindexed = new ArrayList<>();
  private final ListMultimap<String, AgentCall> byStep = ArrayListMultimap.create();
  private volatile Spend spend = Spend.none();
  private volatile @Nullable AgentCall withoutTokens;
  private volatile @Nullable AgentCall withoutCost;
  private long callsStarted;
  private int retriesGranted;

  Accounts() {}

  public Spend spend() {
    return spend;
  }

  /** Agent calls begun, without their repeated deliveries. */
  public long callsStarted() {
    return callsStarted;
  }

  public int retriesGranted() {
    return retriesGranted;
  }

  /** A call that answered and did not report its tokens, if there is one. */
  public @Nullable AgentCall withoutTokens() {
    return withoutTokens;
  }

  /** A call that answered and did not report its cost, if there is one. */
  public @Nullable AgentCall withoutCost() {
    return withoutCost;
  }

  /**
   * The agent calls of one step that answered or whose family is known, in order. One that a crash
   * cut short has neither, and would keep every reviewer from differing from it.
   */
  public synchronized List<AgentCall> callsOf(String step) {
    // Few workflows ask, so the others are spared the index.
    unindexed.forEach(call -> byStep.put(call.step(), call.agent().orElseThrow()));
    unindexed.clear();
    return List.copyOf(byStep.get(step));
  }

  List<AgentCall> agentCalls() {
    return List.copyOf(agentCalls);
  }

  List<Event.AttemptRejected> rejections() {
    return List.copyOf(rejections);
  }

  void started(Event.CallStarted call) {
    if (call.kind() == StepKind.AGENT && !call.repeat()) {
      callsStarted++;
    }
  }

  void finished(Event.CallFinished finished) {
    if (finished.agent().isEmpty()) {
      return;
    }
    AgentCall call = finished.agent().get();
    agentCalls.add(call);

    Spend before = spend;
    spend = before.plus(call.usage());
    boolean answered = finished.ending() == Event.Ending.SETTLED && finished.failure().isEmpty();
    if (answered || call.family().isPresent()) {
      synchronized (this) {
        unindexed.add(finished);
      }
    }
    if (answered) {
      if (spend.callsWithoutTokens() > before.callsWithoutTokens()) {
        withoutTokens = call;
      }
      if (spend.callsWithoutCost() > before.callsWithoutCost()) {
        withoutCost = call;
      }
    }
  }

  void rejected(Event.AttemptRejected rejection) {
    rejections.add(rejection);
    if (rejection.byCritic() && rejection.retried()) {
      retriesGranted++;
    }
  }
}
