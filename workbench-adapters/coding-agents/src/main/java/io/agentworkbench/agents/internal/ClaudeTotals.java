package io.agentworkbench.agents.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.spi.AgentRequest;
import java.math.BigDecimal;
import java.util.Optional;

/**
 * Claude Code's counters for a whole session. An interrupted program reports no usage, but the one
 * that continues its session has that in these.
 */
final class ClaudeTotals {
  private ClaudeTotals() {}

  /** The session with the counters that stood when this request began, if those are known. */
  static String before(AgentRequest request, String id) {
    return id + request.session().map(ClaudeTotals::counters).orElse("#0,0,0");
  }

  /** The session with the counters of its result. */
  static String after(JsonNode result, String id) {
    Usage total = total(result);
    return total.costUsd().isEmpty()
        ? id
        : new Session(
                id,
                total.inputTokens().orElseThrow(),
                total.outputTokens().orElseThrow(),
                total.costUsd().get(),
                0,
                0)
            .toString();
  }

  /** What this call has used, with any interrupted deliveries that it continues. */
  static Usage withInterrupted(Usage own, AgentRequest request, JsonNode result) {
    Optional<Session> start =
        request
            .unfinishedSession()
            .filter(
                session ->
                    request.session().equals(Optional.of(session)) && !counters(session).isEmpty())
            .map(Session::parse);
    Usage total = total(result);
    if (start.isEmpty() || total.costUsd().isEmpty()) {
      return own;
    }
    long input = total.inputTokens().orElseThrow() - start.get().inputTokens();
    long output = total.outputTokens().orElseThrow() - start.get().outputTokens();
    BigDecimal cost = total.costUsd().get().subtract(start.get().costUsd());
    // A program that was killed outright has not saved its counters.
    return input > own.inputTokens().orElse(0) && output >= 0 && cost.signum() > 0
        ? Usage.tokens(input, output)
            .withCost(cost)
            .withCache(own.cacheReadTokens(), own.cacheWriteTokens())
        : own;
  }

  private static String counters(String session) {
    return session.substring(Session.parse(session).id().length());
  }

  private static Usage total(JsonNode result) {
    UsageTotal total = new UsageTotal();
    result.path("modelUsage").forEach(used -> ClaudeEvents.count(used, total));
    return total.usage();
  }
}
