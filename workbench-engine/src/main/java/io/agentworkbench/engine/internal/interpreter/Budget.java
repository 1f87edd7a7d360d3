package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.engine.internal.ledger.Accounts;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.Spend;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Decides whether another agent call, or another rerun, is within the run's limits. */
final class Budget {
  private final Limits limits;
  private final Accounts accounts;
  private final AtomicLong calls;
  private final AtomicInteger retries;

  Budget(Ledger ledger) {
    limits = ledger.limits();
    accounts = ledger.accounts();
    calls = new AtomicLong(accounts.callsStarted());
    retries = new AtomicInteger(accounts.retriesGranted());
  }

  /** Counts a call that is about to start, or says which limit forbids it. */
  Optional<String> admit(boolean repeat) {
    Spend spend = accounts.spend();
    AgentCall withoutTokens = accounts.withoutTokens();
    AgentCall withoutCost = accounts.withoutCost();
    if (spend.tokens() >= limits.maxTokens().orElse(Long.MAX_VALUE)) {
      return spent(spend.tokens() + " tokens", limits.maxTokens().orElseThrow());
    }
    if (spend.outputTokens() >= limits.maxOutputTokens().orElse(Long.MAX_VALUE)) {
      return spent(spend.outputTokens() + " output tokens", limits.maxOutputTokens().orElseThrow());
    }
    if (limits.maxCostUsd().filter(most -> spend.costUsd().compareTo(most) >= 0).isPresent()) {
      return spent(
          "$" + spend.costUsd().toPlainString(),
          "$" + limits.maxCostUsd().orElseThrow().toPlainString());
    }
    if (withoutTokens != null
        && (limits.maxTokens().isPresent() || limits.maxOutputTokens().isPresent())) {
      return unknown("tokens", withoutTokens);
    }
    if (withoutCost != null && limits.maxCostUsd().isPresent()) {
      return unknown("cost", withoutCost);
    }
    if (!repeat && calls.incrementAndGet() > limits.maxAgentCalls()) {
      return spent("all its agent calls", limits.maxAgentCalls());
    }
    return Optional.empty();
  }

  /** Takes one of the run's reruns, for which parallel items race. */
  boolean takeRetry() {
    return retries.incrementAndGet() <= limits.maxRunRetries();
  }

  private static Optional<String> spent(String used, Object limit) {
    return Optional.of(
        "the run has used "
            + used
            + ", and its limit is "
            + limit
            + ". Resume it with a higher limit; in Java, through ResumeOptions.withLimits().");
  }

  private static Optional<String> unknown(String what, AgentCall call) {
    return Optional.of(
        "the limit on "
            + what
            + " cannot be kept, since the runtime '"
            + call.route().runtime().orElse("")
            + "' did not report the "
            + what
            + " of "
            + call.step()
            + ". Resume without that limit, and limit the number of agent calls instead.");
  }
}
